// The tiling of the vendor's Addcdiv sample, exactly, hazards included. For operators whose kernels
// already read its fields; new ones are better served by planner.h, which this file needs.
// Part of Tilewright, under the Apache License 2.0.
#ifndef TILEWRIGHT_CLASSIC_H_
#define TILEWRIGHT_CLASSIC_H_

#include <cstdint>

#include "planner.h"

namespace tilewright {

// NOLINTBEGIN(readability-identifier-naming): the sample's spelling.
/// Tiling key 1 uses the first four, and key 2 the rest. The unused ones are 0.
struct ClassicFields {
  uint32_t blockLength;
  uint32_t tileNum;
  uint32_t tileLength;
  uint32_t lasttileLength;
  uint32_t formerNum;
  uint32_t formerLength;
  uint32_t formertileNum;
  uint32_t formertileLength;
  uint32_t formerlasttileLength;
  uint32_t tailNum;
  uint32_t tailLength;
  uint32_t tailtileNum;
  uint32_t tailtileLength;
  uint32_t taillasttileLength;
};
// NOLINTEND(readability-identifier-naming)

/// What a kernel that trusts the fields will meet.
struct ClassicHazards {
  bool long_tile;      ///< A core's only tile is one block longer than its share.
  bool empty_cores;    ///< Some cores get one tile of length 0.
  bool partial_block;  ///< The last block reaches past the tensor.
  bool odd_tile;       ///< Half a tile is not a whole number of blocks.
};

struct ClassicResult {
  uint32_t tiling_key;  ///< 1 if every core gets the same share, else 2.
  ClassicFields fields;
  ClassicHazards hazards;
  const char* error;  ///< Why there are no fields, or null.
};

/// Stores the fields in tiling data that declares them with TILING_DATA_FIELD_DEF.
template <class TilingData>
void set_plan(TilingData& data, const ClassicFields& fields) {
  data.set_blockLength(fields.blockLength);
  data.set_tileNum(fields.tileNum);
  data.set_tileLength(fields.tileLength);
  data.set_lasttileLength(fields.lasttileLength);
  data.set_formerNum(fields.formerNum);
  data.set_formerLength(fields.formerLength);
  data.set_formertileNum(fields.formertileNum);
  data.set_formertileLength(fields.formertileLength);
  data.set_formerlasttileLength(fields.formerlasttileLength);
  data.set_tailNum(fields.tailNum);
  data.set_tailLength(fields.tailLength);
  data.set_tailtileNum(fields.tailtileNum);
  data.set_tailtileLength(fields.tailtileLength);
  data.set_taillasttileLength(fields.taillasttileLength);
}

namespace planner_detail {

constexpr uint64_t kLongestClassic = 0xFFFFFFFF;
constexpr const char* kTooLongForClassic = "the length does not fit the classic 32-bit fields";

struct ClassicShare {
  uint32_t length;
  uint32_t tiles;
  uint32_t tile_length;
  uint32_t last_tile_length;
};

/// The fields of a core that holds `blocks` blocks. Adds its hazards to `result`.
inline ClassicShare classic_share(uint64_t blocks, uint64_t align, uint64_t tile_blocks,
                                  ClassicResult& result) {
  const bool is_short = blocks < tile_blocks;
  const uint64_t tile = is_short ? blocks + blocks % 2 : tile_blocks;
  const uint64_t tiles = is_short ? 1 : ceil_div(blocks, tile);
  const uint64_t last = is_short ? tile : blocks - (tiles - 1) * tile;
  if (tile > blocks) result.hazards.long_tile = true;
  if (blocks == 0) result.hazards.empty_cores = true;
  if (tile % 2 != 0) result.hazards.odd_tile = true;
  if (tile * align > kLongestClassic) result.error = kTooLongForClassic;
  return {static_cast<uint32_t>(blocks * align), static_cast<uint32_t>(tiles),
          static_cast<uint32_t>(tile * align), static_cast<uint32_t>(last * align)};
}

inline ClassicResult classic_refusal(const char* error) {
  return {0, ClassicFields(), ClassicHazards(), error};
}

}  // namespace planner_detail

/// Splits `length` elements, in blocks of `align`, between exactly `cores` cores.
inline ClassicResult classic(uint64_t length, uint32_t align, uint32_t cores,
                             uint64_t tile_blocks) {
  using namespace planner_detail;
  if (align == 0) return classic_refusal("a block must hold at least one element");
  if (tile_blocks == 0) return classic_refusal("a tile must hold at least one block");
  if (cores == 0 || cores > kMostCores) return classic_refusal("a launch takes 1 to 65535 cores");
  if (length > kLongestClassic) return classic_refusal(kTooLongForClassic);
  const uint64_t blocks = ceil_div(length, align);
  if (blocks * align > kLongestClassic) return classic_refusal(kTooLongForClassic);

  ClassicResult result = {};
  ClassicFields& fields = result.fields;
  result.hazards.partial_block = blocks * align != length;
  const auto formers = static_cast<uint32_t>(blocks % cores);
  const ClassicShare tail = classic_share(blocks / cores, align, tile_blocks, result);
  if (formers == 0) {
    result.tiling_key = 1;
    fields.blockLength = tail.length;
    fields.tileNum = tail.tiles;
    fields.tileLength = tail.tile_length;
    fields.lasttileLength = tail.last_tile_length;
  } else {
    const ClassicShare former = classic_share(blocks / cores + 1, align, tile_blocks, result);
    result.tiling_key = 2;
    fields.formerNum = formers;
    fields.formerLength = former.length;
    fields.formertileNum = former.tiles;
    fields.formertileLength = former.tile_length;
    fields.formerlasttileLength = former.last_tile_length;
    fields.tailNum = cores - formers;
    fields.tailLength = tail.length;
    fields.tailtileNum = tail.tiles;
    fields.tailtileLength = tail.tile_length;
    fields.taillasttileLength = tail.last_tile_length;
  }
  return result.error == nullptr ? result : classic_refusal(result.error);
}

}  // namespace tilewright

#endif  // TILEWRIGHT_CLASSIC_H_
