// Spares the checks most calls of a loop over GetValue or SetValue.
//
// After they have seen one access, the checks name a *quiet* range around it, in which a like
// access would find nothing and change nothing that they know. That holds until the core makes a
// call of another kind.
#pragma once

#include <array>
#include <cstdint>

#include "machine/observer.h"

namespace tilewright::machine {

class QuietRanges {
 public:
  /// What a range is good for: reads of a region of GM, or reads or writes of a buffer in UB.
  using Use = uint64_t;
  static Use use_of(int region, abi::BufferId buffer, bool write) {
    return (region == kUb ? 2 * Use{buffer} : ~(2 * static_cast<Use>(region) + 1)) +
           (write ? 1 : 0);
  }

  void drop_all() { ++generation_; }

  /// At a core's start.
  void reset() { latest_ = -1; }

  /// Whether the core's latest call was an access. `calls` is how many it has made.
  [[nodiscard]] bool are_current(int64_t calls) const { return calls == latest_; }
  void note_access(int64_t calls) { latest_ = calls; }

  [[nodiscard]] bool hold(Use use, int64_t offset, int64_t bytes) const {
    const Entry& entry = entries_[use % entries_.size()];
    return entry.use == use && entry.generation == generation_ && offset >= entry.range.begin &&
           offset + bytes <= entry.range.end;
  }

  void add(Use use, ByteRange range) {
    entries_[use % entries_.size()] = {use, generation_, range};
  }

 private:
  struct Entry {
    Use use = 0;
    uint64_t generation = 0;
    ByteRange range{};
  };

  std::array<Entry, 64> entries_{};
  uint64_t generation_ = 1;
  int64_t latest_ = -1;
};

}  // namespace tilewright::machine
