// Moves and computes the bytes that steps describe.
#pragma once

#include <cstddef>
#include <cstdint>

#include "machine/batch.h"
#include "machine/flat_map.h"
#include "machine/interval_map.h"
#include "machine/launch.h"
#include "machine/step.h"
#include "machine/unified_buffer.h"
#include "machine/vector_unit.h"

namespace tilewright::machine {

class Core;

/// In a launch that follows only addresses, it computes just what derives from constants and from
/// inputs that have data, and ends the launch if the kernel asks for any other value.
class DataPath final : public VectorUnit {
 public:
  explicit DataPath(Core& core) : core_(core) {}

  void reset(const Launch& launch);
  uint64_t execute(const Step& step);
  void flush() { batch_.flush(); }
  void finish() { batch_.end(); }

  UnifiedBuffer& unified_buffer() { return memory_; }

  /// As CoreView::peek.
  const std::byte* peek(int region, int64_t offset, int64_t bytes);

  /// Where a scalar read or write goes. Null if it is out of bounds, or is a write with no effect.
  const std::byte* readable(int region, int64_t offset, int64_t bytes);
  /// The same, but bytes without data give `otherwise`.
  const std::byte* readable_or(int region, int64_t offset, int64_t bytes, const void* otherwise);
  std::byte* writable(int region, int64_t offset, int64_t bytes);

  /// The kernel may now read and write UB without instructions.
  void expose();

  const std::byte* values(int64_t offset, int64_t bytes) override;
  void need_routine_results() override;
  [[noreturn]] void not_modelled(PhraseId feature) override;

  /// The part of the workspace that this core wrote.
  int64_t workspace_begin = 0;
  int64_t workspace_end = 0;

 private:
  [[nodiscard]] bool in_bounds(int region, int64_t offset, int64_t bytes) const;
  [[nodiscard]] bool has_data(int region, int64_t offset, int64_t bytes) const;
  void check_bounds(const Step& step);
  bool track_data(const Step& step);
  void note_write(int region, int64_t offset, int64_t bytes);
  bool postpone(const Step& step);
  void copy(const Step& step, const Run& run);
  void compute(const Step& step, const Run& run);
  void compute_with_repeats(const Step& step, const Run& run);

  Core& core_;
  const Launch* launch_ = nullptr;
  UnifiedBuffer memory_;
  Batch batch_;
  IntervalMap<bool, FlatMap> known_;  ///< The bytes of UB that have data, if only addresses do.
  bool skipped_routine_ = false;
  bool exposed_ = false;
};

}  // namespace tilewright::machine
