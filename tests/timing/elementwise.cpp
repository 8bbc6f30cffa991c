// Times the plans of an elementwise kernel without running it, fast enough for a grid search.
#include "timing/elementwise.h"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include "timing/costs.h"
#include "timing/schedule.h"

namespace tilewright::timing {
namespace {

using planner_detail::ceil_div;
using planner_detail::round_up;

/// The events of a queue's buffer: it has been filled, and it has been drained.
uint16_t filled(int queue, int slot) { return static_cast<uint16_t>(4 * queue + 2 * slot); }
uint16_t drained(int queue, int slot) { return filled(queue, slot) + 1; }

/// What AllocTensor, the copies, EnQue, DeQue, the calls and FreeTensor come down to.
void record_tile(const Elementwise& kernel, Tile tile, int64_t index, std::deque<Op>& ops) {
  const auto slot = static_cast<int>(index % kernel.buffers);
  const bool reused = index >= kernel.buffers;
  const int output = kernel.inputs;
  Op copy{Op::Kind::Copy, Pipe::Load};
  add_row(copy, static_cast<int64_t>(tile.offset) * kernel.element_bytes,
          static_cast<int64_t>(tile.length) * kernel.element_bytes);
  for (int input = 0; input < kernel.inputs; ++input) {
    if (reused) ops.push_back({Op::Kind::Wait, Pipe::Load, drained(input, slot)});
    ops.push_back(copy);
    ops.push_back({Op::Kind::Set, Pipe::Load, filled(input, slot)});
  }
  for (int input = 0; input < kernel.inputs; ++input)
    ops.push_back({Op::Kind::Wait, Pipe::Vector, filled(input, slot)});
  if (reused) ops.push_back({Op::Kind::Wait, Pipe::Vector, drained(output, slot)});
  for (const VectorCall& call : kernel.calls) {
    const auto repeats = static_cast<float>(ceil_div(tile.length * call.lane_bytes, kRepeatBytes));
    const auto each =
        static_cast<float>(call.lane_bytes > 2 ? call.cost->wide_repeat : call.cost->narrow_repeat);
    ops.push_back({Op::Kind::Compute, Pipe::Vector, 0, static_cast<float>(call.cost->call),
                   each * repeats, call.two_sources ? repeats : 0});
  }
  ops.push_back({Op::Kind::Set, Pipe::Vector, filled(output, slot)});
  for (int input = 0; input < kernel.inputs; ++input)
    ops.push_back({Op::Kind::Set, Pipe::Vector, drained(input, slot)});
  copy.pipe = Pipe::Store;
  ops.push_back({Op::Kind::Wait, Pipe::Store, filled(output, slot)});
  ops.push_back(copy);
  ops.push_back({Op::Kind::Set, Pipe::Store, drained(output, slot)});
}

CoreRecord record_core(const Elementwise& kernel, const Tiles& tiles) {
  CoreRecord core;
  int64_t index = 0;
  for (const Tile tile : tiles) record_tile(kernel, tile, index++, core.ops);
  return core;
}

Recording recording_for(const Elementwise& kernel, const Soc& soc, uint64_t length) {
  return {
      .soc = soc,
      .cached_bytes = static_cast<int64_t>(length) * kernel.element_bytes * (kernel.inputs + 1)};
}

/// Replays one core, and of a long share only enough tiles to see the pace.
double estimated_us(const Elementwise& kernel, const Soc& soc, const Plan& plan) {
  constexpr uint64_t kSample = 4;
  // The second core is the first that can be misaligned, but it may have the smaller share.
  const Tiles share = tiles_of(plan, plan.cores > 2 && plan.former_cores != 1 ? 1 : 0);
  Conditions conditions = conditions_of(recording_for(kernel, soc, plan.length));
  const double sharers = static_cast<double>(plan.length) / static_cast<double>(share.length());
  conditions.contention = {sharers, sharers};
  const auto without = [&](uint64_t tiles) {
    const Tiles rest(share.offset(), share.length() - tiles * plan.tile_length, plan.tile_length);
    return launch_us(plan.cores) + replay(record_core(kernel, rest), soc, conditions).total_us();
  };
  const uint64_t tiles = ceil_div(share.length(), plan.tile_length);
  if (tiles <= 3 * kSample) return without(0);
  const uint64_t skipped = tiles - 2 * kSample;
  const double sample_us = without(skipped);
  return sample_us +
         (sample_us - without(skipped + kSample)) / kSample * static_cast<double>(skipped);
}

/// Fractions of the share and of the longest tile, in whole granules.
std::set<uint64_t> tile_lengths(uint64_t share, uint64_t longest, uint64_t granule) {
  std::set<uint64_t> lengths;
  const auto add = [&](uint64_t length) {
    lengths.insert(std::min(round_up(length, granule), longest / granule * granule));
  };
  for (const uint64_t tiles : {1, 2, 3, 4, 5, 6, 8, 10, 12, 16}) add(ceil_div(share, tiles));
  for (const uint64_t percent : {28, 37, 42, 55, 60, 65, 70, 80})
    add(ceil_div(share * percent, 100));
  for (const uint64_t eighths : {1, 2, 3, 4, 5, 6, 7}) add(std::min(share, longest * eighths / 8));
  return lengths;
}

}  // namespace

Planner Elementwise::planner(const Soc& soc) const {
  return Planner({static_cast<uint32_t>(soc.cores), static_cast<uint64_t>(soc.ub_scratch),
                  soc.calibrated()})
      .inputs(inputs, element_bytes, buffers)
      .outputs(1, element_bytes, buffers)
      .temps(float_temps, sizeof(float))
      .vector_cycles(vector_cycles);
}

double predicted_us(const Elementwise& kernel, const Soc& soc, const Plan& plan) {
  Recording recording = recording_for(kernel, soc, plan.length);
  for (uint32_t core = 0; core < plan.cores; ++core)
    recording.cores.push_back(record_core(kernel, tiles_of(plan, core)));
  return schedule(recording, conditions_of(recording)).total_us;
}

Plan search_grid(const Elementwise& kernel, const Soc& soc, uint64_t length) {
  const uint64_t longest = kernel.planner(soc).tile_length();
  Plan best{};
  double best_us = std::numeric_limits<double>::infinity();
  for (Soc part = soc; part.cores > 0; --part.cores) {
    for (uint32_t granule_bytes = 512; granule_bytes >= 32; granule_bytes /= 2) {
      const uint32_t granule = granule_bytes / kernel.element_bytes;
      Plan plan = kernel.planner(part).align(granule).balanced(length).plan;
      if (std::cmp_less(plan.cores, part.cores)) continue;  // It comes again with fewer cores.
      for (const uint64_t tile : tile_lengths(tiles_of(plan, 0).length(), longest, granule)) {
        plan.tile_length = tile;
        if (const double us = estimated_us(kernel, soc, plan); us < best_us) {
          best = plan;
          best_us = us;
        }
      }
    }
  }
  return best;
}

}  // namespace tilewright::timing
