// Turns a crash or a hang in an operator's code into a value.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "base/finding.h"

namespace tilewright::machine {

struct Crash {
  int signal = 0;
  double timeout_s = 0;           ///< If it made no progress for this long, and did not crash.
  const void* address = nullptr;  ///< Of a bad memory access.
  std::vector<void*> frames;      ///< The instruction, then return addresses.
  /// The code may have been stopped inside the C library, so the process should not go on for long.
  bool must_exit = false;
  bool at_stack_top = false;  ///< Whether `address` is where the stack was to grow.

  [[nodiscard]] bool hung() const { return timeout_s != 0; }
  /// The crash as a fault of `who`'s code, with no line yet.
  [[nodiscard]] Finding to_finding(const Phrase& who) const;
};

/// Counts signs of life on this thread. Guarded code that lets it stand still is stopped.
inline thread_local constinit std::atomic<uint64_t> heartbeat{0};

inline void beat() {
  heartbeat.store(heartbeat.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
}

/// Calls `body`, and jumps out of it without unwinding if it crashes, or spends `timeout_s` seconds
/// of CPU time between heartbeats (or ten times that of any time). Calls do not nest.
std::optional<Crash> guarded(double timeout_s, const std::function<void()>& body);

}  // namespace tilewright::machine
