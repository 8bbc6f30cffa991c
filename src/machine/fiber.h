// A stack of its own for each core, so that a core can wait, or be abandoned, in any call.
#pragma once

#include <cstddef>

#include "machine/mapping.h"

namespace tilewright::machine {

/// A fiber that is started again, or destroyed, is never unwound: a kernel's destructors would call
/// back into a launch that has ended.
class Fiber {
 public:
  Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  /// The next `resume` calls `body(argument)`, which must end with `suspend`.
  void start(void (*body)(void*), void* argument);

  /// From outside: runs the fiber until it suspends.
  void resume();

  /// From inside.
  void suspend();

  /// From outside, after a signal handler has jumped out of the fiber.
  void left_by_jump();

  [[nodiscard]] bool overflowed_at(const void* address) const;

 private:
  struct Switch;

  Mapping stack_;
  void (*body_)(void*) = nullptr;
  void* argument_ = nullptr;
  void* inside_ = nullptr;
  void* outside_ = nullptr;

  // What the sanitizers need to follow a switch of stacks.
  const void* outer_stack_ = nullptr;
  size_t outer_stack_bytes_ = 0;
  void* tsan_inside_ = nullptr;
  void* tsan_outside_ = nullptr;
};

}  // namespace tilewright::machine
