// Splits a tensor between AI cores and into tiles. Part of Tilewright, under the Apache
// License 2.0.
//
// This file stands alone, so copy it into an operator's op_kernel folder. It is C++11, with no
// heap, exceptions, standard library or floating point. Lengths and offsets are in elements.
//
// In the tiling function:
//
//   const tilewright::PlanResult result =
//       tilewright::Planner(tilewright::chip_of(platform)).inputs(2, 4).outputs(1, 4).balanced(n);
//   if (result.error != nullptr) return ge::GRAPH_FAILED;
//   *context->GetTilingData<tilewright::Plan>() = result.plan;
//   context->SetBlockDim(result.plan.cores);
//
// In the kernel, with buffers of plan.tile_length elements:
//
//   for (const tilewright::Tile tile : tilewright::tiles_of(plan, AscendC::GetBlockIdx())) {
//     // Copy in, compute and copy out tile.length elements at tile.offset.
//   }
#ifndef TILEWRIGHT_PLANNER_H_
#define TILEWRIGHT_PLANNER_H_

#include <cstdint>

// The device compiler takes a function without __aicore__ for the host's.
#if defined(__aicore__) || defined(__CCE_AICORE__) || defined(__NPU_ARCH__)
#define TILEWRIGHT_DEVICE __aicore__ inline
#else
#define TILEWRIGHT_DEVICE inline
#endif

namespace tilewright {

/// A tiling. It is plain data, so it can be an operator's tiling data or a member of it.
///
/// The first `former_cores` cores get `former_length` elements each, and the others `tail_length`.
/// The last share stops at `length`.
struct Plan {
  uint64_t length;
  uint64_t tile_length;  ///< What each buffer must hold. A core's last tile may be shorter.
  uint64_t former_length;
  uint64_t tail_length;
  uint32_t former_cores;
  uint32_t cores;  ///< The block dim.
};

/// A plan's fields, for use between BEGIN_TILING_DATA_DEF and END_TILING_DATA_DEF.
#define TILEWRIGHT_PLAN_FIELDS                    \
  TILING_DATA_FIELD_DEF(uint64_t, length);        \
  TILING_DATA_FIELD_DEF(uint64_t, tile_length);   \
  TILING_DATA_FIELD_DEF(uint64_t, former_length); \
  TILING_DATA_FIELD_DEF(uint64_t, tail_length);   \
  TILING_DATA_FIELD_DEF(uint32_t, former_cores);  \
  TILING_DATA_FIELD_DEF(uint32_t, cores)

/// Stores a plan in tiling data that has TILEWRIGHT_PLAN_FIELDS.
template <class TilingData>
void set_plan(TilingData& data, const Plan& plan) {
  data.set_length(plan.length);
  data.set_tile_length(plan.tile_length);
  data.set_former_length(plan.former_length);
  data.set_tail_length(plan.tail_length);
  data.set_former_cores(plan.former_cores);
  data.set_cores(plan.cores);
}

// The kernel's side. It needs no division.

struct Tile {
  uint64_t offset;  ///< From the start of the tensor.
  uint64_t length;
};

/// One core's share, cut into tiles: a range for a `for` loop.
class Tiles {
 public:
  TILEWRIGHT_DEVICE Tiles(uint64_t offset, uint64_t length, uint64_t tile_length)
      : offset_(offset), length_(length), tile_length_(tile_length) {}

  /// The whole share.
  TILEWRIGHT_DEVICE uint64_t offset() const { return offset_; }
  TILEWRIGHT_DEVICE uint64_t length() const { return length_; }

  // An iterator is what is left of the share.
  TILEWRIGHT_DEVICE Tiles begin() const { return *this; }
  TILEWRIGHT_DEVICE Tiles end() const { return {offset_ + length_, 0, tile_length_}; }
  TILEWRIGHT_DEVICE bool operator!=(const Tiles& other) const { return offset_ != other.offset_; }
  TILEWRIGHT_DEVICE Tile operator*() const { return {offset_, next_length()}; }
  TILEWRIGHT_DEVICE Tiles& operator++() {
    const uint64_t done = next_length();
    offset_ += done;
    length_ -= done;
    return *this;
  }

 private:
  TILEWRIGHT_DEVICE uint64_t next_length() const {
    return length_ < tile_length_ ? length_ : tile_length_;
  }

  uint64_t offset_;
  uint64_t length_;
  uint64_t tile_length_;
};

/// The tiles of core `core`, from a Plan or from tiling data that has TILEWRIGHT_PLAN_FIELDS.
/// A core that the plan does not use has none.
template <class AnyPlan>
TILEWRIGHT_DEVICE Tiles tiles_of(const AnyPlan& plan, int64_t core) {
  const auto index = static_cast<uint64_t>(core);
  if (index >= plan.cores) return {plan.length, 0, plan.tile_length};
  const bool is_former = index < plan.former_cores;
  const uint64_t formers = is_former ? index : plan.former_cores;
  const uint64_t offset = formers * plan.former_length + (index - formers) * plan.tail_length;
  const uint64_t share = is_former ? plan.former_length : plan.tail_length;
  const uint64_t left = plan.length - offset;
  return {offset, share < left ? share : left, plan.tile_length};
}

// The host's side.

namespace planner_detail {

constexpr uint64_t kBlock = 32;  // Bytes.
constexpr uint64_t kMostCores = 65535;
/// Half the range, so that rounding a length up cannot wrap.
constexpr uint64_t kLongest = ~uint64_t{0} >> 1;

// The cost model: Tilewright's time model, reduced to what an elementwise kernel's choices change.
constexpr uint64_t kFreeCores = 4;     // They cost no more to launch than one.
constexpr uint64_t kFewestCores = 40;  // Of a calibrated chip. A platform may offer fewer.
constexpr uint64_t kLaunchPsPerCore = 75000;
constexpr uint64_t kLoadLatencyPs = 155000;
constexpr uint64_t kLoadPsPerByte = 12;
constexpr uint64_t kStorePsPerByte = 8;
constexpr uint64_t kSharedPsPerByte = 7;  // Of L2 with every core busy, less what latency hides.
constexpr uint64_t kCyclePs = 555;
constexpr uint64_t kCallElements = 1024;  // Starting a vector call costs about as much as these.
// Unless it is told, the planner expects a call for each input and a few for each temporary.
constexpr uint64_t kComputePsPerLoadedByte = 3;
constexpr uint64_t kComputePsPerTempByte = 10;
constexpr uint64_t kMostHalfTiles = 11;           // By then, a tile is as long as UB allows.
constexpr uint64_t kSlowest = uint64_t{1} << 30;  // Caps lengths and paces, so that products fit.

constexpr uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
constexpr uint64_t most(uint64_t a, uint64_t b) { return a < b ? b : a; }
constexpr uint64_t ceil_div(uint64_t a, uint64_t b) { return a / b + (a % b == 0 ? 0 : 1); }
constexpr uint64_t round_up(uint64_t a, uint64_t step) { return ceil_div(a, step) * step; }
constexpr uint64_t minus(uint64_t a, uint64_t b) { return a < b ? 0 : a - b; }
constexpr uint64_t plus(uint64_t a, uint64_t b) { return a + least(b, kLongest - a); }

/// Names the toolkit's CoreMemType::UB without its header.
struct UbMemory {
  template <class CoreMemType>
  operator CoreMemType() const {  // NOLINT(google-explicit-constructor)
    return CoreMemType::UB;
  }
};

}  // namespace planner_detail

/// What the planner needs to know of a chip.
struct Chip {
  uint32_t cores;
  uint64_t ub_bytes;  ///< What the kernel's buffers may take.
  bool calibrated;    ///< Whether the cost model holds: the 910B and 910_93 families.
};

/// The chip of a platform_ascendc::PlatformAscendC. Its UB stops below the fixed scratch area,
/// which calls such as Select overwrite whoever owns it.
template <class PlatformAscendC>
Chip chip_of(const PlatformAscendC& platform) {
  using Version = decltype(platform.GetSocVersion());
  uint64_t ub_bytes = 0;
  platform.GetCoreMemSize(planner_detail::UbMemory(), ub_bytes);
  const bool is_910b = platform.GetSocVersion() == Version::ASCEND910B;
  // The area is UB's top 8 KiB. A 910B reports 256 bytes less than it has, and a 310B all 8 KiB.
  uint64_t scratch = is_910b ? 8192 - 256 : 8192;
  if (platform.GetSocVersion() == Version::ASCEND310B) scratch = 0;
  return {platform.GetCoreNumAiv(), planner_detail::minus(ub_bytes, scratch), is_910b};
}

struct PlanResult {
  Plan plan;
  const char* error;  ///< Why there is no plan, or null.
};

namespace planner_detail {

/// Quotient and remainder: the first cores get one granule more than the others.
inline PlanResult split(uint64_t length, uint64_t granule, uint64_t cores, uint64_t tile) {
  if (cores > kMostCores) return {Plan(), "a launch takes at most 65535 cores"};
  cores = most(cores, 1);  // Even for an empty tensor, since a launch on none is rejected.
  const uint64_t granules = ceil_div(length, granule);
  const uint64_t tail_length = granules / cores * granule;
  const uint64_t formers = granules % cores;
  const Plan plan = {length,
                     tile,
                     formers != 0 ? tail_length + granule : 0,
                     tail_length,
                     static_cast<uint32_t>(formers),
                     static_cast<uint32_t>(cores)};
  return {plan, nullptr};
}

}  // namespace planner_detail

/// Declare the kernel's buffers, then ask for a plan. Each buffer holds one tile.
class Planner {
 public:
  explicit Planner(const Chip& chip) : chip_(chip) {}

  /// `count` queues from GM, of `buffers` buffers each.
  Planner& inputs(uint32_t count, uint64_t element_bytes, uint32_t buffers = 2) {
    input_queues_ += count;
    loaded_bytes_ += count * element_bytes;
    return queues(count, element_bytes, buffers);
  }
  /// `count` queues to GM, of `buffers` buffers each.
  Planner& outputs(uint32_t count, uint64_t element_bytes, uint32_t buffers = 2) {
    stored_bytes_ += count * element_bytes;
    return queues(count, element_bytes, buffers);
  }
  /// `count` temporaries.
  Planner& temps(uint32_t count, uint64_t element_bytes) {
    temp_bytes_ += count * element_bytes;
    return add(count, element_bytes);
  }
  /// One buffer whose size does not follow the tile's.
  Planner& reserve(uint64_t bytes) {
    using namespace planner_detail;
    reserved_ = plus(reserved_, round_up(least(bytes, kLongest), planner_detail::kBlock));
    return *this;
  }

  /// Makes a block this many elements, in place of 32 bytes of the narrowest type.
  Planner& align(uint32_t elements) {
    align_ = elements;
    return require(elements != 0, "a block must hold at least one element");
  }
  /// Fixes the tile at this many blocks, whatever UB holds.
  Planner& tile_blocks(uint64_t blocks) {
    tile_blocks_ = blocks;
    return require(blocks != 0, "a tile must hold at least one block");
  }
  /// Makes `balanced` leave cores idle sooner than give one fewer blocks than this.
  Planner& min_share_blocks(uint64_t blocks) {
    min_share_blocks_ = planner_detail::most(blocks, 1);
    return *this;
  }

  /// Tells `automatic` the vector unit's cycles for each 64 elements. It expects a few basic calls.
  Planner& vector_cycles(uint32_t cycles) {
    vector_cycles_ = cycles;
    return *this;
  }

  /// The longest tile that fits, or 0 if none does.
  uint64_t tile_length() const { return error_ == nullptr ? longest_tile(block_length()) : 0; }

  /// Shares that differ by at most one block, in the longest tiles that fit.
  PlanResult balanced(uint64_t length) const {
    using namespace planner_detail;
    const uint64_t block = block_length();
    const uint64_t tile = longest_tile(block);
    if (const char* error = refusal(length, tile)) return {Plan(), error};
    const uint64_t blocks = ceil_div(length, block);
    return split(length, block, least(chip_.cores, blocks / min_share_blocks_), tile);
  }

  /// The cores, the tile length and the granule of the split that should take the least time.
  /// On a chip that is not calibrated, those of the vendor's own operators.
  PlanResult automatic(uint64_t length) const {
    using namespace planner_detail;
    const uint64_t block = block_length();
    const uint64_t tile = longest_tile(block);
    if (const char* error = refusal(length, tile)) return {Plan(), error};
    return chip_.calibrated ? by_cost(length, block, tile) : by_vendor_rule(length, block, tile);
  }

 private:
  Planner& require(bool holds, const char* error) {
    if (!holds && error_ == nullptr) error_ = error;
    return *this;
  }

  Planner& queues(uint32_t count, uint64_t element_bytes, uint32_t buffers) {
    require(count == 0 || buffers != 0, "a queue needs at least one buffer");
    if (count != 0 && buffers == 1) double_buffered_ = false;
    return add(uint64_t{count} * buffers, element_bytes);
  }

  Planner& add(uint64_t buffers, uint64_t element_bytes) {
    using namespace planner_detail;
    if (buffers == 0) return *this;
    require(element_bytes != 0 && planner_detail::kBlock % element_bytes == 0,
            "an element must be 1, 2, 4, 8, 16 or 32 bytes");
    require(buffers < (uint64_t{1} << 32) - buffers_, "there are too many buffers");
    if (error_ != nullptr) return *this;
    buffers_ += buffers;
    bytes_per_element_ += buffers * element_bytes;
    narrowest_ = least(narrowest_, element_bytes);
    return *this;
  }

  uint64_t block_length() const {
    return align_ != 0 ? align_ : planner_detail::kBlock / narrowest_;
  }

  /// 0 if not even one block fits.
  uint64_t longest_tile(uint64_t block) const {
    using namespace planner_detail;
    if (tile_blocks_ != 0) return tile_blocks_ <= kLongest / block ? tile_blocks_ * block : 0;
    if (buffers_ == 0) return 0;
    uint64_t room = minus(least(chip_.ub_bytes, kLongest), reserved_);
    // InitBuffer rounds each buffer up to 32 bytes.
    if (block * narrowest_ % planner_detail::kBlock != 0) room = minus(room, buffers_ * 31);
    return room / bytes_per_element_ / block * block;
  }

  const char* refusal(uint64_t length, uint64_t tile) const {
    if (error_ != nullptr) return error_;
    if (chip_.cores == 0) return "the chip has no cores";
    if (length > planner_detail::kLongest) return "the length is negative, or 2^63 or more";
    if (buffers_ == 0 && (align_ == 0 || tile_blocks_ == 0)) return "no buffer was declared";
    if (tile != 0) return nullptr;
    return tile_blocks_ != 0 ? "a tile would hold 2^63 elements or more"
                             : "the buffers do not fit in UB, even at one block each";
  }

  /// Picoseconds that one element takes on each pipe.
  struct Pace {
    uint64_t load;
    uint64_t compute;
    uint64_t store;
  };

  Pace pace() const {
    using namespace planner_detail;
    const uint64_t load = least(kLoadPsPerByte * loaded_bytes_, kSlowest);
    const uint64_t store = least(kStorePsPerByte * stored_bytes_, kSlowest);
    const uint64_t expected =
        kComputePsPerLoadedByte * loaded_bytes_ + kComputePsPerTempByte * temp_bytes_;
    const uint64_t compute =
        least(vector_cycles_ != 0 ? vector_cycles_ * kCyclePs / 64 : expected, kSlowest);
    // With one buffer, a load waits for the arithmetic, as if they had one pipe.
    return double_buffered_ ? Pace{load, compute, store} : Pace{load + compute, 0, store};
  }

  /// c cores take c * kLaunchPsPerCore + work / c, which is least where c * c is their quotient.
  uint64_t fastest_cores(uint64_t length, const Pace& pace) const {
    using namespace planner_detail;
    const uint64_t leading = most(most(pace.load, pace.compute), pace.store);
    // A share of few tiles hides about half of the other pipes' work.
    const uint64_t each = (leading + pace.load + pace.compute + pace.store) / 2;
    const uint64_t square = least(length, kSlowest) * each / kLaunchPsPerCore;
    const uint64_t all = chip_.cores;
    // From here on, the launch is too small a part of the time to be worth a choice.
    if (square / 8 >= least(all * all, 64 * 64)) return all;

    uint64_t cores = 0;
    for (uint64_t bit = 128; bit != 0; bit /= 2) {
      cores += (cores + bit) * (cores + bit - 1) <= square ? bit : 0;
    }
    // A kernel with little to do but copy fills the shared bandwidth before it runs out of cores.
    const uint64_t shared = kSharedPsPerByte * (loaded_bytes_ + stored_bytes_);
    const uint64_t useful = shared > leading ? most(all, kFewestCores) * leading / shared : all;
    return least(most(least(cores, useful), kFreeCores), all);
  }

  /// Only the last tile's arithmetic and store come after the last load, so that tile is half as
  /// long as the others. Each further tile shortens it, but waits once more for each input.
  uint64_t fastest_half_tiles(uint64_t share, const Pace& pace) const {
    using namespace planner_detail;
    // Arithmetic that far outlasts the loads cannot hide behind them, and nor can its calls.
    const uint64_t after_loads =
        least(share, kSlowest) * (least(pace.compute, 2 * pace.load) + pace.store);
    const uint64_t wait = kLoadLatencyPs * least(most(input_queues_, 1), kSlowest) +
                          kCallElements * minus(pace.compute, pace.load);
    uint64_t halves = 1;
    while (halves < kMostHalfTiles && after_loads * 2 > wait * halves * (halves + 2)) halves += 2;
    return halves;
  }

  PlanResult by_cost(uint64_t length, uint64_t block, uint64_t tile) const {
    using namespace planner_detail;
    // Copies run fastest from multiples of 512 bytes, but a tiny tensor gains more from more cores.
    uint64_t granule = block;
    while (granule * narrowest_ <= 256 && granule * kFreeCores < length) granule *= 2;
    const Pace each = pace();
    const uint64_t cores = least(fastest_cores(length, each), ceil_div(length, granule));
    PlanResult result = split(length, granule, cores, tile);
    if (result.error != nullptr || tile_blocks_ != 0 || tile < granule || length == 0) {
      return result;
    }

    const uint64_t share = most(result.plan.former_length, result.plan.tail_length);
    const uint64_t longest = tile / granule;
    const uint64_t granules = share / granule;
    const uint64_t halves =
        most(fastest_half_tiles(share, each), 2 * ceil_div(granules, longest) - 1);
    result.plan.tile_length = least(ceil_div(2 * granules, most(halves, 2)), longest) * granule;
    return result;
  }

  /// One core for each 4 KiB of an input, shares of 512 elements, and tiles of 256 bytes.
  PlanResult by_vendor_rule(uint64_t length, uint64_t block, uint64_t tile) const {
    using namespace planner_detail;
    const uint64_t step = round_up(256 / narrowest_, block);
    if (tile_blocks_ == 0 && tile >= step) tile -= tile % step;
    if (length == 0) return split(length, block, 1, tile);
    const uint64_t wanted = least(chip_.cores, ceil_div(length, 4096 / narrowest_));
    const uint64_t share = round_up(ceil_div(length, wanted), round_up(512, block));
    return split(length, share, ceil_div(length, share), tile);
  }

  Chip chip_;
  const char* error_ = nullptr;
  uint64_t buffers_ = 0;
  uint64_t bytes_per_element_ = 0;  // Over all buffers.
  uint64_t loaded_bytes_ = 0;       // These three count an element once for each tensor.
  uint64_t stored_bytes_ = 0;
  uint64_t temp_bytes_ = 0;
  uint64_t input_queues_ = 0;
  bool double_buffered_ = true;
  uint64_t narrowest_ = planner_detail::kBlock;
  uint64_t reserved_ = 0;
  uint64_t align_ = 0;
  uint64_t tile_blocks_ = 0;
  uint64_t min_share_blocks_ = 1;
  uint64_t vector_cycles_ = 0;
};

}  // namespace tilewright

#endif  // TILEWRIGHT_PLANNER_H_
