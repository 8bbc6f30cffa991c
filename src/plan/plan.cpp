// Checks a request, calls the planner, and spells its answer out core by core.
#include "plan/plan.h"

#include <tilewright/classic.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "plan/refusal.h"

namespace tilewright {
namespace {

constexpr std::array<std::string_view, 3> kPolicyNames{"balanced", "classic", "auto"};
constexpr int64_t kMostPipeBuffers = 64;

int64_t ceil_div(int64_t a, int64_t b) { return a / b + (a % b == 0 ? 0 : 1); }

void require_between(const Prose& what, std::optional<int64_t> value, int64_t least, int64_t most) {
  if (!value || (*value >= least && *value <= most)) return;
  throw BadInput(
      *value < least
          ? tr("{} must be at least {}, not {}", "{}至少为 {}，不能是 {}", what, least, *value)
          : tr("{} must be at most {}, not {}", "{}至多为 {}，不能是 {}", what, most, *value));
}

void validate(const PlanRequest& request) {
  constexpr int64_t kMostCount = 1 << 20;
  require_between(tr("the number of cores", "核数"), request.cores, 1, INT32_MAX);
  require_between(tr("the size of UB", "UB 的大小"), request.ub_bytes, 1, INT32_MAX);
  require_between(tr("the number of blocks in a tile", "一个切块的数据块数"), request.tile_blocks,
                  1, INT64_MAX);
  require_between(tr("the number of elements in a block", "一个数据块的元素数"), request.align, 1,
                  INT32_MAX);
  require_between(tr("the number of inputs", "输入个数"), request.inputs, 0, kMostCount);
  require_between(tr("the number of outputs", "输出个数"), request.outputs, 0, kMostCount);
  require_between(tr("the number of temporaries", "临时缓冲区的个数"), request.temps, 0,
                  kMostCount);
  require_between(tr("the number of buffers in a queue", "一个队列的缓冲区个数"), request.buffers,
                  1, kMostCount);
  if (request.inputs + request.outputs == 0)
    throw BadInput(tr("a plan needs an input or an output", "方案至少需要一个输入或输出"));
  if (bits_of(request.dtype) < 8) {
    throw BadInput(
        tr("cannot plan {}, whose elements are smaller than a byte; plan its bytes as uint8",
           "无法为 {} 给出方案：其元素不足一个字节；请把它的字节当作 uint8 来切分",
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
  Planner planner(chip_for(plan.soc));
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
  throw BadInput(
      tr("{} of at least {} bytes cannot fit in the {} bytes of UB that {} has for buffers",
         "{3} 的 UB 只有 {2} 字节可用作缓冲区，放不下 {0}（每个至少 {1} 字节）",
         count_of(buffer_count(plan.request), "buffer", "个缓冲区"),
         ceil_div(plan.align * size_of(plan.request.dtype), kBlockBytes) * kBlockBytes,
         plan.soc.ub_scratch, plan.soc.name));
}

void fill_from_planner(PlanDetails& plan) {
  const Planner planner = planner_for(plan);
  const PlanResult result = plan.request.policy == Policy::Auto ? planner.automatic(plan.length)
                                                                : planner.balanced(plan.length);
  if (result.error != nullptr) throw BadInput(planner_refusal(result.error));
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
        {Hazard::LongTile, tr("a share of {} gets a tile of {}, one block longer, which reaches {}",
                              "分得 {}的核，其切块长 {}，多出一个数据块，会{}",
                              count_of(last->length, "element", "个元素"), last->tile_length,
                              last->tile(0).end() > plan.length
                                  ? tr("past the tensor", "越过张量末尾")
                                  : tr("into the next core's share", "伸入下一个核的范围"))});
  }
  if (hazards.empty_cores) {
    plan.warnings.push_back(
        {Hazard::EmptyCores,
         tr("there are more cores than blocks, which leaves {} with one tile of length 0",
            "核数多于数据块数，{}得到长度为 0 的切块",
            count_of(plan.soc.cores - plan.blocks, "core", "个核"))});
  }
  if (hazards.partial_block) {
    plan.warnings.push_back(
        {Hazard::PartialBlock,
         tr("the last block reaches {} past the tensor", "最后一个数据块超出张量 {}",
            count_of(plan.blocks * plan.align - plan.length, "element", "个元素"))});
  }
  if (hazards.odd_tile) {
    plan.warnings.push_back(
        {Hazard::OddTile, tr("a tile of {} is odd, so half a tile is not a whole number of blocks",
                             "整块含 {}，为奇数，因此半个切块不是整数个数据块",
                             count_of(plan.tile_blocks, "block", "个数据块"))});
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
  if (result.error != nullptr) throw BadInput(planner_refusal(result.error));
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
  plan.buffers = buffers_of(request, bytes);
}

}  // namespace

std::string_view name_of(Policy policy) { return kPolicyNames.at(static_cast<size_t>(policy)); }

Policy parse_policy(std::string_view name) {
  const auto* found = std::ranges::find(kPolicyNames, lower_case(name));
  if (found != kPolicyNames.end()) return static_cast<Policy>(found - kPolicyNames.begin());
  const std::vector<std::string> known(kPolicyNames.begin(), kPolicyNames.end());
  throw BadInput(unknown_name(tr("policy", "策略"), name, known));
}

bool PlanDetails::even_within_cores() const { return std::ranges::all_of(cores, &CoreShare::even); }

Extent PlanDetails::copied(const CoreShare& core, int64_t index) const {
  const Extent tile = core.tile(index);
  if (request.policy != Policy::Classic) return tile;
  return {tile.end() - core.tile_length, core.tile_length};
}

Soc checked_soc(const PlanRequest& request) {
  validate(request);
  return Platform{request.soc, static_cast<int>(request.cores.value_or(0)),
                  request.ub_bytes.value_or(0)}
      .resolve();
}

Chip chip_for(const Soc& soc) {
  return {static_cast<uint32_t>(soc.cores), static_cast<uint64_t>(soc.ub_scratch),
          soc.calibrated()};
}

std::vector<PlannedBuffer> buffers_of(const PlanRequest& request, int64_t bytes) {
  std::vector<PlannedBuffer> buffers;
  const auto add = [&](const Prose& kind, int64_t count, int64_t slots) {
    for (int64_t index = 0; index < count; ++index) {
      for (int slot = 0; slot < slots; ++slot) {
        buffers.push_back(
            {tr("{} {}", "{} {}", kind, index), slot, slots, std::ssize(buffers) * bytes, bytes});
      }
    }
  };
  add(tr("input", "输入"), request.inputs, request.buffers);
  add(tr("output", "输出"), request.outputs, request.buffers);
  add(tr("temp", "临时"), request.temps, 1);
  return buffers;
}

std::vector<PlanWarning> warnings_of_buffers(const PlanRequest& request, const Soc& soc) {
  std::vector<PlanWarning> warnings;
  const int64_t on_one_side = std::max(request.inputs, request.outputs) * request.buffers;
  if (buffer_count(request) > kMostPipeBuffers) {
    warnings.push_back({Hazard::ManyBuffers, tr("a TPipe holds {} buffers, not {}",
                                                "一个 TPipe 最多容纳 {} 个缓冲区，而这里有 {} 个",
                                                kMostPipeBuffers, buffer_count(request))});
  } else if (on_one_side > soc.event_ids) {
    warnings.push_back(
        {Hazard::ManyBuffers,
         tr("{} has events for {} {} buffers, not {}: use fewer buffers, or let tensors "
            "share a queue",
            "{} 的事件只够 {} 个{}缓冲区使用，而这里有 {} "
            "个：请减少缓冲区，或让多个张量共用一个队列",
            soc.name, soc.event_ids,
            request.inputs >= request.outputs ? tr("input", "输入") : tr("output", "输出"),
            on_one_side)});
  }
  return warnings;
}

PlanDetails make_plan(const PlanRequest& request) {
  PlanDetails plan{.request = request, .soc = checked_soc(request)};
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
  for (PlanWarning& warning : warnings_of_buffers(request, plan.soc))
    plan.warnings.push_back(std::move(warning));
  return plan;
}

}  // namespace tilewright
