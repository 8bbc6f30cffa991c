// The device as a host program sees it. It owns the program's allocations, keeps what is known of
// their bytes from one launch to the next, and finds the faults of the host's code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/outcome.h"
#include "base/program.h"
#include "runtime/allocation.h"
#include "runtime/streams.h"

namespace tilewright::runtime {

/// A call of the host's.
struct HostCall {
  const char* name = "";
  Site site{};
  int stream = kHost;  ///< kHost for a call that returns when it is done.
};

/// Calls that return false have failed, and have said why in a finding.
class Device {
 public:
  /// Throws std::bad_alloc.
  Allocation& allocate(Memory memory, int64_t bytes, const std::string& variable, Site site,
                       bool has_data = true);
  bool free(const HostCall& call, Memory memory, void* pointer);
  /// Removes all trace of an allocation.
  void discard(const Allocation& allocation);

  bool copy(const HostCall& call, void* to, int64_t room, const void* from, int64_t bytes);
  bool fill(const HostCall& call, void* to, int64_t room, int value, int64_t bytes);

  /// Call it whenever the host has waited: the copies that it has awaited are now its to read.
  void deliver_copies();
  /// Reports what shows only once the host is done.
  void finish();

  /// Reports the bytes in [begin, end) that nothing wrote, or that came from junk. `site` is where
  /// the host takes them, if anywhere.
  void judge(const Allocation& allocation, int64_t begin, int64_t end, Site site,
             Severity gravest = Severity::Error);
  /// Reports work on other streams that may race with this access, and then notes the access.
  void access(Allocation& allocation, int64_t begin, int64_t end, bool writes, const Work& work,
              const FindingArgument& who);

  /// The finding for the host's own access to this address, if it is the program's memory.
  [[nodiscard]] std::optional<Finding> fault_at(const void* address) const;
  [[nodiscard]] static Finding use_after_free(const FindingArgument& who,
                                              const Allocation& allocation);

  [[nodiscard]] Allocation* find(const void* address) const;
  /// In the order of a launch's regions. A slot keeps its place, and may be null.
  [[nodiscard]] std::span<const std::unique_ptr<Allocation>> slots() const { return slots_; }
  [[nodiscard]] std::vector<machine::Region> regions() const;
  [[nodiscard]] size_t live_allocations() const;

  /// Keeps the first and gravest for each rule and line. `launch` is the one that it is about.
  void report(Finding finding, int launch = 0);
  /// Ends the run, since what follows would only be the echo of what has happened.
  void stop(Status why, Prose why_in_words = {});
  bool stop_at(Finding finding, Site site);
  [[nodiscard]] bool stopped() const { return status != Status::Ran; }

  Soc soc{};
  bool checks = true;  ///< If not, what kernels read and write is not known.
  Streams streams;
  std::vector<LaunchSummary> launches;
  std::vector<Finding> findings;
  Status status = Status::Ran;
  Prose reason;

 private:
  [[nodiscard]] std::string unique_name(const std::string& variable, Site site) const;
  bool accepts(const HostCall& call, const void* pointer, int64_t room, int64_t bytes);
  bool holds(const HostCall& call, const Allocation* allocation, const void* pointer,
             int64_t bytes);
  void judge_shared(const Allocation& allocation);
  void report_unawaited(Allocation& allocation);

  std::vector<std::unique_ptr<Allocation>> slots_;
  std::vector<std::unique_ptr<Allocation>> host_memory_;
  std::deque<const Allocation*> freed_;  ///< The latest few, oldest first.
};

}  // namespace tilewright::runtime
