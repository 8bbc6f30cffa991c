// The picture of the copies that an operator's kernel made.
#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/text.h"
#include "report/findings.h"
#include "report/picture/panel.h"
#include "report/picture/row_work.h"
#include "report/picture/sources.h"
#include "report/picture/words.h"

namespace tilewright::picture {
namespace {

/// A wild address may be anything, and sums of a few such must not wrap.
constexpr int64_t kFarthest = int64_t{1} << 56;

Run run_of(const TracedCopy& copy, DType dtype, const std::string& dir) {
  const int64_t bits = std::max(1, bits_of(dtype));
  const auto elements = [bits](int64_t bytes, int64_t times = 1) {
    return std::clamp(bytes, -kFarthest / times, kFarthest / times) * 8 / bits;
  };
  Run run{
      {elements(copy.offset), (copy.bytes * 8 + bits - 1) / bits, std::max<int64_t>(1, copy.rows)},
      std::max<int64_t>(1, copy.times)};
  Tile& tile = run.tile;
  tile.pitch = tile.rows > 1 ? elements(copy.pitch, tile.rows) : 0;
  run.step = run.count > 1 ? elements(copy.step, run.count) : 0;
  // Tiles are drawn in the order of their addresses, whichever way the kernel walked.
  tile.offset += std::min<int64_t>(0, tile.pitch * (tile.rows - 1)) +
                 std::min<int64_t>(0, run.step * (run.count - 1));
  tile.pitch = std::abs(tile.pitch);
  run.step = std::abs(run.step);
  if (tile.pitch == tile.length) tile = {tile.offset, tile.size()};
  run.source = place_of({copy.file, copy.line}, dir);
  if (copy.scalar) run.source += copy.store ? " (SetValue)" : " (GetValue)";
  return run;
}

/// A kernel may read the same tiles again: in another pass, or for a broadcast. Keeps each once,
/// and says whether there were more.
bool drop_repeats(std::vector<Run>& runs) {
  constexpr int64_t kMostListed = 1 << 14;
  const int64_t before = CoreWork{.runs = runs}.tiles();
  std::vector<Run> distinct;
  for (Run run : runs) {
    if (run.step == 0) run.count = 1;
    if (std::ranges::count(distinct, run) == 0) distinct.push_back(std::move(run));
  }
  if (CoreWork{.runs = distinct}.tiles() <= kMostListed) {
    std::map<std::array<int64_t, 4>, const Run*> tiles;
    for (const Run& run : distinct) {
      for (int64_t index = 0; index < run.count; ++index) {
        tiles.try_emplace(
            {run.tile.offset + index * run.step, run.tile.length, run.tile.rows, run.tile.pitch},
            &run);
      }
    }
    std::vector<Run> joined;
    for (const auto& [tile, run] : tiles)
      append_tile(joined, {tile[0], tile[1], tile[2], tile[3]}, run->source);
    distinct = std::move(joined);
  }
  if (CoreWork{.runs = distinct}.tiles() == before) return false;
  runs = std::move(distinct);
  return true;
}

/// Each core's share, in rows where shares are whole rows, and else in blocks.
std::vector<int64_t> shares_of(const Work& work) {
  const int64_t granule = shares_are_whole_rows(work) ? row_length(work) : work.block_length;
  std::vector<int64_t> shares;
  shares.reserve(work.cores.size());
  for (const CoreWork& core : work.cores) shares.push_back((core.share() + granule - 1) / granule);
  return shares;
}

/// Cores are former and tail only if the larger ones come first.
void assign_roles(Work& work) {
  const std::vector<int64_t> shares = shares_of(work);
  const auto [least, most] = std::ranges::minmax(shares);
  const auto is_large = [most = most](int64_t share) { return share == most; };
  const bool ordered = least < most && std::ranges::is_partitioned(shares, is_large);
  for (size_t index = 0; index < shares.size(); ++index) {
    CoreWork& core = work.cores[index];
    if (core.runs.empty()) {
      core.role = Role::Idle;
    } else if (ordered) {
      core.role = is_large(shares[index]) ? Role::Former : Role::Tail;
    }
  }
}

/// Sets `rereads` if a core reads a tile more than once.
Work work_of(const OperatorRun& run, int index, bool store, bool& rereads) {
  const Tensor& tensor = run.outcome.tensors[index].tensor;
  Work work{tensor.shape, tensor.dtype, kBlockBytes * 8 / std::max(1, bits_of(tensor.dtype))};
  for (const TracedCore& traced : run.outcome.trace.cores) {
    CoreWork& core = work.cores.emplace_back();
    for (const TracedCopy& copy : traced.copies) {
      if (copy.tensor != index || copy.store != store) continue;
      Run one = run_of(copy, tensor.dtype, run.dir);
      // Any two copies of one size pass for a run, even a tile and one that is moved back over it.
      if (one.count == 2 && one.step > 0 && one.step < one.tile.length) {
        core.runs.push_back({one.tile, 1, 0, one.source});
        one.tile.offset += std::exchange(one.step, 0);
        one.count = 1;
      }
      core.runs.push_back(std::move(one));
    }
    if (!store && drop_repeats(core.runs)) rereads = true;
    std::ranges::stable_sort(core.runs, {}, [](const Run& one) { return one.tile.offset; });
  }
  assign_roles(work);
  if (tiles_are_whole_rows(work) && std::ranges::any_of(work.cores, &CoreWork::tiles)) {
    work.unit = Unit::Rows;
    work.unit_length = row_length(work);
  }
  return work;
}

/// Tensors that are copied in the same way share a panel.
struct Subject {
  Work work;
  std::vector<std::string> written, read, reread;
  const Finding* finding = nullptr;

  [[nodiscard]] std::string title(const Translator& say) const {
    std::vector<std::string> parts;
    const std::string comma = say(", ", "、");
    if (!written.empty()) parts.push_back(say("writes {}", "写 {}", join(written, comma)));
    if (!read.empty()) parts.push_back(say("reads {}", "读 {}", join(read, comma)));
    if (!reread.empty())
      parts.push_back(say("reads {} more than once", "多次读 {}", join(reread, comma)));
    return say("The kernel {} (shape {}, {})", "核函数{}（形状 {}，{}）",
               join(parts, say(" and ", "，")), shape_text(work.shape), name_of(work.dtype));
  }
};

const Finding* gravest_about(const std::string& tensor, const std::vector<Finding>& findings) {
  const Finding* gravest = nullptr;
  for (const Finding& finding : findings) {
    if (!finding.range || finding.range->tensor != tensor) continue;
    if (gravest == nullptr || finding.severity > gravest->severity) gravest = &finding;
  }
  return gravest;
}

/// Stores come first, since they show the tiling best.
std::vector<Subject> subjects_of(const OperatorRun& run) {
  std::vector<Subject> subjects;
  if (run.outcome.trace.cores.empty()) return subjects;
  for (const bool store : {true, false}) {
    for (int index = 0; index < std::ssize(run.outcome.tensors); ++index) {
      const TensorOutcome& tensor = run.outcome.tensors[index];
      bool rereads = false;
      Work work = work_of(run, index, store, rereads);
      const bool copied = std::ranges::any_of(work.cores, &CoreWork::tiles);
      if (!copied && !(store && tensor.output)) continue;
      auto same = std::ranges::find(subjects, work, &Subject::work);
      if (same == subjects.end()) same = subjects.insert(same, {std::move(work)});
      (store ? same->written : rereads ? same->reread : same->read).push_back(tensor.name);
      const Finding* finding = gravest_about(tensor.name, run.findings);
      if (finding != nullptr &&
          (same->finding == nullptr || finding->severity > same->finding->severity)) {
        same->finding = finding;
      }
    }
  }
  return subjects;
}

Verdict between_cores(const Work& work, const Translator& say) {
  const auto [least, most] = std::ranges::minmax(shares_of(work));
  const auto text_of = [&, in_rows = shares_are_whole_rows(work)](int64_t share) {
    return in_rows ? say(amount(share, Unit::Rows)) : say.blocks(share);
  };
  const std::string shared = cores_share_rows(work)
                                 ? say("Each row is shared between cores. ", "每一行由多个核分担。")
                                 : "";
  if (least == most)
    return {false, true, shared + even_shares(std::ssize(work.cores), text_of(most), say)};
  return {false, false,
          shared + say("The busiest core gets {0}, the lightest {1}.",
                       "最忙的核分得 {0}，最闲的核分得 {2}。", text_of(most), grouped(least),
                       text_of(least))};
}

Verdict within_cores(const Work& work, const Translator& say) {
  int64_t short_lasts = 0;
  int64_t most_tiles = 0;
  int64_t longest = 0;
  bool mixed = false;
  for (const CoreWork& core : work.cores) {
    short_lasts += core.ends_short() ? 1 : 0;
    most_tiles = std::max(most_tiles, core.tiles());
    for (const Run& run : core.runs) {
      longest = std::max(longest, run.tile.size());
      mixed |= run.tile.size() != core.runs[0].tile.size();
    }
  }
  const Prose longest_tile = amount(longest / work.unit_length, work.unit);
  if (short_lasts > 0)
    return {true, false, uneven_tiles(short_lasts, std::ssize(work.cores), say(longest_tile), say)};
  if (mixed)
    return {true, false, say("A core's tiles differ in length.", "同一个核的切块长度不一。")};
  return {true, true, even_tiles(most_tiles, say(longest_tile), say)};
}

/// Of the core that takes the most.
UbMap ub_of(const OperatorRun& run) {
  UbMap fullest = empty_ub(run.platform.resolve());
  for (const TracedCore& core : run.outcome.trace.cores) {
    UbMap ub{fullest.capacity, fullest.scratch};
    std::map<std::string, int> groups;
    for (const TracedBuffer& buffer : core.buffers) {
      const int group = groups.emplace(buffer.name, groups.size()).first->second;
      const Region region{buffer.name, {buffer.offset, buffer.offset + buffer.bytes}, group};
      // A kernel that resets its pipe in a loop makes the same buffers again and again.
      if (ub.buffers.size() < UbMap::kMostBuffers && std::ranges::count(ub.buffers, region) == 0) {
        ub.buffers.push_back(region);
      }
    }
    if (ub.used() > fullest.used()) fullest = std::move(ub);
  }
  return fullest;
}

std::vector<Row> fields_of(const Outcome& outcome) {
  std::vector<Row> rows;
  if (!outcome.tiling) return rows;
  for (const auto& [name, value] : outcome.tiling->fields) rows.push_back({name, value});
  return rows;
}

std::vector<std::string> caveats_of(const OperatorRun& run, const Translator& say) {
  const auto& cores = run.outcome.trace.cores;
  std::vector<std::string> caveats;
  if (std::ranges::any_of(cores, &TracedCore::cut)) {
    caveats.push_back(say("the copies follow no short pattern, so only the first ones are drawn",
                          "搬运没有简单的规律，图中只画出了最先发生的部分"));
  }
  if (run.outcome.status == Status::Stopped && !cores.empty()) {
    caveats.push_back(say("a fault stopped the kernel, so later copies are missing",
                          "核函数因错误而中止，其后的搬运未画出"));
  } else if (run.outcome.status == Status::Empty) {
    caveats.push_back(
        say("every output is empty, so nothing is launched", "所有输出均为空，不会启动核函数"));
  } else if (!cores.empty() &&
             std::ranges::all_of(cores, [](auto& one) { return one.copies.empty(); })) {
    caveats.push_back(say("the kernel made no copies; accesses through raw pointers are not drawn",
                          "核函数没有任何搬运；通过裸指针的访问不会画出"));
  }
  return caveats;
}

/// The largest tensor is the one that a tiling splits.
const Subject* main_subject(const std::vector<Subject>& subjects) {
  const Subject* largest = nullptr;
  for (const Subject& subject : subjects) {
    if (std::ranges::none_of(subject.work.cores, &CoreWork::tiles)) continue;
    if (largest == nullptr ||
        element_count(subject.work.shape) > element_count(largest->work.shape)) {
      largest = &subject;
    }
  }
  return largest;
}

/// With a double-buffered queue for each tensor of the main one's shape.
PlanRequest balanced_request(const OperatorRun& run, const Work& work) {
  const Soc soc = run.platform.resolve();
  PlanRequest request{work.shape, work.dtype, run.platform.soc, soc.cores, soc.ub_bytes};
  request.inputs = request.outputs = 0;
  for (const TensorOutcome& tensor : run.outcome.tensors) {
    if (tensor.tensor.shape == work.shape) ++(tensor.output ? request.outputs : request.inputs);
  }
  return request;
}

/// Everything but the panels and the comparison.
Picture outline_of(const OperatorRun& run, const Subject* main, const Translator& say) {
  const Outcome& outcome = run.outcome;
  Picture picture{.say = say, .title = run.name, .is_operator = true};
  picture.subtitle = say("What the kernel copied on {}", "核函数在 {} 上实际进行的搬运",
                         run.platform.resolve().name);
  if (outcome.tiling) {
    picture.subtitle +=
        say(", with block dim {} and tiling key {}", "，block dim 为 {}，tiling key 为 {}",
            outcome.tiling->block_dim, outcome.tiling->key);
  }
  picture.view = {.name = run.name,
                  .fields = fields_of(outcome),
                  .warnings = caveats_of(run, say),
                  .ub = ub_of(run)};
  if (main != nullptr) {
    const Work& work = main->work;
    picture.title +=
        say(": ", "：") + headline(work.shape, work.dtype, std::ssize(work.cores), say);
    picture.view.verdicts = {between_cores(work, say), within_cores(work, say)};
    if (work.unit != Unit::Rows && (shares_are_whole_rows(work) || cores_share_rows(work))) {
      std::string& reason = picture.view.verdicts[1].reason;
      reason = say("Rows are cut into pieces. {}", "各行被切成若干段。{}", reason);
    }
    picture.view.measures = measures_of(work, picture.view.ub, say);
  }
  picture.findings = run.findings;
  picture.dir = run.dir;
  return picture;
}

Panel panel_of(const Subject& subject, const Translator& say) {
  return make_panel(subject.title(say), subject.work, subject.finding);
}

}  // namespace

Picture picture_of(const OperatorRun& run, Language language) {
  const Translator say{language};
  const std::vector<Subject> subjects = subjects_of(run);
  const Subject* main = main_subject(subjects);
  Picture picture = outline_of(run, main, say);
  for (const Subject& subject : subjects) picture.view.panels.push_back(panel_of(subject, say));
  if (main != nullptr) {
    View own = picture.view;
    own.panels = {make_panel("", main->work)};
    own.warnings.clear();
    picture.compared = {own, view_of(balanced_request(run, main->work), say)};
  }
  return picture;
}

Picture picture_of_fault(const OperatorRun& run, Language language) {
  const Translator say{language};
  const std::vector<Subject> subjects = subjects_of(run);
  const Subject* main = main_subject(subjects);
  Picture picture = outline_of(run, main, say);
  for (const Subject& subject : subjects) {
    if (subject.finding != nullptr) picture.view.panels.push_back(panel_of(subject, say));
  }
  if (picture.view.panels.empty() && main != nullptr) picture.view.panels = {panel_of(*main, say)};
  return picture;
}

}  // namespace tilewright::picture
