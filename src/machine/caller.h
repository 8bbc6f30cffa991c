// How a function that operators call gets at the core that this thread is running.
#pragma once

#include "machine/core.h"

namespace tilewright::machine {

/// The calling core, for as long as the machine's own code runs on it. A signal in that time is
/// not the operator's fault, so nothing here may follow a pointer that the operator made up.
///
/// The core may be on the shortcut, and then its buffers, queues, flags and checks are not up to
/// date. So this is only for calls that allow for that, or need none of them.
class FollowingCaller {
 public:
  FollowingCaller() { core_.in_machine = true; }
  /// Counts the call as an instruction.
  explicit FollowingCaller(Site site) : FollowingCaller() { core_.tick(site); }
  FollowingCaller(const FollowingCaller&) = delete;
  FollowingCaller& operator=(const FollowingCaller&) = delete;
  ~FollowingCaller() { core_.in_machine = false; }

  Core* operator->() const { return &core_; }
  Core& operator*() const { return core_; }

 private:
  Core& core_ = Core::current();
};

/// The same for any other call. The core leaves the shortcut.
class Caller : public FollowingCaller {
 public:
  Caller() { leave(); }
  explicit Caller(Site site) : FollowingCaller(site) { leave(); }

 private:
  void leave() {
    (*this)->shortcut.leave();
    (*this)->counters.is_special = true;
  }
};

}  // namespace tilewright::machine
