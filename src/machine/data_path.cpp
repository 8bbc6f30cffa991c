#include "machine/data_path.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <span>

#include "machine/atomics.h"
#include "machine/core.h"
#include "machine/junk.h"
#include "machine/vector/lanewise.h"

namespace tilewright::machine {

void DataPath::reset(const Launch& launch) {
  launch_ = &launch;
  soc = &launch.soc;
  registers = Registers();
  batch_.drop();
  memory_.reset(launch.soc.ub_limit);
  ub_ = memory_.data();
  known_.clear();
  skipped_routine_ = false;
  exposed_ = launch.debug.has_value();  // A debugger reads UB between any two calls.
  workspace_begin = std::numeric_limits<int64_t>::max();
  workspace_end = 0;
}

inline void DataPath::check_bounds(const Step& step) {
  const auto check = [&](const Piece& piece) {
    const int region = step.region_of(piece);
    if (in_bounds(region, piece.offset, piece.bytes) || piece.bytes == 0) return;
    core_.out_of_bounds(region, piece.offset, piece.bytes, step.instruction->site);
  };
  for (const Run& run : step.runs) {
    check(run.dst);
    for (const Piece& source : run.reads()) check(source);
  }
}

/// Whether the step's sources have data. Notes the same of what it writes.
inline bool DataPath::track_data(const Step& step) {
  bool computable = true;
  for (const Run& run : step.runs) {
    for (const Piece& source : run.reads()) {
      computable = computable && has_data(step.region_of(source), source.offset, source.bytes);
    }
  }
  if (step.pipe == Pipe::Store) {
    const bool stores_data = launch_->regions[step.region].has_data;
    if (stores_data && !computable) core_.need_data();
    return stores_data;
  }
  if (computable) {
    for (const Run& run : step.runs) known_.assign(run.dst.offset, run.dst.end(), true);
  } else if (!known_.empty()) {
    for (const Run& run : step.runs) known_.erase(run.dst.offset, run.dst.end());
  }
  // A tile's constants are mostly overwritten before anything that is computed reads them.
  if (step.runs.size() == 1 && (!computable || (step.is_plain && step.runs[0].source_count == 0)))
    batch_.forget(ub_ + step.runs[0].dst.offset, step.runs[0].dst.bytes);
  skipped_routine_ = skipped_routine_ || (!computable && step.routine != nullptr);
  return computable;
}

uint64_t DataPath::execute(const Step& step) {
  check_bounds(step);
  if (launch_->addresses_only && !track_data(step)) return step.result;
  for (const Run& run : step.runs) {
    note_write(step.region_of(run.dst), run.dst.offset, run.dst.bytes);
  }
  const bool copies = step.instruction->family == abi::Family::Copy;
  if (step.runs.empty() && step.routine == nullptr) return step.result;
  if (step.runs.size() == 1 && step.runs[0].lanes >= Batch::kLeastLanes && postpone(step)) {
    return step.result;
  }
  batch_.flush();
  if (copies) {
    for (const Run& run : step.runs) copy(step, run);
    return 0;
  }
  const bool by_routine = step.kernel == nullptr && step.routine != nullptr;
  const uint64_t result = by_routine ? step.routine(step, *this) : step.result;
  for (const Run& run : step.runs) compute(step, run);
  return result;
}

PlainCall DataPath::plain_form(const Step& step) {
  if (step.runs.empty() || step.runs[0].lanes >= Batch::kLeastLanes) return {};
  const Run& run = step.runs[0];
  PlainCall call{.dst = run.dst.offset, .bytes = run.dst.bytes};
  if (step.is_plain) {
    call.kernel = step.kernel;
    for (int i = 0; i < run.source_count; ++i) call.sources[i] = run.sources[i].offset;
    return call;
  }
  const Instruction& copy = *step.instruction;
  const bool filled = step.runs.size() == 2 && step.runs[1].flow == Flow::Filler;
  if (step.pipe != Pipe::Load || run.flow != Flow::Lanes || run.source_count == 0 ||
      copy.copy.pads_with_value || copy.repeats != 1 || (step.runs.size() > 1 && !filled)) {
    return {};
  }
  if (filled) call.filler_bytes = step.runs[1].dst.bytes;
  return call;
}

void DataPath::repeat(const PlainCall& call, const Instruction& instruction) {
  memory_.touch(call.dst, call.bytes + call.filler_bytes);
  std::byte* dst = flushed(kUb, call.dst);
  if (call.kernel == nullptr) {
    const abi::Operand& source = instruction.operands[1];
    std::memcpy(dst, reinterpret_cast<const std::byte*>(source.address), call.bytes);
    const int64_t element = std::min<int64_t>(size_of(instruction.operands[0].type), call.bytes);
    return fill_repeating(dst + call.bytes, call.filler_bytes, {dst, dst + element});
  }
  registers.reset_mask();
  const auto source = [&](int i) { return call.sources[i] < 0 ? nullptr : ub_ + call.sources[i]; };
  call.kernel(dst, source(0), source(1), source(2), instruction.count,
              lanewise_params(instruction, *this));
}

/// Hands a step of one run to the batch, if it is a plain walk over whole lanes.
bool DataPath::postpone(const Step& step) {
  const Run& run = step.runs[0];
  const bool copies = step.instruction->family == abi::Family::Copy;
  if (exposed_ || run.flow != Flow::Lanes || step.atomic != abi::Atomic::None) return false;
  if (copies ? run.source_count == 0 : step.kernel == nullptr) return false;
  // A copy's lanes are bytes. As elements, they line up with those of the arithmetic.
  const int scale = copies ? size_of(step.operand(run.dst).type) : 1;
  if (run.lanes % scale != 0) return false;
  Batch::Job job{copies ? nullptr : step.kernel, step.params};
  for (int index = 0; index <= run.source_count; ++index) {
    const Piece& piece = index == 0 ? run.dst : run.sources[index - 1];
    const int region = step.region_of(piece);
    const bool walks = piece.lane_bits % 8 == 0 && piece.bytes * 8 == run.lanes * piece.lane_bits;
    if (!walks || !in_bounds(region, piece.offset, piece.bytes)) return false;
    std::byte* base = region == kUb ? ub_ : launch_->regions[region].base;
    job.streams[index] = {base + piece.offset, piece.lane_bits / 8 * scale, region != kUb};
  }
  batch_.add(job, run.lanes / scale);
  return true;
}

inline void DataPath::compute(const Step& step, const Run& run) {
  if (run.flow == Flow::Junk) return fill_junk(ub_ + run.dst.offset, run.dst.bytes);
  if (step.kernel == nullptr || !goes_by_lanes(run.flow)) return;
  if (step.joined_blocks != 0) return compute_with_repeats(step, run);
  const auto source = [&](int index) {
    return index < run.source_count ? ub_ + run.sources[index].offset : nullptr;
  };
  step.kernel(ub_ + run.dst.offset, source(0), source(1), source(2), run.lanes, step.params);
}

/// Each source that repeats is written out for one part of the run, and serves every part.
void DataPath::compute_with_repeats(const Step& step, const Run& run) {
  constexpr int64_t kPartBytes = 1024;
  alignas(64) std::byte written_out[3][kPartBytes];
  for (int index = 0; index < run.source_count; ++index) {
    const Piece& source = run.sources[index];
    for (int64_t at = 0; source.repeats && at < std::min(run.dst.bytes, kPartBytes);
         at += kBlockBytes)
      std::memcpy(written_out[index] + at, ub_ + source.offset, kBlockBytes);
  }
  for (int64_t done = 0; done < run.dst.bytes; done += kPartBytes) {
    const auto source = [&](int index) -> const std::byte* {
      if (index >= run.source_count) return nullptr;
      return run.sources[index].repeats ? written_out[index]
                                        : ub_ + run.sources[index].offset + done;
    };
    const int64_t lanes = std::min(run.dst.bytes - done, kPartBytes) * 8 / run.dst.lane_bits;
    step.kernel(ub_ + run.dst.offset + done, source(0), source(1), source(2), lanes, step.params);
  }
}

/// Skips the part of a run that is outside its region of GM. A load gets junk for that part.
inline void DataPath::copy(const Step& step, const Run& run) {
  const Piece& source = run.sources[0];
  const bool stores = step.pipe == Pipe::Store;
  const bool loads = step.pipe == Pipe::Load && run.source_count != 0;
  const Region* region = stores || loads ? &launch_->regions[step.region] : nullptr;
  int64_t skip = 0;
  int64_t bytes = run.flow == Flow::Filler ? source.bytes : run.dst.bytes;
  if (region != nullptr) {
    const int64_t offset = stores ? run.dst.offset : source.offset;
    skip = std::clamp<int64_t>(-offset, 0, bytes);
    const int64_t inside = std::clamp(region->allocated - offset, skip, bytes) - skip;
    if (loads && inside != bytes) fill_junk(ub_ + run.dst.offset, run.dst.bytes);
    if (inside == 0 || (inside != bytes && run.flow == Flow::Filler)) return;
    bytes = inside;
  }
  std::byte* dst = (stores ? region->base : ub_) + (run.dst.offset + skip);
  if (run.flow == Flow::Junk) return fill_junk(dst, bytes);
  if (run.source_count == 0) {
    const auto value = std::as_bytes(std::span(step.params.scalars));
    return fill_repeating(dst, bytes, value.first(size_of(step.operand(run.dst).type)));
  }
  const std::byte* src = (loads ? region->base : ub_) + (source.offset + skip);
  if (run.flow == Flow::Filler) return fill_repeating(dst, run.dst.bytes, {src, src + bytes});
  if (stores && step.atomic != abi::Atomic::None) {
    return store_atomically(step.atomic, static_cast<DType>(step.params.mode), dst, src, bytes,
                            !region->initialized());
  }
  std::memmove(dst, src, bytes);
}

const std::byte* DataPath::peek(int region, int64_t offset, int64_t bytes) {
  if (!in_bounds(region, offset, bytes) || !has_data(region, offset, bytes)) return nullptr;
  return flushed(region, offset);
}

void DataPath::need_data() { core_.need_data(); }

void DataPath::expose() {
  if (launch_->addresses_only) need_data();
  batch_.flush();
  exposed_ = true;
  memory_.touch(0, memory_.size());
}

const std::byte* DataPath::values(int64_t offset, int64_t bytes) {
  core_.counters.read_data = true;
  core_.note_use_of_values();
  return readable(kUb, offset, bytes);
}

void DataPath::need_routine_results() {
  core_.counters.read_data = true;
  core_.note_use_of_values();
  if (skipped_routine_) core_.need_data();
}

void DataPath::not_modelled(PhraseId feature) { core_.not_modelled(feature); }

}  // namespace tilewright::machine
