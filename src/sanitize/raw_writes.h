// Tells which junk in UB the kernel has overwritten through a raw pointer. No observer sees such a
// write, so this keeps a copy of the junk as the calls left it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "sanitize/names.h"

namespace tilewright::sanitize {

class RawWrites {
 public:
  void begin(CoreView& core) {
    core_ = &core;
    pointers_.clear();
  }

  /// Whether the kernel has taken a pointer into UB. The other calls need that.
  [[nodiscard]] bool are_possible() const { return !pointers_.empty(); }

  /// The kernel took a pointer into this buffer.
  void expose(abi::BufferId buffer, Site site);

  /// These bytes become junk with the call that is about to run.
  void expect_junk(int64_t begin, int64_t end) { fresh_.emplace_back(begin, end); }
  /// That call has run.
  void settle();

  /// Whether junk in these bytes of a buffer is still as the calls left it. If not, it leaves a
  /// note. Nor is any junk in a buffer once that has happened, since a write may change no bit.
  bool is_intact(abi::BufferId buffer, int64_t begin, int64_t end);

 private:
  struct Pointer {
    abi::BufferId buffer;
    Site site;
  };

  CoreView* core_ = nullptr;
  std::vector<Pointer> pointers_;  ///< The first into each buffer.
  std::vector<abi::BufferId> written_;
  std::vector<std::byte> copy_;
  std::vector<std::pair<int64_t, int64_t>> fresh_;
};

}  // namespace tilewright::sanitize
