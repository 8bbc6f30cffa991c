// Splits rows and reductions between AI cores and into tiles. Part of Tilewright, under the Apache
// License 2.0.
//
// Copy it into an operator's op_kernel folder, with rows.h and planner.h, whose rules it keeps.
//
// In the tiling function:
//
//   tilewright::RowPlanner planner(tilewright::chip_of(platform));
//   planner.inputs(1, 4).outputs(1, 4).results(1, 4);
//   const tilewright::RowShape rows = tilewright::reduction_of(shape, -1);
//   const tilewright::RowPlanResult result = planner.automatic(rows);
#ifndef TILEWRIGHT_ROW_PLANNER_H_
#define TILEWRIGHT_ROW_PLANNER_H_

#include <cstdint>

#include "rows.h"

namespace tilewright {

namespace planner_detail {

constexpr uint64_t kMostRepeats = 255;
constexpr uint64_t kMostCopyRows = 4095;
constexpr uint64_t kMostCopyPitchBlocks = 65535;
constexpr uint64_t kMostCopyGapBytes = 0xFFFFFFFF;
constexpr uint64_t kRepeat = 256;  // Bytes.
/// Buffers hold a multiple of this many elements: the repeat of float32 that Compare insists on.
constexpr uint64_t kLanes = 64;
constexpr uint64_t kWidestBand = 256;  // Columns. A wider band leaves a tile few rows to add up.
constexpr const char* kTooManyElements = "a size is negative, or there are 2^63 elements or more";

// The cost model's terms for rows.
constexpr uint64_t kReducePsPerElement = 150;  // Two reductions, and the calls between them.
constexpr uint64_t kRowPs = 6000;              // What a row costs however short it is.
constexpr uint64_t kExchangePs = 1600000;      // A store, a SyncAll and a load.

/// Gives kLongest + 1 for anything greater, unless the other factor is 0.
constexpr uint64_t times(uint64_t a, uint64_t b) {
  return b != 0 && a > kLongest / b ? kLongest + 1 : a * b;
}

}  // namespace planner_detail

enum class Reduced : uint8_t { Nothing, EachRow, EachColumn };

/// What a RowPlanner splits.
struct RowShape {
  uint64_t batches;
  uint64_t rows;
  uint64_t columns;
  uint64_t row_stride;  ///< The most elements between two rows in any tensor.
  Reduced reduced;
  const char* error;  ///< Why the tensors have no such shape, or null.
};

/// A reduction over the middle axis of (outer, reduced, inner).
inline RowShape reduction_of(uint64_t outer, uint64_t reduced, uint64_t inner) {
  if (inner == 1) return {1, outer, reduced, reduced, Reduced::EachRow, nullptr};
  return {outer, reduced, inner, inner, Reduced::EachColumn, nullptr};
}

/// A reduction over one axis of a gert::Shape. The last axis is -1.
template <class Shape>
RowShape reduction_of(const Shape& shape, int64_t axis) {
  const auto rank = static_cast<int64_t>(shape.GetDimNum());
  RowShape refused = RowShape();
  refused.error = "the shape has no such axis";
  if (axis < -rank || axis >= rank) return refused;
  if (axis < 0) axis += rank;
  uint64_t sizes[3] = {1, 1, 1};
  for (int64_t at = 0; at < rank; ++at) {
    uint64_t& size = sizes[at < axis ? 0 : at == axis ? 1 : 2];
    const int64_t dim = shape.GetDim(static_cast<uint32_t>(at));
    size = planner_detail::times(size, static_cast<uint64_t>(dim));
  }
  return reduction_of(sizes[0], sizes[1], sizes[2]);
}

struct RowPlanResult {
  RowPlan plan;
  /// For partial results, or 0 unless cores share lines. Core c's results of reduction r start at
  /// element (r * plan.cores + c) * plan.results_length. Add the system's own workspace to it.
  uint64_t workspace_bytes;
  const char* error;  ///< Why there is no plan, or null.
};

/// Declare the kernel's buffers, then ask for a plan.
class RowPlanner {
 public:
  explicit RowPlanner(const Chip& chip) : chip_(chip) {}

  /// `count` queues from GM, of `buffers` tiles each.
  RowPlanner& inputs(uint32_t count, uint64_t element_bytes, uint32_t buffers = 2) {
    copy_ps_ += planner_detail::kLoadPsPerByte * count * element_bytes;
    return queues(count, element_bytes, buffers);
  }
  /// `count` queues to GM, of `buffers` tiles each.
  RowPlanner& outputs(uint32_t count, uint64_t element_bytes, uint32_t buffers = 2) {
    copy_ps_ += planner_detail::kStorePsPerByte * count * element_bytes;
    return queues(count, element_bytes, buffers);
  }
  /// `count` temporaries of one tile each.
  RowPlanner& temps(uint32_t count, uint64_t element_bytes) {
    return queues(count, element_bytes, 1);
  }
  /// `count` buffers with an element for each line of a tile, such as a row's maximum.
  RowPlanner& results(uint32_t count, uint64_t element_bytes) {
    if (count != 0) require_element(element_bytes);
    result_bytes_ = planner_detail::plus(result_bytes_, count * element_bytes);
    return *this;
  }
  /// One buffer with `bytes`, rounded up to a block, for each row of a tile.
  RowPlanner& per_row(uint32_t bytes) {
    row_bytes_ =
        planner_detail::plus(row_bytes_, planner_detail::round_up(bytes, planner_detail::kBlock));
    return *this;
  }
  /// One buffer whose size does not follow the tile's.
  RowPlanner& reserve(uint64_t bytes) {
    using namespace planner_detail;
    reserved_ = plus(reserved_, round_up(least(bytes, kLongest), planner_detail::kBlock));
    return *this;
  }
  /// Lets cores share a line that is reduced. The kernel must then combine the partial results of
  /// its `count` reductions through the workspace, with SyncAll and a buffer of partials_bytes().
  RowPlanner& partials(uint16_t count, uint64_t element_bytes) {
    partials_ = count;
    partial_bytes_ = element_bytes;
    return require_element(element_bytes);
  }

  /// Makes a block this many elements, in place of 32 bytes of the narrowest type.
  RowPlanner& align(uint32_t elements) {
    align_ = elements;
    return require(elements != 0, "a block must hold at least one element");
  }
  /// Keeps a tile to this many blocks, even if UB holds more.
  RowPlanner& tile_blocks(uint64_t blocks) {
    tile_blocks_ = blocks;
    return require(blocks != 0, "a tile must hold at least one block");
  }
  /// A tile has at most 255 rows, so that a vector call can take a repeat for each. A kernel that
  /// needs no such call may allow up to 4095, which is the most that a copy takes.
  RowPlanner& most_rows(uint32_t rows) {
    most_rows_ = rows;
    return require(rows != 0 && rows <= planner_detail::kMostCopyRows,
                   "a tile takes 1 to 4095 rows");
  }
  /// A tile's rows are at most 255 blocks apart, which is the longest stride between repeats, so a
  /// longer row has a tile of its own. A kernel that needs no such stride may allow up to 65535.
  RowPlanner& most_pitch_blocks(uint32_t blocks) {
    most_pitch_blocks_ = blocks;
    return require(blocks <= planner_detail::kMostCopyPitchBlocks,
                   "rows can be at most 65535 blocks apart");
  }

  /// As many cores as have work, and the longest tiles that fit.
  RowPlanResult balanced(const RowShape& shape) const { return plan(shape, Policy::Balanced); }

  /// Fewer cores where launching them, or combining their results, would cost more than it saves.
  /// A core's tiles are about equal.
  RowPlanResult automatic(const RowShape& shape) const { return plan(shape, Policy::Automatic); }

 private:
  enum class Policy : uint8_t { Balanced, Automatic };

  /// The lines of a shape, and the granules in which each of the two levels is split.
  struct Levels {
    bool by_columns;
    uint64_t batch_lines;
    uint64_t lines;
    uint64_t line_granule;
    uint64_t line_length;
    uint64_t piece_granule;

    uint64_t line_granules() const { return lines / line_granule; }
    uint64_t piece_granules() const { return planner_detail::ceil_div(line_length, piece_granule); }
  };

  struct Extent {
    uint64_t rows;
    uint64_t columns;
  };

  RowPlanner& require(bool holds, const char* error) {
    if (!holds && error_ == nullptr) error_ = error;
    return *this;
  }

  RowPlanner& require_element(uint64_t bytes) {
    return require(bytes != 0 && planner_detail::kBlock % bytes == 0,
                   "an element must be 1, 2, 4, 8, 16 or 32 bytes");
  }

  RowPlanner& queues(uint32_t count, uint64_t element_bytes, uint32_t buffers) {
    using namespace planner_detail;
    if (count == 0) return *this;
    require(buffers != 0, "a queue needs at least one buffer").require_element(element_bytes);
    if (error_ != nullptr) return *this;
    element_bytes_ = plus(element_bytes_, times(uint64_t{count} * buffers, element_bytes));
    narrowest_ = least(narrowest_, element_bytes);
    widest_ = most(widest_, element_bytes);
    return *this;
  }

  uint64_t block() const { return align_ != 0 ? align_ : planner_detail::kBlock / narrowest_; }

  Levels levels_of(const RowShape& shape, Policy policy) const {
    using namespace planner_detail;
    // Copies run fastest from multiples of 512 bytes, and a vector call on whole repeats.
    const bool coarse = policy == Policy::Automatic;
    if (shape.reduced != Reduced::EachColumn) {
      const uint64_t granule = round_up(coarse ? 512 / narrowest_ : 1, block());
      return {false, shape.rows, times(shape.batches, shape.rows), 1, shape.columns, granule};
    }
    const uint64_t granule = round_up(coarse ? kLanes : 1, block());
    const uint64_t padded = round_up(shape.columns, granule);
    return {true, padded, times(shape.batches, padded), granule, shape.rows, 1};
  }

  /// Picoseconds for one core to do it all.
  uint64_t work_of(const RowShape& shape) const {
    using namespace planner_detail;
    const uint64_t each =
        least(copy_ps_, kSlowest) + (shape.reduced == Reduced::Nothing ? 0 : kReducePsPerElement);
    const uint64_t row = plus(kRowPs, times(round_up(shape.columns, block()), each));
    return least(times(times(shape.batches, shape.rows), row), kLongest);
  }

  /// c cores take c * kLaunchPsPerCore + work / c, which is least where c * c is their quotient.
  /// On a chip that is not calibrated, the vendor's operators take a core for each 4 KiB.
  uint64_t cores_for(const RowShape& shape, Policy policy) const {
    using namespace planner_detail;
    if (policy == Policy::Balanced) return chip_.cores;
    const uint64_t elements = shape.batches * shape.rows * shape.columns;
    if (!chip_.calibrated)
      return least(most(ceil_div(elements, 4096 / narrowest_), 1), chip_.cores);
    const uint64_t square = work_of(shape) / kLaunchPsPerCore;
    uint64_t cores = kFreeCores;
    while (cores < chip_.cores && cores * (cores + 1) <= square) ++cores;
    return least(cores, chip_.cores);
  }

  /// How many cores share each line.
  uint64_t sharers_for(const RowShape& shape, const Levels& levels, uint64_t cores,
                       Policy policy) const {
    using namespace planner_detail;
    const uint64_t lines = levels.line_granules();
    const uint64_t pieces = levels.piece_granules();
    if (lines == 0 || pieces == 0) return 1;
    if (shape.reduced != Reduced::Nothing) {
      const uint64_t sharers = partials_ == 0 ? 1 : most(least(cores / lines, pieces), 1);
      if (policy == Policy::Balanced) return sharers;
      // A shared line is also read again for each reduction, so count only half of the gain.
      const uint64_t alone = work_of(shape) / lines;
      const uint64_t cost = partials_ * kExchangePs + (sharers - 1) * lines * kLaunchPsPerCore;
      return (alone - alone / sharers) / 2 > cost ? sharers : 1;
    }
    // Nothing needs combining, so cut the rows wherever that takes an eighth off the busiest core.
    uint64_t best = 1;
    uint64_t best_work = ceil_div(lines, cores) * pieces;
    for (uint64_t sharers = 2; sharers <= least(cores, pieces); ++sharers) {
      const uint64_t work = ceil_div(lines, cores / sharers) * ceil_div(pieces, sharers);
      if (work >= best_work - (lines < cores ? 0 : best_work / 8)) continue;
      best = sharers;
      best_work = work;
    }
    return best;
  }

  /// Whether UB and the fields of the calls take such a tile.
  bool fits(Extent tile, const RowShape& shape, uint64_t sharers) const {
    using namespace planner_detail;
    const uint64_t pitch = round_up(tile.columns, block());
    if (pitch > kMostRepeats * kRepeat / widest_ || tile.rows > most_rows_) return false;
    if (tile.rows * (pitch / block()) > tile_blocks_) return false;
    if (tile.rows > 1 && (pitch * widest_ > most_pitch_blocks_ * planner_detail::kBlock ||
                          shape.row_stride > kMostCopyGapBytes / widest_)) {
      return false;
    }
    const bool by_columns = shape.reduced == Reduced::EachColumn;
    const uint64_t results = round_up(by_columns ? tile.columns : tile.rows, kLanes);
    const bool exchanges = sharers > 1 && shape.reduced != Reduced::Nothing;
    uint64_t bytes = plus(reserved_, times(round_up(tile.rows * pitch, kLanes), element_bytes_));
    bytes = plus(plus(bytes, times(tile.rows, row_bytes_)), times(results, result_bytes_));
    bytes = plus(bytes, exchanges ? sharers * results * partial_bytes_ : 0);
    return bytes <= least(chip_.ub_bytes, uint64_t{0xFFFFFFFF});
  }

  /// `tile` with one of its sides grown in steps, as far as fits, until it holds `wanted`.
  Extent grown(Extent tile, uint64_t Extent::*side, uint64_t step, uint64_t wanted,
               const RowShape& shape, uint64_t sharers) const {
    using namespace planner_detail;
    uint64_t low = ceil_div(tile.*side, step);
    uint64_t high = least(ceil_div(wanted, step), kMostRepeats * kRepeat);
    while (low < high) {
      const uint64_t middle = high - (high - low) / 2;
      tile.*side = middle * step;
      if (fits(tile, shape, sharers)) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    tile.*side = low * step;
    return tile;
  }

  /// The largest tile of a core's share, with whole lines if they fit. The least one must fit.
  Extent tile_for(Extent share, Extent least_tile, const RowShape& shape, uint64_t sharers) const {
    using namespace planner_detail;
    uint64_t first_columns = share.columns;
    if (shape.reduced == Reduced::EachColumn) {
      const Extent whole = {most(share.rows, 1), least_tile.columns};
      const Extent wide = {whole.rows, round_up(least(share.columns, kLanes), block())};
      if (fits(whole, shape, sharers) && fits(wide, shape, sharers)) {
        return grown(whole, &Extent::columns, block(), share.columns, shape, sharers);
      }
      first_columns = least(share.columns, kWidestBand);
    }
    const Extent tile = grown(least_tile, &Extent::columns, block(), first_columns, shape, sharers);
    return grown(tile, &Extent::rows, 1, share.rows, shape, sharers);
  }

  /// The shortest length, in steps, that takes no more tiles than `tile` does.
  static uint64_t evened(uint64_t tile, uint64_t share, uint64_t step) {
    using namespace planner_detail;
    return share == 0 ? tile : round_up(ceil_div(share, ceil_div(share, tile)), step);
  }

  static uint64_t longest_share(const Plan& plan) {
    using namespace planner_detail;
    return least(most(plan.former_length, plan.tail_length), plan.length);
  }

  const char* refusal(const RowShape& shape) const {
    using namespace planner_detail;
    if (error_ != nullptr) return error_;
    if (shape.error != nullptr) return shape.error;
    if (chip_.cores == 0) return "the chip has no cores";
    if (chip_.cores > kMostCores) return "a launch takes at most 65535 cores";
    if (element_bytes_ == 0) return "no buffer was declared";
    const uint64_t elements = times(times(shape.batches, shape.rows), shape.columns);
    if (most(most(shape.batches, shape.rows), most(shape.columns, elements)) > kLongest) {
      return kTooManyElements;
    }
    return fits({1, block()}, shape, 1) ? nullptr
                                        : "the buffers do not fit in UB, even at one block each";
  }

  RowPlanResult plan(const RowShape& shape, Policy policy) const {
    using namespace planner_detail;
    if (const char* error = refusal(shape)) return {RowPlan(), 0, error};
    const Levels levels = levels_of(shape, policy);
    if (levels.lines > kLongest) return {RowPlan(), 0, kTooManyElements};

    const uint64_t cores = cores_for(shape, policy);
    uint64_t sharers = sharers_for(shape, levels, cores, policy);
    // Cores that share lines meet once, so all their lines must be in one band.
    const uint64_t band = levels.by_columns ? least(levels.line_granule, shape.columns) : 1;
    Extent least_tile = {1, round_up(band, block())};
    if (sharers == 1 || !fits(least_tile, shape, sharers)) {
      sharers = 1;
      least_tile.columns = block();
    }

    RowPlan result = RowPlan();
    const uint64_t groups = least(cores / sharers, levels.line_granules());
    result.lines = split(levels.lines, levels.line_granule, groups, 0).plan;
    result.pieces = split(levels.line_length, levels.piece_granule, sharers, 0).plan;
    const uint64_t lines =
        least(longest_share(result.lines), levels.by_columns ? shape.columns : shape.rows);
    const uint64_t length = longest_share(result.pieces);
    const Extent share = levels.by_columns ? Extent{length, lines} : Extent{lines, length};
    Extent tile = tile_for(share, least_tile, shape, sharers);
    if (policy == Policy::Automatic) {
      tile = {evened(tile.rows, share.rows, 1), evened(tile.columns, share.columns, block())};
    }

    result.lines.tile_length = levels.by_columns ? tile.columns : tile.rows;
    result.pieces.tile_length = levels.by_columns ? tile.rows : tile.columns;
    result.batches = shape.batches;
    result.rows = shape.rows;
    result.columns = shape.columns;
    result.batch_lines = levels.batch_lines;
    result.by_columns = levels.by_columns ? 1 : 0;
    result.block = static_cast<uint32_t>(block());
    result.tile_length = static_cast<uint32_t>(round_up(tile.rows * tile.columns, kLanes));
    result.tile_rows = static_cast<uint32_t>(tile.rows);
    result.results_length = static_cast<uint32_t>(round_up(result.lines.tile_length, kLanes));
    result.cores = result.lines.cores * result.pieces.cores;
    const bool exchanges = sharers > 1 && shape.reduced != Reduced::Nothing;
    const uint64_t slots = exchanges ? partials_ * result.cores : 0;
    return {result, slots * result.results_length * partial_bytes_, nullptr};
  }

  Chip chip_;
  const char* error_ = nullptr;
  uint64_t element_bytes_ = 0;  // These three are sums over all buffers.
  uint64_t result_bytes_ = 0;
  uint64_t row_bytes_ = 0;
  uint64_t reserved_ = 0;
  uint64_t copy_ps_ = 0;  // For one element of every tensor.
  uint64_t narrowest_ = planner_detail::kBlock;
  uint64_t widest_ = 1;
  uint64_t partials_ = 0;
  uint64_t partial_bytes_ = 0;
  uint64_t align_ = 0;
  uint64_t tile_blocks_ = planner_detail::kLongest;
  uint64_t most_rows_ = planner_detail::kMostRepeats;
  uint64_t most_pitch_blocks_ = planner_detail::kMostRepeats;
};

}  // namespace tilewright

#endif  // TILEWRIGHT_ROW_PLANNER_H_
