// Turns the tiles of every core into a panel: finds the marks, and folds the repeats.
#include "report/picture/panel.h"

#include <algorithm>
#include <set>

namespace tilewright::picture {
namespace {

constexpr int64_t kMostUnfolded = 8;
constexpr size_t kMostCoresShown = 8;
constexpr size_t kMostMarks = 16;
constexpr int64_t kMostRowsMarked = 32;
constexpr int64_t kMostStridedInRun = 512;
constexpr int64_t kMostCells = 512;
constexpr int64_t kMostColumns = 48;
constexpr int64_t kMostGridRows = 24;
constexpr int64_t kSpareGridRows = 2;
constexpr int64_t kSamples = 864;

Range common(Range one, Range other) {
  return {std::max(one.begin, other.begin), std::min(one.end, other.end)};
}

/// `count` ranges of one length, `step` apart: a run with one of its two repeats left.
struct Strided {
  int64_t core, offset, length, count, step;

  [[nodiscard]] Range at(int64_t index) const {
    return {offset + index * step, offset + index * step + length};
  }

  /// The indexes of the ranges that meet `range`.
  [[nodiscard]] Range meeting(Range range) const {
    if (length == 0 || range.empty() || range.end <= offset) return {};
    if (range.begin >= at(count - 1).end) return {};
    if (step == 0) return {0, count};
    const int64_t first_end = offset + length;
    return {range.begin < first_end ? 0 : (range.begin - first_end) / step + 1,
            range.end > at(count - 1).begin ? count : (range.end - 1 - offset) / step + 1};
  }
};

std::vector<Strided> strided_of(const Work& work) {
  std::vector<Strided> all;
  for (int64_t core = 0; core < std::ssize(work.cores); ++core) {
    for (const Run& run : work.cores[core].runs) {
      std::pair few{run.tile.rows, run.tile.pitch};
      std::pair many{run.count, run.step};
      if (few.first > many.first) std::swap(few, many);
      for (int64_t i = 0; i < std::min(few.first, kMostStridedInRun); ++i) {
        all.push_back(
            {core, run.tile.offset + i * few.second, run.tile.length, many.first, many.second});
      }
    }
  }
  return all;
}

/// The tiles of `run` whose span meets `range`.
Range tiles_meeting(const Run& run, Range range) {
  const int64_t span = Run{run.tile}.extent().size();
  return Strided{0, run.tile.offset, span, run.count, run.step}.meeting(range);
}

/// One slot for each wanted index, and one for each gap between them.
std::vector<Slot> slots_for(int64_t total, std::set<int64_t> wanted) {
  if (total <= kMostUnfolded) {
    for (int64_t index = 0; index < total; ++index) wanted.insert(index);
  }
  std::vector<Slot> slots;
  int64_t next = 0;
  for (const int64_t index : wanted) {
    if (index < 0 || index >= total) continue;
    if (index > next) slots.push_back({next, index - next});
    slots.push_back({index, 1});
    next = index + 1;
  }
  return slots;
}

bool same_pattern(const CoreWork& one, const CoreWork& other) {
  return one.role == other.role &&
         std::ranges::equal(one.runs, other.runs, [&](Run moved, const Run& run) {
           moved.tile.offset += other.runs[0].tile.offset - one.runs[0].tile.offset;
           return moved == run;
         });
}

std::string makeup_of(const CoreWork& core, int64_t unit_length) {
  std::vector<std::pair<int64_t, int64_t>> terms;
  for (const Run& run : core.runs) {
    if (terms.empty() || terms.back().second != run.tile.size()) {
      terms.emplace_back(0, run.tile.size());
    }
    terms.back().first += run.count;
  }
  if (terms.size() > 3) return "";
  std::string text;
  for (const auto& [count, size] : terms) {
    if (!text.empty()) text += " + ";
    text += (count > 1 ? grouped(count) + " × " : "") + grouped(size / unit_length);
  }
  return text;
}

/// The tensor's own last dimension, or a few blocks of a long vector. 0 if no grid fits.
int64_t grid_columns(const Shape& shape, int64_t length) {
  if (length == 0 || length > kMostCells) return 0;
  const bool flat = shape.empty() || shape.back() == length;
  const int64_t columns = flat ? std::min<int64_t>(length, length > 256 ? 32 : 16) : shape.back();
  return columns <= kMostColumns && length <= columns * kMostGridRows ? columns : 0;
}

class PanelMaker {
 public:
  PanelMaker(const Work& work, const Finding* finding)
      : work_(work), copies_(strided_of(work)), length_(element_count(work.shape)) {
    const int64_t spare = (work.block_length - length_ % work.block_length) % work.block_length;
    padded_ = length_ + std::min(spare, INT64_MAX - length_);
    if (finding != nullptr && finding->range) fault_ = {finding->range->begin, finding->range->end};
    if (finding != nullptr && finding->core) faulty_core_ = *finding->core;
  }

  [[nodiscard]] Panel make() const {
    Panel panel;
    panel.dtype = work_.dtype;
    panel.length = length_;
    panel.unit = work_.unit;
    panel.is_level = work_.is_level;
    panel.columns = work_.is_level ? 0 : grid_columns(work_.shape, length_);
    int64_t reach = 0;
    for (const CoreWork& core : work_.cores) reach = std::max(reach, core.extent().end);
    panel.padding = {length_, std::clamp(reach, length_, padded_)};
    panel.overrun = {padded_, std::max(reach, padded_)};
    if (panel.columns == length_ && length_ > 0 && length_ < 16) {
      panel.columns = std::clamp<int64_t>(reach, length_, 16);
    }
    panel.cells = panel.columns > 0 ? grid(panel.columns, reach) : samples();
    panel.lanes = lanes();
    return panel;
  }

 private:
  [[nodiscard]] Cell cell_at(int64_t element) const {
    Cell cell;
    for (const Strided& copies : copies_) {
      const Range indexes = copies.meeting({element, element + 1});
      if (indexes.empty()) continue;
      cell.overlap = cell.core != kNoCore || indexes.size() > 1;
      if (cell.core == kNoCore) cell.core = copies.core;
      if (cell.overlap) break;
    }
    return cell;
  }

  [[nodiscard]] std::vector<Cell> grid(int64_t columns, int64_t reach) const {
    const int64_t most = ((length_ + columns - 1) / columns + kSpareGridRows) * columns;
    std::vector<Cell> cells;
    for (int64_t at = 0; at < std::clamp(reach, length_, most); ++at) cells.push_back(cell_at(at));
    return cells;
  }

  [[nodiscard]] std::vector<Cell> samples() const {
    const int64_t count = std::min(length_, kSamples);
    std::vector<Cell> cells;
    for (int64_t i = 0; i < count; ++i) {
      // Samples at even distances could hit one core every time, where the cores take turns.
      constexpr int64_t kPhases = 1009;
      const __int128 place = i * kPhases + i * 624 % kPhases;
      cells.push_back(cell_at(static_cast<int64_t>(length_ * place / (count * kPhases))));
    }
    return cells;
  }

  /// The parts of one row of a tile that another tile, or another of its rows, also covers.
  [[nodiscard]] std::vector<Range> overlaps(Range row) const {
    std::vector<Range> found;
    bool met_itself = false;
    for (const Strided& copies : copies_) {
      const Range indexes = copies.meeting(row);
      for (int64_t index = indexes.begin; index < indexes.end; ++index) {
        if (!met_itself && copies.at(index) == row) {
          met_itself = true;
          continue;
        }
        found.push_back(common(row, copies.at(index)));
        if (found.back() == row) return {row};
        if (found.size() == kMostMarks) return found;
      }
    }
    return found;
  }

  [[nodiscard]] std::vector<Stretch> marks_of(const Tile& tile) const {
    std::vector<Stretch> marks;
    const auto mark_row = [&](int64_t index) {
      const Range row = Strided{0, tile.offset, tile.length, tile.rows, tile.pitch}.at(index);
      const auto add = [&](Mark mark, Range range) {
        const Range part = common(row, range);
        if (part.empty()) return;
        const int64_t begin = index * tile.length + (part.begin - row.begin);
        marks.push_back({mark, {begin, begin + part.size()}});
      };
      for (const Range& range : overlaps(row)) add(Mark::Overlap, common(range, {0, length_}));
      add(Mark::Padding, {length_, padded_});
      add(Mark::Overrun, {INT64_MIN, 0});
      add(Mark::Overrun, {padded_, INT64_MAX});
      add(Mark::Fault, fault_);
    };
    for (int64_t row = 0; row < std::min(tile.rows - 1, kMostRowsMarked); ++row) mark_row(row);
    mark_row(tile.rows - 1);
    return joined(std::move(marks));
  }

  static std::vector<Stretch> joined(std::vector<Stretch> marks) {
    std::ranges::sort(marks, {},
                      [](const Stretch& one) { return std::pair(one.mark, one.range.begin); });
    std::vector<Stretch> out;
    for (const Stretch& next : marks) {
      if (!out.empty() && out.back().mark == next.mark &&
          next.range.begin <= out.back().range.end) {
        out.back().range.end = std::max(out.back().range.end, next.range.end);
      } else {
        out.push_back(next);
      }
    }
    return out;
  }

  /// The ranges whose first tile and first core must not be folded away.
  [[nodiscard]] std::vector<Range> kept_in_sight() const { return {fault_, {length_, INT64_MAX}}; }

  /// The index of the core's first tile that meets `range`, or -1.
  static int64_t first_meeting(const CoreWork& core, Range range) {
    int64_t before = 0;
    for (const Run& run : core.runs) {
      const Range tiles = tiles_meeting(run, range);
      if (!tiles.empty()) return before + tiles.begin;
      before += run.count;
    }
    return -1;
  }

  [[nodiscard]] Piece piece_of(const CoreWork& core, Slot slot) const {
    Piece piece{slot};
    int64_t before = 0;
    std::set<int64_t> sizes;
    for (const Run& run : core.runs) {
      const Range indexes{before, before + run.count};
      if (indexes.holds(slot.first)) {
        piece.tile = run.tile;
        piece.tile.offset += (slot.first - before) * run.step;
        piece.source = run.source;
      }
      if (!common(indexes, {slot.first - 1, slot.first + slot.count}).empty()) {
        sizes.insert(run.tile.size());
      }
      before = indexes.end;
    }
    piece.slot.alike = sizes.size() == 1;
    piece.length = piece.tile.size() / work_.unit_length;
    if (slot.folded()) return piece;
    piece.short_last = slot.first >= before - core.runs.back().count && core.ends_short();
    piece.moved_back = piece.short_last && core.moves_back();
    piece.marks = marks_of(piece.tile);
    return piece;
  }

  [[nodiscard]] Lane lane_of(Slot slot) const {
    const CoreWork& core = work_.cores[slot.first];
    Lane lane{slot, core.role, core.extent(), core.tiles(), makeup_of(core, work_.unit_length)};
    lane.extent = {lane.extent.begin / work_.unit_length, lane.extent.end / work_.unit_length};
    lane.unit = work_.unit;
    lane.is_group = work_.has_groups;
    if (slot.folded()) {
      for (int64_t index = slot.first; index < slot.first + slot.count; ++index) {
        lane.slot.alike &= same_pattern(work_.cores[index - 1], work_.cores[index]);
      }
      return lane;
    }
    std::set<int64_t> wanted{0, 1, lane.tiles - 2, lane.tiles - 1};
    for (const Range& range : kept_in_sight()) wanted.insert(first_meeting(core, range));
    for (const Slot& tiles : slots_for(lane.tiles, wanted)) {
      lane.pieces.push_back(piece_of(core, tiles));
    }
    return lane;
  }

  [[nodiscard]] std::vector<Lane> lanes() const {
    const int64_t total = std::ssize(work_.cores);
    std::set<int64_t> wanted{0, total - 1};
    if (faulty_core_ != kNoCore) wanted.insert(faulty_core_);
    for (const Range& range : kept_in_sight()) {
      const auto first = std::ranges::find_if(
          work_.cores, [&](const CoreWork& core) { return first_meeting(core, range) >= 0; });
      if (first != work_.cores.end()) wanted.insert(first - work_.cores.begin());
    }
    for (int64_t core = 1; core < total && wanted.size() < kMostCoresShown; ++core) {
      if (!same_pattern(work_.cores[core - 1], work_.cores[core])) wanted.insert(core);
    }
    std::vector<Lane> lanes;
    for (const Slot& slot : slots_for(total, wanted)) lanes.push_back(lane_of(slot));
    return lanes;
  }

  const Work& work_;
  std::vector<Strided> copies_;
  int64_t length_;
  int64_t padded_;
  Range fault_;
  int64_t faulty_core_ = kNoCore;
};

}  // namespace

Range Run::extent() const {
  return {tile.offset,
          tile.offset + (count - 1) * step + (tile.rows - 1) * tile.pitch + tile.length};
}

Range CoreWork::extent() const {
  if (runs.empty()) return {};
  Range all = runs[0].extent();
  for (const Run& run : runs) {
    all = {std::min(all.begin, run.extent().begin), std::max(all.end, run.extent().end)};
  }
  return all;
}

int64_t CoreWork::tiles() const {
  int64_t count = 0;
  for (const Run& run : runs) count += run.count;
  return count;
}

int64_t CoreWork::share() const {
  int64_t copied = 0;
  for (const Run& run : runs) copied += run.count * run.tile.size();
  return std::min(copied, extent().size());
}

bool CoreWork::ends_short() const {
  // A kernel may copy a tile in two halves.
  if (runs.size() < 2 || runs.back().count > 2) return false;
  const Run& before = runs[runs.size() - 2];
  if (before.count > 1 && before.step > before.tile.length) {
    return runs.back().tile.size() < before.tile.size();
  }
  const int64_t gain = runs.back().extent().end - before.extent().end;
  const Tile& last = runs.back().tile;
  return last.size() < before.tile.size() ||
         (last.rows == 1 && gain > 0 && gain < last.length * runs.back().count);
}

bool CoreWork::moves_back() const {
  if (!ends_short()) return false;
  const Run& before = runs[runs.size() - 2];
  return runs.back().tile.size() == before.tile.size() &&
         runs.back().tile.offset < before.extent().end;
}

void append_tile(std::vector<Run>& runs, const Tile& tile, const std::string& source) {
  if (!runs.empty()) {
    Run& last = runs.back();
    const int64_t step = tile.offset - (last.tile.offset + (last.count - 1) * last.step);
    const bool same_size = Tile{last.tile.offset, tile.length, tile.rows, tile.pitch} == last.tile;
    if (same_size && step >= tile.length && (last.count == 1 || step == last.step)) {
      last.step = step;
      ++last.count;
      return;
    }
  }
  runs.push_back({tile, 1, 0, source});
}

bool has_grid(const Shape& shape) { return grid_columns(shape, element_count(shape)) > 0; }

Range Piece::label_space() const {
  std::vector<Range> taken{{tile.size(), tile.size()}};
  for (const Stretch& stretch : marks) {
    const auto [begin, end] = stretch.range;
    // A fault is only outlined, so a label may sit inside it, but not across its edges.
    if (stretch.mark == Mark::Fault) {
      taken.insert(taken.end(), {{begin, begin}, {end, end}});
    } else {
      taken.push_back(stretch.range);
    }
  }
  std::ranges::sort(taken, {}, &Range::begin);
  Range longest;
  int64_t end = 0;
  for (const Range& range : taken) {
    if (range.begin - end > longest.size()) longest = {end, range.begin};
    end = std::max(end, range.end);
  }
  return longest;
}

int64_t UbMap::used() const {
  int64_t end = 0;
  for (const Region& buffer : buffers) end = std::max(end, buffer.bytes.end);
  return end;
}

Panel make_panel(std::string title, const Work& work, const Finding* finding) {
  Panel panel = PanelMaker(work, finding).make();
  panel.title = std::move(title);
  if (finding != nullptr) panel.fault = finding->range;
  return panel;
}

std::vector<Row> measures_of(const Work& work, const UbMap& ub, const Translator& say) {
  int64_t most = 0;
  int64_t least = work.cores.empty() ? 0 : INT64_MAX;
  int64_t tiles = 0;
  int64_t longest = 0;
  int64_t copied = 0;
  for (const CoreWork& core : work.cores) {
    most = std::max(most, core.share());
    least = std::min(least, core.share());
    tiles = std::max(tiles, core.tiles());

    for (const Run& run : core.runs) {
      longest = std::max(longest, run.tile.size());
      copied += run.count * run.tile.size();
    }
  }
  // Copying an element twice, or past the tensor, must not improve the balance.
  const double even_share = static_cast<double>(std::min(copied, element_count(work.shape))) /
                            std::max<double>(1, static_cast<double>(work.cores.size()));
  const auto percent = [](double part, int64_t whole) {
    return whole == 0 ? "-" : fmt::format("{:.1f}%", 100 * part / static_cast<double>(whole));
  };
  return {
      {say("cores", "核数"), grouped(std::ssize(work.cores))},
      {say("elements on the busiest core", "最忙核的元素数"), grouped(most)},
      {say("elements on the lightest core", "最闲核的元素数"), grouped(least)},
      {say("load balance (even share / busiest)", "负载均衡度（均分份额 / 最忙核）"),
       percent(std::min(even_share, static_cast<double>(most)), most)},
      {say("elements copied in all", "搬运的元素总数"), grouped(copied)},
      {say("most tiles on a core", "单核最多切块数"), grouped(tiles)},
      {say("longest tile", "最长切块"), grouped(longest)},
      {say("UB bytes in use", "UB 占用字节数"),
       ub.buffers.empty() ? "-"
                          : fmt::format("{} ({})", grouped(ub.used()),
                                        percent(static_cast<double>(ub.used()), ub.capacity))},
  };
}

}  // namespace tilewright::picture
