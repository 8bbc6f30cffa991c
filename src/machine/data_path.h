// Moves and computes the bytes that steps describe.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "machine/batch.h"
#include "machine/chunked_map.h"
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
  /// Empty if the step is of no kind that `repeat` takes.
  static PlainCall plain_form(const Step& step);
  /// As `execute`, for an instruction that is known to lie inside UB and its tensor.
  void repeat(const PlainCall& call, const Instruction& instruction);
  void flush() { batch_.flush(); }
  [[nodiscard]] bool is_flushed() const { return batch_.empty(); }
  void finish() { batch_.end(); }

  UnifiedBuffer& unified_buffer() { return memory_; }

  /// As CoreView::peek.
  const std::byte* peek(int region, int64_t offset, int64_t bytes);

  /// Where a scalar read or write goes. Null if it is out of bounds, or is a write with no effect.
  /// Bytes without data give `otherwise`, or end the launch if that is null.
  const std::byte* readable(int region, int64_t offset, int64_t bytes,
                            const void* otherwise = nullptr);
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
  std::byte* flushed(int region, int64_t offset);
  [[noreturn]] void need_data();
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
  IntervalMap<bool, ChunkedMap> known_;  ///< The bytes of UB that have data, if only addresses do.
  bool skipped_routine_ = false;
  bool exposed_ = false;
};

inline bool DataPath::in_bounds(int region, int64_t offset, int64_t bytes) const {
  if (region == kUb) return memory_.contains(offset, bytes);
  return offset >= 0 && offset + bytes <= launch_->regions[region].allocated;
}

inline bool DataPath::has_data(int region, int64_t offset, int64_t bytes) const {
  if (region != kUb) return launch_->regions[region].has_data;
  return !launch_->addresses_only || known_.covering(offset, offset + bytes) != nullptr;
}

inline void DataPath::note_write(int region, int64_t offset, int64_t bytes) {
  if (region == kUb) return memory_.touch(offset, bytes);
  const Region& written = launch_->regions[region];
  if (written.role != Role::Workspace) return;
  workspace_begin = std::min(workspace_begin, std::max<int64_t>(offset, 0));
  workspace_end = std::max(workspace_end, std::min(offset + bytes, written.allocated));
}

inline std::byte* DataPath::flushed(int region, int64_t offset) {
  batch_.flush();
  return (region == kUb ? ub_ : launch_->regions[region].base) + offset;
}

[[gnu::always_inline]] inline const std::byte* DataPath::readable(int region, int64_t offset,
                                                                  int64_t bytes,
                                                                  const void* otherwise) {
  if (!in_bounds(region, offset, bytes)) return nullptr;
  if (has_data(region, offset, bytes)) return flushed(region, offset);
  if (otherwise == nullptr) need_data();
  return static_cast<const std::byte*>(otherwise);
}

[[gnu::always_inline]] inline std::byte* DataPath::writable(int region, int64_t offset,
                                                            int64_t bytes) {
  if (!in_bounds(region, offset, bytes)) return nullptr;
  if (region != kUb && !launch_->regions[region].has_data) return nullptr;
  if (region == kUb && launch_->addresses_only) known_.assign(offset, offset + bytes, true);
  note_write(region, offset, bytes);
  return flushed(region, offset);
}

}  // namespace tilewright::machine
