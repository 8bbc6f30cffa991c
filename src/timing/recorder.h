// Records each core's instructions as timed operations.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

#include "machine/observer.h"
#include "timing/recording.h"

namespace tilewright::timing {

constexpr int64_t kMostOps = int64_t{1} << 25;  // 512 MiB.

/// What the recorders of one launch write to. Each has its own entry of Recording::cores.
struct SharedRecording {
  Recording recording;
  std::atomic<int64_t> ops = 0;  ///< Recording stops once this is above kMostOps.
  std::mutex mutex;              ///< Guards the rest of the recording.
};

std::unique_ptr<machine::CoreObserver> make_recorder(SharedRecording& shared);

}  // namespace tilewright::timing
