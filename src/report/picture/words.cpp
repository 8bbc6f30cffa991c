// The wording, the legend and the proportions that every form of a picture shares.
#include "report/picture/words.h"

#include <algorithm>
#include <set>

#include "report/findings.h"

namespace tilewright::picture {
namespace {

Prose key_name(Key key) {
  const Prose names[] = {tr("overlap", "重叠"), tr("padding", "填充"),
                         tr("overrun", "越界"), tr("fault", "出错范围"),
                         tr("tile", "切块"),    tr("short last tile", "尾块"),
                         tr("fold", "折叠"),    tr("not copied", "未搬运")};
  return names[static_cast<int>(key)];
}

bool moves_a_tile_back(const Panel& panel) {
  return std::ranges::any_of(panel.lanes, [](const Lane& lane) {
    return !lane.pieces.empty() && lane.pieces.back().moved_back;
  });
}

std::string key_text(Key key, const Panel& panel, const Translator& say) {
  if (key == Key::Fault && panel.fault) {
    return say("fault: {}{}", "出错范围：{}{}", panel.fault->tensor,
               range_text({panel.fault->begin, panel.fault->end}));
  }
  if (key == Key::ShortTile && moves_a_tile_back(panel)) {
    return say("short last tile, moved back to stay full", "尾块（前移后按整块搬运）");
  }
  if (key == Key::Fold) return say("tiles that are not drawn", "省略未画的切块");
  if (key > Key::Overrun) return say(key_name(key));
  const Prose meanings[] = {
      tr("copied more than once", "被搬运不止一次"),
      tr("past the tensor, inside its last block", "超出张量，但仍在最后一个数据块内"),
      tr("outside the tensor's blocks", "超出张量所占的数据块")};
  return say("{}: {}", "{}：{}", key_name(key), meanings[static_cast<int>(key)]);
}

std::string byte_range(Range elements, DType dtype) {
  const __int128 bits = bits_of(dtype);
  return fmt::format("[{}, {})", elements.begin * bits / 8, (elements.end * bits + 7) / 8);
}

std::set<Key> keys_of(const Panel& panel) {
  std::set<Key> keys;
  for (const Lane& lane : panel.lanes) {
    for (const Piece& piece : lane.pieces) {
      keys.insert(piece.slot.folded() ? Key::Fold : piece.short_last ? Key::ShortTile : Key::Tile);
      for (const Stretch& stretch : piece.marks) keys.insert(static_cast<Key>(stretch.mark));
    }
  }
  for (const Cell& cell : panel.cells) {
    if (cell.core == kNoCore) keys.insert(Key::Untouched);
  }
  for (int64_t at = 0; at < std::min(panel.length, std::ssize(panel.cells)); ++at) {
    if (panel.cells[at].overlap) keys.insert(Key::Overlap);
  }
  if (!panel.padding.empty()) keys.insert(Key::Padding);
  if (!panel.overrun.empty()) keys.insert(Key::Overrun);
  if (panel.fault) keys.insert(Key::Fault);
  return keys;
}

std::vector<int64_t> stops_of(const Piece& piece) {
  std::vector<int64_t> stops{0, piece.tile.size()};
  for (const Stretch& stretch : piece.marks)
    stops.insert(stops.end(), {stretch.range.begin, stretch.range.end});
  return stops;
}

size_t character_size(std::string_view text) {
  size_t size = 1;
  while (size < text.size() && (static_cast<uint8_t>(text[size]) & 0xc0) == 0x80) ++size;
  return size;
}

bool may_break_before(std::string_view text, size_t at) {
  constexpr std::string_view kClosing[] = {"，", "。", "；", "：", "）", "、"};
  const std::string_view rest = text.substr(at);
  if (std::ranges::any_of(kClosing, [&](auto mark) { return rest.starts_with(mark); }))
    return false;
  if (text.substr(0, at).ends_with("（")) return false;
  return text[at - 1] == ' ' || static_cast<uint8_t>(text[at]) >= 0xe3;
}

}  // namespace

std::string range_text(Range range) { return fmt::format("[{}, {})", range.begin, range.end); }

std::string shape_text(const Shape& shape) {
  std::string text;
  for (const int64_t size : shape) text += (text.empty() ? "" : " × ") + grouped(size);
  return text.empty() ? "1" : text;
}

Prose amount(int64_t count, Unit unit) {
  return tr("{} {}", "{} {}", grouped(count), unit_name(unit, count));
}

std::string term_of(const Verdict& verdict, const Translator& say) {
  return (verdict.level.empty() ? "" : say("{}: ", "{}：", verdict.level)) +
         (verdict.within_core ? say("intra-core ", "核内") : say("inter-core ", "核间")) +
         (verdict.even ? say("even", "均分") : say("uneven", "不可均分"));
}

std::string even_shares(int64_t cores, const std::string& share, const Translator& say) {
  return cores == 1 ? say("One core gets it all: {}.", "只用一个核，分得全部 {}。", share)
                    : say("Every core gets {}.", "每个核都分得 {}。", share);
}

std::string even_tiles(int64_t most_tiles, const std::string& tile, const Translator& say) {
  return most_tiles == 1
             ? say("A core's whole share fits in one tile.", "每个核的数据一个切块就能放下。")
             : say("A core's tiles are all equal, at up to {}.", "同一个核的切块等长，最长 {}。",
                   tile);
}

std::string uneven_tiles(int64_t uneven_cores, int64_t cores, const std::string& tile,
                         const Translator& say) {
  std::string where = say("On {}, the", "有 {}的", say.cores(uneven_cores));
  if (uneven_cores == cores)
    where = cores == 1 ? say("The", "") : say("On every core, the", "每个核的");
  return say("{} last tile has under {}.", "{}尾块不足 {}。", where, tile);
}

std::string holder_name(int64_t index, bool is_group, const Translator& say) {
  return is_group ? say("group {}", "组 {}", index) : say("core {}", "核 {}", index);
}

std::string lane_name(const Lane& lane, const Translator& say) {
  const Slot& slot = lane.slot;
  if (!slot.folded()) return holder_name(slot.first, lane.is_group, say);
  const int64_t last = slot.first + slot.count - 1;
  return lane.is_group ? say("groups {}-{}", "组 {}-{}", slot.first, last)
                       : say("cores {}-{}", "核 {}-{}", slot.first, last);
}

std::string role_name(Role role, const Translator& say) {
  const Prose names[] = {{}, tr("former", "大核"), tr("tail", "小核"), tr("idle", "空闲")};
  return say(names[static_cast<int>(role)]);
}

std::string lane_summary(const Lane& lane, const Translator& say) {
  if (lane.slot.folded()) {
    const Prose more = lane.is_group ? tr("{} more", "另有 {} 个组", grouped(lane.slot.count))
                                     : tr("{} more", "另有 {} 个核", grouped(lane.slot.count));
    return lane.slot.alike ? say("{} like this", "{}与此相同", more)
                           : say("{}, not all alike", "{}，不尽相同", more);
  }
  if (lane.tiles == 0) return say("no tiles", "没有切块");
  if (lane.makeup.empty()) return say.tiles(lane.tiles);
  if (lane.makeup.find('+') == std::string::npos)
    return say("{} of {}", "{}，长 {}", say.tiles(lane.tiles), grouped(lane.pieces[0].length));
  return say("{}: {}", "{}：{}", say.tiles(lane.tiles), lane.makeup);
}

std::string piece_label(const Piece& piece, const Translator& say) {
  if (piece.slot.folded()) return say("{} more", "另 {} 块", grouped(piece.slot.count));
  if (piece.tile.rows > 1 && piece.length == piece.tile.size())
    return grouped(piece.tile.rows) + " x " + grouped(piece.tile.length);
  return grouped(piece.length);
}

std::string piece_tip(const Panel& panel, const Lane& lane, const Piece& piece,
                      const Translator& say) {
  const Slot& slot = piece.slot;
  if (panel.is_level && !slot.folded()) {
    return say("{}, tile {}: {}\n{}", "{}，切块 {}：{}\n{}", lane_name(lane, say), slot.first,
               amount(piece.length, panel.unit),
               range_text({piece.tile.offset, piece.tile.offset + piece.length}));
  }
  if (slot.folded()) {
    return say("{}, tiles {} to {}\n", "{}，切块 {} 至 {}\n", lane_name(lane, say), slot.first,
               slot.first + slot.count - 1) +
           (slot.alike ? say("{} each", "每块 {}", amount(piece.length, panel.unit))
                       : say("of several lengths", "长度不一"));
  }
  const Tile& tile = piece.tile;
  const Range span{tile.offset, tile.offset + (tile.rows - 1) * tile.pitch + tile.length};
  std::string tip = say("core {}, tile {}: {}\nelements {}\nbytes {}",
                        "核 {}，切块 {}：{}\n元素 {}\n字节 {}", lane.slot.first, slot.first,
                        say.elements(tile.size()), range_text(span), byte_range(span, panel.dtype));
  if (tile.rows > 1) {
    tip += say("\n{} rows of {}, {} apart", "\n{} 行，每行 {}，行距 {}", tile.rows, tile.length,
               tile.pitch);
  }
  if (piece.short_last) tip += '\n' + say(key_name(Key::ShortTile));
  for (const Stretch& stretch : piece.marks) {
    if (tile.rows > 1) break;
    tip += fmt::format(
        "\n{} {}", say(key_name(static_cast<Key>(stretch.mark))),
        range_text({tile.offset + stretch.range.begin, tile.offset + stretch.range.end}));
  }
  return piece.source.empty() ? tip : tip + '\n' + piece.source;
}

std::string finding_name(const Finding& finding, const Translator& say) {
  return say("{}: {}", "{}：{}", severity_word(finding.severity), kind_and_rule(finding));
}

std::vector<LegendEntry> legend_of(const Panel& panel, const Translator& say) {
  const std::set<Key> keys = keys_of(panel);
  std::vector<LegendEntry> legend;
  for (const Key key : {Key::Tile, Key::ShortTile, Key::Fold, Key::Untouched, Key::Overlap,
                        Key::Padding, Key::Overrun, Key::Fault}) {
    if (keys.contains(key)) legend.push_back({key, key_text(key, panel, say)});
  }
  return legend;
}

std::string beyond_grid(const Panel& panel, const Translator& say) {
  const int64_t end = panel.overrun.empty() ? panel.padding.end : panel.overrun.end;
  if (end <= std::ssize(panel.cells)) return "";
  return say("and on to index {}", "直到下标 {}", end - 1);
}

std::optional<Mark> mark_of_cell(const Panel& panel, int64_t element) {
  const Cell& cell = panel.cells[element];
  if (cell.core == kNoCore) return std::nullopt;
  if (panel.overrun.holds(element)) return Mark::Overrun;
  if (panel.padding.holds(element)) return Mark::Padding;
  return cell.overlap ? std::optional(Mark::Overlap) : std::nullopt;
}

bool is_faulty(const Panel& panel, int64_t element) {
  return panel.fault && Range{panel.fault->begin, panel.fault->end}.holds(element);
}

Ruler::Ruler(std::vector<int64_t> stops, double width, double least)
    : stops_(std::move(stops)), width_(width), least_(least) {
  std::ranges::sort(stops_);
  stops_.erase(std::unique(stops_.begin(), stops_.end()), stops_.end());
}

Ruler::Ruler(const Piece& piece, double width, double least)
    : Ruler(stops_of(piece), width, least) {}

double Ruler::at(int64_t stop) const {
  if (stops_.size() < 2) return 0;
  const auto gaps = static_cast<double>(stops_.size() - 1);
  const double least = std::min(least_, width_ / gaps);
  const auto before = static_cast<double>(std::ranges::lower_bound(stops_, stop) - stops_.begin());
  return before * least +
         (width_ - gaps * least) * static_cast<double>(stop) / static_cast<double>(stops_.back());
}

double fitting_scale(std::span<const Lane> lanes, double room, double most,
                     const PieceWidth& width_of) {
  const auto fits = [&](double scale) {
    return std::ranges::all_of(lanes, [&](const Lane& lane) {
      double width = 0;
      for (const Piece& piece : lane.pieces) width += width_of(piece, scale);
      return width <= room;
    });
  };
  if (fits(most)) return most;
  double low = 0;
  double high = most;
  // Enough halvings to reach the scale of a tile of 2^63 elements.
  for (int round = 0; round < 90; ++round) {
    const double middle = (low + high) / 2;
    (fits(middle) ? low : high) = middle;
  }
  return low;
}

std::vector<std::string> wrapped(std::string_view text, double room,
                                 const std::function<double(std::string_view)>& width_of) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    size_t end = character_size(text);
    size_t last_break = 0;
    while (end < text.size()) {
      if (may_break_before(text, end)) last_break = end;
      const size_t next = end + character_size(text.substr(end));
      if (text[end] != ' ' && width_of(text.substr(0, next)) > room) break;
      end = next;
    }
    if (end < text.size() && last_break > 0) end = last_break;
    const std::string_view line = text.substr(0, end);
    lines.emplace_back(line.substr(0, line.find_last_not_of(' ') + 1));
    text.remove_prefix(end);
  }
  return lines;
}

}  // namespace tilewright::picture
