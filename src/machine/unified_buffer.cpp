#include "machine/unified_buffer.h"

#include <algorithm>
#include <bit>

#include "base/round_up.h"
#include "machine/junk.h"

namespace tilewright::machine {

void UnifiedBuffer::reset(int64_t chip_bytes) {
  constexpr int64_t kWordBytes = 64 * kGrainBytes;
  if (2 * chip_bytes > capacity_) {
    capacity_ = round_up(capacity_for(chip_bytes), kWordBytes);
    // Kernels cut a pointer into UB to 32 bits, and expect to be left with its offset.
    constexpr int64_t kBoundary = int64_t{1} << 32;
    memory_ = Mapping(kBoundary + capacity_ + 2 * page_bytes());
    if (memory_.data() != nullptr) {
      const auto start = reinterpret_cast<int64_t>(memory_.data());
      data_ = memory_.data() + (round_up(start + page_bytes(), kBoundary) - start);
      Mapping::open(data_, data_ + round_up(capacity_, page_bytes()));
    } else {
      memory_ = Mapping::guarded(capacity_);
      data_ = memory_.data() + page_bytes();
    }
    touched_.assign(capacity_ / kWordBytes, 0);
    size_ = junk_bytes_ = 0;
  }
  for (int64_t word = 0; word * kWordBytes < size_; ++word) {
    for (uint64_t& bits = touched_[word]; bits != 0; bits &= bits - 1) {
      fill_junk(data_ + word * kWordBytes + std::countr_zero(bits) * kGrainBytes, kGrainBytes);
    }
  }
  size_ = 0;
  stretch(chip_bytes);
}

bool UnifiedBuffer::stretch(int64_t bytes) {
  if (bytes > capacity_) return false;
  size_ = std::max(size_, bytes);
  if (size_ > junk_bytes_) {
    fill_junk(data_ + junk_bytes_, size_ - junk_bytes_);
    junk_bytes_ = size_;
  }
  return true;
}

}  // namespace tilewright::machine
