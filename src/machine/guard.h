// Turns a crash or a hang in an operator's code into a value.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/finding.h"

namespace tilewright::machine {

struct Crash {
  Kind kind = Kind::Crash;        ///< Or Kind::Timeout.
  std::string what;               ///< "divides an integer by zero"
  const void* address = nullptr;  ///< Of a bad memory access.
  std::vector<void*> frames;      ///< The instruction, then return addresses.
  /// The code may have been stopped inside the C library, so the process should not go on for long.
  bool taints = false;
};

/// Counts signs of life on this thread. Guarded code that lets it stand still is stopped.
inline thread_local constinit std::atomic<uint64_t> heartbeat{0};

inline void beat() {
  heartbeat.store(heartbeat.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
}

/// Calls `body`, and jumps out of it without unwinding if it crashes, or spends `patience` seconds
/// of CPU time between heartbeats (or ten times that of any time). Calls do not nest.
std::optional<Crash> guarded(double patience, const std::function<void()>& body);

}  // namespace tilewright::machine
