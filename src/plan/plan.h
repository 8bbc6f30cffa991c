// A plan as the front ends ask for it, print it and draw it. The arithmetic is the planner's.
#pragma once

#include <tilewright/planner.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/prose.h"
#include "base/soc.h"
#include "base/tensor.h"

namespace tilewright {

enum class Policy : uint8_t { Balanced, Classic, Auto };

std::string_view name_of(Policy policy);

/// Ignores case. Throws BadInput, with the nearest name.
Policy parse_policy(std::string_view name);

/// The options of `tilewright plan`.
struct PlanRequest {
  Shape shape;
  DType dtype = DType::Float16;
  std::string soc = Platform{}.soc;
  std::optional<int64_t> cores;     ///< In place of the chip's.
  std::optional<int64_t> ub_bytes;  ///< In place of what the chip reports.
  Policy policy = Policy::Balanced;
  std::optional<int64_t> tile_blocks;  ///< In place of what fits UB.
  std::optional<int64_t> align;        ///< Elements in a block, in place of 32 bytes' worth.
  int64_t inputs = 2;
  int64_t outputs = 1;
  int64_t temps = 0;
  int64_t buffers = 2;  ///< For each input and output.
  // Either of these asks for a plan of rows: see row_plan.h.
  std::optional<int64_t> reduce;  ///< An axis.
  std::vector<Shape> broadcast;   ///< The shapes of further inputs.

  [[nodiscard]] bool has_rows() const { return reduce || !broadcast.empty(); }
};

/// Elements [offset, offset + length).
struct Extent {
  int64_t offset = 0;
  int64_t length = 0;

  [[nodiscard]] int64_t end() const { return offset + length; }
  bool operator==(const Extent&) const = default;
};

/// One core's share. Under `classic` it and its tiles may reach past the tensor.
struct CoreShare {
  int64_t offset = 0;
  int64_t length = 0;
  int64_t tiles = 0;
  int64_t tile_length = 0;  ///< Of its first tile.
  int64_t last_tile_length = 0;

  /// Intra-core even.
  [[nodiscard]] bool even() const { return tile_length == last_tile_length; }
  [[nodiscard]] Extent tile(int64_t index) const {
    return {offset + index * tile_length, index + 1 < tiles ? tile_length : last_tile_length};
  }
};

enum class Hazard : uint8_t {
  LongTile,      ///< classic: a core's only tile is one block longer than its share.
  EmptyCores,    ///< classic: some cores get one tile of length 0.
  PartialBlock,  ///< classic: the last block reaches past the tensor.
  OddTile,       ///< classic: half a tile is not a whole number of blocks.
  ManyBuffers,   ///< More buffers than the chip has events, or a TPipe has room, for.
};

struct PlanWarning {
  Hazard hazard;
  Prose message;
};

struct PlannedBuffer {
  Prose name;         ///< Of its queue or temporary: "input 0", "output 0", "temp 0".
  int slot = 0;       ///< Its place in its queue.
  int64_t slots = 1;  ///< Of its queue.
  int64_t offset = 0;
  int64_t bytes = 0;
};

struct PlanDetails {
  PlanRequest request;
  Soc soc{};  ///< With the request's cores and UB size. `ub_scratch` is what buffers may take.
  int64_t length = 0;
  int64_t align = 0;         ///< Elements in a block.
  int64_t blocks = 0;        ///< ceil(length / align).
  int64_t tile_blocks = 0;   ///< Blocks in a full tile.
  int64_t former_cores = 0;  ///< The first cores, if they hold more blocks than the others.
  std::vector<CoreShare> cores;
  std::vector<PlanWarning> warnings;
  /// For `classic`: tilingKey, then the 14 fields.
  std::vector<std::pair<std::string, int64_t>> fields;
  /// Bytes of UB, in the order of InitBuffer. A fixed `tile_blocks` may take them past its
  /// end. Empty if they are too many or too large to list.
  std::vector<PlannedBuffer> buffers;

  /// Inter-core even.
  [[nodiscard]] bool even_between_cores() const { return former_cores == 0; }
  /// Intra-core even, on every core.
  [[nodiscard]] bool even_within_cores() const;

  /// What the kernel copies for a tile. It differs from the tile only under `classic`, which moves
  /// a short last tile back over the one before, at full length.
  [[nodiscard]] Extent copied(const CoreShare& core, int64_t index) const;
};

/// Throws BadInput, with the reason, if there is no such plan.
PlanDetails make_plan(const PlanRequest& request);

// What plans of every kind have in common.

/// The request's chip, with its cores and UB size. Throws BadInput for any figure out of range.
Soc checked_soc(const PlanRequest& request);
Chip chip_for(const Soc& soc);
/// The queues' buffers and the temporaries, of `bytes` each.
std::vector<PlannedBuffer> buffers_of(const PlanRequest& request, int64_t bytes);
std::vector<PlanWarning> warnings_of_buffers(const PlanRequest& request, const Soc& soc);

}  // namespace tilewright
