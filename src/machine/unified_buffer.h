// One core's UB.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "machine/mapping.h"

namespace tilewright::machine {

/// It starts as junk for each core, at a cost that follows what the core before wrote.
class UnifiedBuffer {
 public:
  /// The most that `stretch` makes room for.
  static constexpr int64_t capacity_for(int64_t chip_bytes) {
    return std::max<int64_t>(2 << 20, 2 * chip_bytes);
  }

  void reset(int64_t chip_bytes);

  [[nodiscard]] std::byte* data() const { return data_; }

  [[nodiscard]] bool contains(int64_t offset, int64_t bytes) const {
    return offset >= 0 && bytes >= 0 && offset <= size_ && bytes <= size_ - offset;
  }

  /// Makes room for buffers that overflow the chip's UB, so that this one fault is not followed by
  /// others. False if they are too large even for that.
  bool stretch(int64_t bytes);

  /// Must be told of every write.
  void touch(int64_t offset, int64_t bytes) {
    if (bytes <= 0) return;
    const uint64_t first = static_cast<uint64_t>(offset) / kGrainBytes;
    const uint64_t last = static_cast<uint64_t>(offset + bytes - 1) / kGrainBytes;
    uint64_t bits = ~uint64_t{0} << first % 64;
    for (uint64_t word = first / 64; word < last / 64; ++word, bits = ~uint64_t{0}) {
      touched_[word] |= bits;
    }
    touched_[last / 64] |= bits & (~uint64_t{0} >> (63 - last % 64));
  }

  [[nodiscard]] int64_t size() const { return size_; }

 private:
  static constexpr int64_t kGrainBytes = 128;

  Mapping memory_;
  std::byte* data_ = nullptr;
  int64_t capacity_ = 0;
  int64_t size_ = 0;
  int64_t junk_bytes_ = 0;  ///< How much of the memory has ever been filled with junk.
  std::vector<uint64_t> touched_;
};

}  // namespace tilewright::machine
