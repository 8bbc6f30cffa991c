// The picture of a plan. Every figure in it is read from the plan.
#include <algorithm>

#include "base/error.h"
#include "report/picture/panel.h"
#include "report/picture/sources.h"
#include "report/picture/words.h"

namespace tilewright::picture {
namespace {

int64_t blocks_of(const CoreShare& core, const PlanDetails& plan) {
  return core.length / plan.align + (core.length % plan.align == 0 ? 0 : 1);
}

Work work_of(const PlanDetails& plan) {
  Work work{plan.request.shape, plan.request.dtype, plan.align};
  for (const CoreShare& share : plan.cores) {
    CoreWork core;
    if (!plan.even_between_cores()) {
      core.role = std::ssize(work.cores) < plan.former_cores ? Role::Former : Role::Tail;
    }
    if (share.tiles > 1) {
      core.runs.push_back({{share.offset, share.tile_length}, share.tiles - 1, share.tile_length});
    }
    if (share.tiles > 0) {
      const Extent last = plan.copied(share, share.tiles - 1);
      core.runs.push_back({{last.offset, last.length}});
    }
    work.cores.push_back(std::move(core));
  }
  return work;
}

/// Runs of cores with the same share.
std::vector<Slot> groups_of(const PlanDetails& plan) {
  std::vector<Slot> groups;
  for (int64_t core = 0; core < std::ssize(plan.cores); ++core) {
    if (core > 0 && plan.cores[core].length == plan.cores[core - 1].length) {
      ++groups.back().count;
    } else {
      groups.push_back({core, 1});
    }
  }
  return groups;
}

Verdict between_cores(const PlanDetails& plan, const Translator& say) {
  const int64_t cores = std::ssize(plan.cores);
  const int64_t formers = plan.former_cores;
  const int64_t blocks = blocks_of(plan.cores.front(), plan);
  const std::string most = plan.align == 1 ? say.elements(blocks) : say.blocks(blocks);
  if (plan.even_between_cores()) return {false, true, even_shares(cores, most, say)};
  const int64_t tails = cores - formers;
  return {false, false,
          say("{0} {2} {1}, {3} {5} {4}.", "{0}每核 {1}，{3}每核 {4} 个。",
              say.count(formers, "former core", "个大核"), most, formers == 1 ? "gets" : "get",
              say.count(tails, "tail core", "个小核"), grouped(blocks_of(plan.cores.back(), plan)),
              tails == 1 ? "gets" : "get")};
}

Verdict within_cores(const PlanDetails& plan, const Translator& say) {
  const CoreShare& first = plan.cores.front();
  if (!plan.even_within_cores()) {
    return {true, false,
            uneven_tiles(std::ranges::count(plan.cores, false, &CoreShare::even),
                         std::ssize(plan.cores), say.elements(first.tile_length), say)};
  }
  if (first.tiles == 0) return {true, true, say("There is nothing to copy.", "没有数据需要搬运。")};
  return {true, true, even_tiles(first.tiles, say.elements(first.tile_length), say)};
}

std::string blocks_working(const PlanDetails& plan, const Translator& say) {
  const std::string block =
      plan.request.align
          ? say("a block is {}, as given", "指定每个数据块为 {}", say.elements(plan.align))
          : say("a block is {} bytes / {} = {}", "每个数据块为 {} 字节 / {} = {}", kBlockBytes,
                size_of(plan.request.dtype), say.elements(plan.align));
  return say("ceil({} / {}) = {} ({})", "ceil({} / {}) = {}（{}）", grouped(plan.length),
             grouped(plan.align), grouped(plan.blocks), block);
}

std::string cores_working(const PlanDetails& plan, const Translator& say) {
  const int64_t cores = std::ssize(plan.cores);
  if (plan.request.policy == Policy::Auto) {
    return say("{} of {}, chosen by the cost model", "代价模型选用 {} 个，共有 {} 个", cores,
               plan.soc.cores);
  }
  std::string text =
      say("{} / {} = {}, remainder {}", "{} / {} = {} 余 {}", say.blocks(plan.blocks),
          say.cores(cores), grouped(blocks_of(plan.cores.back(), plan)), plan.former_cores);
  if (cores < plan.soc.cores) {
    text +=
        say(" (too few blocks for all {})", "（数据块太少，用不满 {}）", say.cores(plan.soc.cores));
  }
  return text;
}

std::string tile_working(const PlanDetails& plan, const Translator& say) {
  std::string tile = say.blocks(plan.tile_blocks);
  // classic takes any number of blocks, even one whose elements cannot be counted.
  if (plan.tile_blocks <= INT64_MAX / plan.align) {
    tile += " = " + say.elements(plan.tile_blocks * plan.align);
  }
  if (plan.request.tile_blocks) return say("{}, as given", "指定为 {}", tile);
  if (plan.request.policy == Policy::Auto) {
    return say("{}, chosen by the cost model", "{}，由代价模型选定", tile);
  }
  return say("{}, so that UB's {} hold {}", "{}，使 UB 的 {}能放下 {}", tile,
             say.bytes(plan.soc.ub_scratch),
             say.count(std::ssize(plan.buffers), "buffer", "个缓冲区"));
}

std::string share_working(const PlanDetails& plan, const CoreShare& core, const Translator& say) {
  std::string share = say.elements(core.length);
  if (core.tiles == 0) return share;
  if (core.tile_length > core.length) {
    return say("{}, rounded up to one tile of {}", "{}，向上取为一个长 {} 的切块", share,
               grouped(core.tile_length));
  }
  if (core.tiles == 1) return say("{}, in one tile", "{}，只有一个切块", share);
  if (core.even())
    return fmt::format("{} = {} × {}", share, grouped(core.tiles), grouped(core.tile_length));
  std::string text = fmt::format("{} = {} × {} + {}", share, grouped(core.tiles - 1),
                                 grouped(core.tile_length), grouped(core.last_tile_length));
  const int64_t back = core.tile(core.tiles - 1).offset - plan.copied(core, core.tiles - 1).offset;
  if (back > 0) {
    text += say("; the last copy moves back by {} to stay full",
                "；尾块前移 {} 个元素，仍按整块搬运", grouped(back));
  }
  return text;
}

std::vector<Row> working_of(const PlanDetails& plan, const Translator& say) {
  const Shape& shape = plan.request.shape;
  std::vector<Row> rows{
      {say("elements", "元素数"),
       (shape.size() > 1 ? shape_text(shape) + " = " : "") + grouped(plan.length)},
      {say("blocks", "数据块数"), blocks_working(plan, say)},
      {say("cores", "分核"), cores_working(plan, say)},
      {say("full tile", "整块"), tile_working(plan, say)}};
  for (const Slot& group : groups_of(plan)) {
    rows.push_back({lane_name({group}, say), share_working(plan, plan.cores[group.first], say)});
  }
  return rows;
}

/// What one of `classic`'s fields means. Empty for one that the plan's tiling key leaves at 0.
std::string field_note(std::string_view name, const PlanDetails& plan, const Translator& say) {
  const bool even = plan.even_between_cores();
  if (name == "tilingKey") return term_of({false, even}, say);
  const bool former = name.starts_with("former");
  if ((former || name.starts_with("tail")) == even) return "";
  const Prose core = even     ? tr("core", "每个核")
                     : former ? tr("former core", "大核")
                              : tr("tail core", "小核");
  if (name.ends_with("lasttileLength"))
    return say("elements in a {}'s last tile", "{}最后一个切块的元素数", core);
  if (name.ends_with("tileLength"))
    return say("elements in a {}'s full tile", "{}整块的元素数", core);
  if (name.ends_with("tileNum")) return say("tiles on a {}", "{}的切块数", core);
  if (name.ends_with("Length")) return say("elements on a {}", "{}分得的元素数", core);
  return say("{}s", "{}的个数", core);
}

View view_of(const PlanDetails& plan, const Translator& say) {
  const Work work = work_of(plan);
  View view{.name = std::string(name_of(plan.request.policy)),
            .verdicts = {between_cores(plan, say), within_cores(plan, say)},
            .panels = {make_panel("", work)},
            .working = working_of(plan, say),
            .ub = ub_of(plan.buffers, plan.soc, say)};
  view.measures = measures_of(work, view.ub, say);
  for (const auto& [name, value] : plan.fields) {
    view.fields.push_back({name, std::to_string(value), field_note(name, plan, say)});
  }
  for (const PlanWarning& warning : plan.warnings) {
    view.warnings.push_back(say(warning.message));
  }
  return view;
}

}  // namespace

UbMap empty_ub(const Soc& soc) { return {soc.ub_limit, {soc.ub_scratch, soc.ub_limit}}; }

UbMap ub_of(const std::vector<PlannedBuffer>& buffers, const Soc& soc, const Translator& say) {
  UbMap ub = empty_ub(soc);
  int group = -1;
  for (const PlannedBuffer& buffer : buffers) {
    if (ub.buffers.size() == UbMap::kMostBuffers) {
      const PlannedBuffer& last = buffers.back();
      ub.buffers.push_back({say("{} more", "另 {} 个", buffers.size() - UbMap::kMostBuffers),
                            {buffer.offset, last.offset + last.bytes},
                            group + 1});
      break;
    }
    if (buffer.slot == 0) ++group;
    std::string name = say(buffer.name);
    if (buffer.slots > 1) {
      name += say(", buffer {}", "，缓冲区 {}", buffer.slot);
    }
    ub.buffers.push_back({name, {buffer.offset, buffer.offset + buffer.bytes}, group});
  }
  return ub;
}

std::string headline(const Shape& shape, DType dtype, int64_t cores, const Translator& say) {
  if (shape.size() > 1) {
    return say("{} {} on {}", "{} 的 {} 张量，{}", shape_text(shape), name_of(dtype),
               say.cores(cores));
  }
  const int64_t length = element_count(shape);
  return say("{0} {1} element{3} on {2}", "{0} 个 {1} 元素，{2}", grouped(length), name_of(dtype),
             say.cores(cores), length == 1 ? "" : "s");
}

View view_of(const PlanRequest& request, const Translator& say) {
  try {
    return view_of(make_plan(request), say);
  } catch (const BadInput& refusal) {
    return {
        .name = std::string(name_of(request.policy)),
        .warnings = {say("there is no such plan: {}", "无法给出此方案：{}", refusal.message())}};
  }
}

Picture picture_of(const PlanDetails& plan, Language language) {
  const Translator say{language};
  PlanRequest request = plan.request;
  Picture picture{.say = say,
                  .title = headline(request.shape, request.dtype, std::ssize(plan.cores), say),
                  .subtitle = say("The {0} plan for {1}", "{1} 上的 {0} 方案",
                                  name_of(request.policy), plan.soc.name),
                  .view = view_of(plan, say)};
  if (!request.align && plan.blocks < plan.soc.cores && plan.length > plan.blocks &&
      has_grid(request.shape)) {
    picture.view.notes.push_back(
        say("cores share whole blocks of {} elements, and this tensor has only {}. To split single "
            "elements, as small examples do, add --align 1",
            "各核分得的是完整的数据块（每块 {} 个元素），而这个张量只有 "
            "{}。若想像示例那样按单个元素切分，请加上 --align 1",
            plan.align, say.blocks(plan.blocks)));
  }
  for (const Policy policy : {Policy::Classic, Policy::Balanced}) {
    request.policy = policy;
    picture.compared.push_back(view_of(request, say));
  }
  return picture;
}

}  // namespace tilewright::picture
