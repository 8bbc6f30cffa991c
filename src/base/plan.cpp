// Checks a request, calls the planner, and spells its answer out core by core.
#include "base/plan.h"

#include <fmt/core.h>
#include <tilewright/classic.h>
#include <tilewright/planner.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"

namespace tilewright {
namespace {

constexpr std::array<std::string_view, 3> kPolicyNames{"balanced", "classic", "auto"};
constexpr int64_t kMostPipeBuffers = 64;

int64_t ceil_div(int64_t a, int64_t b) { return a / b + (a % b == 0 ? 0 : 1); }

void require_between(std::string_view what, std::optional<int64_t> value, int64_t least,
                     int64_t most) {
  if (!value || (*value >= least && *value <= most)) return;
  const bool small = *value < least;
  throw BadInput(fmt::format("{} must be at {} {}, not {}", what, small ? "least" : "most",
                             small ? least : most, *value));
}

void validate(const PlanRequest& request) {
  constexpr int64_t kMostCount = 1 << 20;
  require_between("the number of cores", request.cores, 1, INT32_MAX);
  require_between("the size of UB", request.ub_bytes, 1, INT32_MAX);
  require_between("the number of blocks in a tile", request.tile_blocks, 1, INT64_MAX);
  require_between("the number of elements in a block", request.align, 1, INT32_MAX);
  require_between("the number of inputs", request.inputs, 0, kMostCount);
  require_between("the number of outputs", request.outputs, 0, kMostCount);
  require_between("the number of temporaries", request.temps, 0, kMostCount);
  require_between("the number of buffers in a queue", request.buffers, 1, kMostCount);
  if (request.inputs + request.outputs == 0) throw BadInput("a plan needs an input or an output");
  if (bits_of(request.dtype) < 8) {
    throw BadInput(fmt::format(
        "cannot plan {}, whose elements are smaller than a byte; plan its bytes as uint8",
        name_of(request.dtype)));
  }
}

int64_t buffer_count(const PlanRequest& request) {
  return (request.inputs + request.outputs) * request.buffers + request.temps;
}

Planner planner_for(const PlanDetails& plan) {
  const PlanRequest& request = plan.request;
  const auto u32 = [](int64_t value) { return static_cast<uint32_t>(value); };
  const int bytes = size_of(request.dtype);
  Planner planner(
      {u32(plan.soc.cores), static_cast<uint64_t>(plan.soc.ub_scratch), plan.soc.calibrated()});
  planner.inputs(u32(request.inputs), bytes, u32(request.buffers))
      .outputs(u32(request.outputs), bytes, u32(request.buffers))
      .temps(u32(request.temps), bytes);
  if (request.align) planner.align(u32(*request.align));
  if (request.tile_blocks) planner.tile_blocks(*request.tile_blocks);
  return planner;
}

/// The blocks in the longest tile that the request allows.
int64_t longest_tile_blocks(const PlanDetails& plan) {
  if (plan.request.tile_blocks) return *plan.request.tile_blocks;
  const auto tile_length = static_cast<int64_t>(planner_for(plan).tile_length());
  if (tile_length > 0) return tile_length / plan.align;
  throw BadInput(fmt::format(
      "{} of at least {} bytes cannot fit in the {} bytes of UB that {} has for buffers",
      count_of(buffer_count(plan.request), "buffer"),
      ceil_div(plan.align * size_of(plan.request.dtype), kBlockBytes) * kBlockBytes,
      plan.soc.ub_scratch, plan.soc.name));
}

void fill_from_planner(PlanDetails& plan) {
  const Planner planner = planner_for(plan);
  const PlanResult result = plan.request.policy == Policy::Auto ? planner.automatic(plan.length)
                                                                : planner.balanced(plan.length);
  if (result.error != nullptr) throw BadInput(result.error);
  const auto tile = static_cast<int64_t>(result.plan.tile_length);
  plan.tile_blocks = tile / plan.align;
  for (uint32_t core = 0; core < result.plan.cores; ++core) {
    const Tiles share = tiles_of(result.plan, core);
    const auto length = static_cast<int64_t>(share.length());
    const int64_t tiles = ceil_div(length, tile);
    plan.cores.push_back({static_cast<int64_t>(share.offset()), length, tiles,
                          std::min(length, tile), tiles == 0 ? 0 : length - (tiles - 1) * tile});
  }
}

void warn_of(const ClassicHazards& hazards, PlanDetails& plan) {
  if (hazards.long_tile) {
    const auto is_long = [](const CoreShare& core) { return core.tile_length > core.length; };
    const auto last = std::find_if(plan.cores.rbegin(), plan.cores.rend(), is_long);
    plan.warnings.push_back(
        {Hazard::LongTile,
         fmt::format("a share of {} gets a tile of {}, one block longer, which reaches {}",
                     count_of(last->length, "element"), last->tile_length,
                     last->tile(0).end() > plan.length ? "past the tensor"
                                                       : "into the next core's share")});
  }
  if (hazards.empty_cores) {
    plan.warnings.push_back(
        {Hazard::EmptyCores,
         fmt::format("there are more cores than blocks, which leaves {} with one tile of length 0",
                     count_of(plan.soc.cores - plan.blocks, "core"))});
  }
  if (hazards.partial_block) {
    plan.warnings.push_back(
        {Hazard::PartialBlock,
         fmt::format("the last block reaches {} past the tensor",
                     count_of(plan.blocks * plan.align - plan.length, "element"))});
  }
  if (hazards.odd_tile) {
    plan.warnings.push_back(
        {Hazard::OddTile,
         fmt::format("a tile of {} is odd, so half a tile is not a whole number of blocks",
                     count_of(plan.tile_blocks, "block"))});
  }
}

std::vector<std::pair<std::string, int64_t>> named_fields(const ClassicResult& result) {
  const ClassicFields& f = result.fields;
  return {{"tilingKey", result.tiling_key},
          {"blockLength", f.blockLength},
          {"tileNum", f.tileNum},
          {"tileLength", f.tileLength},
          {"lasttileLength", f.lasttileLength},
          {"formerNum", f.formerNum},
          {"formerLength", f.formerLength},
          {"formertileNum", f.formertileNum},
          {"formertileLength", f.formertileLength},
          {"formerlasttileLength", f.formerlasttileLength},
          {"tailNum", f.tailNum},
          {"tailLength", f.tailLength},
          {"tailtileNum", f.tailtileNum},
          {"tailtileLength", f.tailtileLength},
          {"taillasttileLength", f.taillasttileLength}};
}

void fill_from_classic(PlanDetails& plan) {
  // Left to choose, the sample takes an even number, since its kernel halves each tile.
  if (!plan.request.tile_blocks && plan.tile_blocks > 1) plan.tile_blocks -= plan.tile_blocks % 2;
  const ClassicResult result =
      classic(plan.length, static_cast<uint32_t>(plan.align), plan.soc.cores, plan.tile_blocks);
  if (result.error != nullptr) throw BadInput(result.error);
  const ClassicFields& f = result.fields;
  const CoreShare former{0, f.formerLength, f.formertileNum, f.formertileLength,
                         f.formerlasttileLength};
  const CoreShare rest =
      result.tiling_key == 1
          ? CoreShare{0, f.blockLength, f.tileNum, f.tileLength, f.lasttileLength}
          : CoreShare{0, f.tailLength, f.tailtileNum, f.tailtileLength, f.taillasttileLength};
  int64_t offset = 0;
  for (int64_t core = 0; core < plan.soc.cores; ++core) {
    plan.cores.push_back(core < f.formerNum ? former : rest);
    plan.cores.back().offset = offset;
    offset += plan.cores.back().length;
  }
  plan.fields = named_fields(result);
  warn_of(result.hazards, plan);
}

int64_t count_former_cores(const PlanDetails& plan) {
  const auto blocks_of = [&](const CoreShare& core) { return ceil_div(core.length, plan.align); };
  const int64_t fullest = std::ranges::count(plan.cores, blocks_of(plan.cores.front()), blocks_of);
  return fullest == std::ssize(plan.cores) ? 0 : fullest;
}

void lay_out_buffers(PlanDetails& plan) {
  const PlanRequest& request = plan.request;
  // A tile that was asked for is not checked against UB, so it may be of any size.
  constexpr int64_t kMostListed = 1 << 16;
  if (buffer_count(request) > kMostListed || plan.tile_blocks > (int64_t{1} << 40) / plan.align)
    return;
  const int64_t bytes =
      ceil_div(plan.tile_blocks * plan.align * size_of(request.dtype), kBlockBytes) * kBlockBytes;
  const auto add = [&](std::string_view kind, int64_t count, int64_t slots) {
    for (int64_t index = 0; index < count; ++index) {
      for (int slot = 0; slot < slots; ++slot) {
        plan.buffers.push_back(
            {fmt::format("{} {}", kind, index), slot, std::ssize(plan.buffers) * bytes, bytes});
      }
    }
  };
  add("input", request.inputs, request.buffers);
  add("output", request.outputs, request.buffers);
  add("temp", request.temps, 1);
}

void warn_of_buffer_limits(PlanDetails& plan) {
  const PlanRequest& request = plan.request;
  const int64_t on_one_side = std::max(request.inputs, request.outputs) * request.buffers;
  if (buffer_count(request) > kMostPipeBuffers) {
    plan.warnings.push_back(
        {Hazard::ManyBuffers,
         fmt::format("a TPipe holds {} buffers, not {}", kMostPipeBuffers, buffer_count(request))});
  } else if (on_one_side > plan.soc.event_ids) {
    plan.warnings.push_back(
        {Hazard::ManyBuffers,
         fmt::format("{} has events for {} {} buffers, not {}: use fewer buffers, or let tensors "
                     "share a queue",
                     plan.soc.name, plan.soc.event_ids,
                     request.inputs >= request.outputs ? "input" : "output", on_one_side)});
  }
}

}  // namespace

std::string_view name_of(Policy policy) { return kPolicyNames.at(static_cast<size_t>(policy)); }

Policy parse_policy(std::string_view name) {
  const auto* found = std::ranges::find(kPolicyNames, lower_case(name));
  if (found != kPolicyNames.end()) return static_cast<Policy>(found - kPolicyNames.begin());
  const std::vector<std::string> known(kPolicyNames.begin(), kPolicyNames.end());
  throw BadInput(unknown_name("policy", name, known));
}

bool PlanDetails::even_within_cores() const { return std::ranges::all_of(cores, &CoreShare::even); }

Extent PlanDetails::copied(const CoreShare& core, int64_t index) const {
  const Extent tile = core.tile(index);
  if (request.policy != Policy::Classic) return tile;
  return {tile.end() - core.tile_length, core.tile_length};
}

PlanDetails make_plan(const PlanRequest& request) {
  validate(request);
  PlanDetails plan{.request = request};
  plan.soc = Platform{request.soc, static_cast<int>(request.cores.value_or(0)),
                      request.ub_bytes.value_or(0)}
                 .resolve();
  plan.length = element_count(request.shape);
  plan.align = request.align.value_or(kBlockBytes / size_of(request.dtype));
  plan.blocks = ceil_div(plan.length, plan.align);
  plan.tile_blocks = longest_tile_blocks(plan);
  if (request.policy == Policy::Classic) {
    fill_from_classic(plan);
  } else {
    fill_from_planner(plan);
  }
  plan.former_cores = count_former_cores(plan);
  lay_out_buffers(plan);
  warn_of_buffer_limits(plan);
  return plan;
}

}  // namespace tilewright
