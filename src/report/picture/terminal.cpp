// A picture as text. Bars are ASCII, because Chinese terminals draw box characters twice as wide.
#include <algorithm>
#include <cmath>
#include <utility>

#include "report/escape.h"
#include "report/picture/render.h"
#include "report/picture/words.h"

namespace tilewright::picture {
namespace {

constexpr int kTerminalWidth = 80;
constexpr int kLeastBar = 28;
constexpr double kMostCharactersPerElement = 6;
constexpr int64_t kWidestGrid = 24;
constexpr std::string_view kMarkSigns = "#.!^";
constexpr std::string_view kKeySigns[] = {"###", "...", "!!!", "^^^", "[=]", "[-]", "( )", " ? "};
constexpr std::string_view kCoreCodes[] = {"34", "36", "33", "35", "32"};

std::string_view core_code(int64_t core) { return kCoreCodes[core % std::ssize(kCoreCodes)]; }

char sign_of(Mark mark) { return kMarkSigns[static_cast<int>(mark)]; }

std::string trimmed(std::string line) {
  line.erase(line.find_last_not_of(' ') + 1);
  return line + '\n';
}

/// The columns, out of `width`, that stand for a stretch of a tile.
Range columns_for(Range stretch, const Piece& piece, int width) {
  const Ruler ruler(piece, width, 1);
  return {std::llround(ruler.at(stretch.begin)), std::llround(ruler.at(stretch.end))};
}

class Terminal {
 public:
  Terminal(const Translator& say, Colour colour) : say_(say), colour_(colour) {}

  [[nodiscard]] std::string draw(const Picture& picture) const {
    const View& view = picture.view;
    std::string out = styled(printable(picture.title), "1", colour_) + '\n';
    out += paragraph("", printable(picture.subtitle));
    std::vector<Row> verdicts;
    for (const Verdict& verdict : view.verdicts) {
      verdicts.push_back({term_of(verdict, say_), verdict.reason});
    }
    out += table("", verdicts, "1") + table("", view.working, "2");
    for (const Panel& panel : view.panels) out += this->panel(panel);
    std::vector<Row> sketches;
    sketches.reserve(view.sketches.size());
    for (const Sketch& sketch : view.sketches) sketches.push_back({sketch.title, sketch.text});
    out += table(say_("One tile in UB", "UB 中的一个切块"), sketches, "2");
    out += table(say_("Tiling data", "Tiling 数据"), view.fields, "2");
    if (picture.is_operator) out += comparison(picture.compared);
    if (!view.warnings.empty()) out += '\n';
    for (const std::string& warning : view.warnings) {
      out += paragraph(styled(say_("warning: ", "警告："), "1;35", colour_), printable(warning),
                       columns_of(say_("warning: ", "警告：")));
    }
    for (const std::string& note : view.notes) {
      const std::string label = say_("note: ", "说明：");
      out += '\n' + paragraph(label, note, columns_of(label));
    }
    for (const ShownFinding& shown : merge_alike(picture.findings, picture.dir)) {
      out += '\n' + finding_text(shown.finding, picture.dir, colour_, say_.language);
    }
    return out;
  }

 private:
  static std::string paragraph(std::string lead, std::string_view text, int indent = 0) {
    std::string out;
    for (const std::string& line :
         wrapped(text, std::max(kTerminalWidth - indent, 30), columns_of)) {
      out += lead + line + '\n';
      lead.assign(indent, ' ');
    }
    return out;
  }

  [[nodiscard]] std::string heading(std::string_view title) const {
    return title.empty() ? "\n" : '\n' + styled(printable(title), "1", colour_) + '\n';
  }

  [[nodiscard]] std::string table(std::string_view title, const std::vector<Row>& rows,
                                  std::string_view label_code) const {
    if (rows.empty()) return "";
    int width = 0;
    int text_width = 0;
    for (const Row& row : rows) {
      width = std::max(width, columns_of(printable(row.label)) + 2);
      if (!row.note.empty()) text_width = std::max(text_width, columns_of(row.text));
    }
    std::string out = heading(title);
    for (const Row& row : rows) {
      std::string text = pad_left(row.text.empty() ? "-" : printable(row.text), text_width);
      if (!row.note.empty()) text += "  " + row.note;
      out += paragraph("  " + styled(pad_right(printable(row.label), width), label_code, colour_),
                       text, width + 2);
    }
    return out;
  }

  [[nodiscard]] std::string comparison(const std::vector<View>& views) const {
    if (views.empty() || views[0].measures.empty()) return "";
    std::vector<std::vector<std::string>> columns{{""}};
    for (const Row& row : views[0].measures) columns[0].push_back(row.label);
    for (const View& view : views) {
      if (view.measures.empty()) continue;
      columns.push_back({shortened(printable(view.name), 24)});
      for (const Row& row : view.measures) columns.back().push_back(row.text);
    }
    std::vector<std::string> lines(columns[0].size());
    for (const auto& column : columns) {
      const int width = 2 + columns_of(*std::ranges::max_element(column, {}, columns_of));
      for (size_t row = 0; row < lines.size(); ++row) {
        lines[row] += &column == columns.data() ? "  " + pad_right(column[row], width - 2)
                                                : pad_left(column[row], width);
      }
    }
    std::string out = heading(say_("Beside the balanced plan", "与 balanced 方案对比"));
    for (const std::string& line : lines) out += line + '\n';
    return out;
  }

  /// Each element as the number of its core, then the sign of its mark.
  [[nodiscard]] std::string grid(const Panel& panel) const {
    if (panel.columns == 0 || panel.columns > kWidestGrid) return "";
    const int digits =
        columns_of(std::to_string(std::ranges::max(panel.cells, {}, &Cell::core).core));
    std::string out = "  " + say_("the core of each element:", "每个元素所在的核：") + '\n';
    std::string line;
    for (int64_t at = 0; at < std::ssize(panel.cells); ++at) {
      const int64_t core = panel.cells[at].core;
      const auto mark = is_faulty(panel, at) ? Mark::Fault : mark_of_cell(panel, at);
      line += core == kNoCore
                  ? pad_left("?", digits)
                  : styled(pad_left(std::to_string(core), digits), core_code(core), colour_);
      line += {mark ? sign_of(*mark) : ' ', ' '};
      if ((at + 1) % panel.columns == 0 || at + 1 == std::ssize(panel.cells)) {
        out += trimmed("    " + line);
        line.clear();
      }
    }
    const std::string beyond = beyond_grid(panel, say_);
    return out + (beyond.empty() ? "\n" : "    " + beyond + "\n\n");
  }

  /// The signs between a tile's brackets, without its label.
  [[nodiscard]] int fill_width(const Piece& piece, double scale) const {
    const double wanted = std::min<double>(static_cast<double>(piece.tile.size()) * scale, 1000);
    const int least = 2 + std::min(4, static_cast<int>(piece.marks.size()));
    return std::max(least, static_cast<int>(wanted) - 2 - columns_of(piece_label(piece, say_)));
  }

  [[nodiscard]] int piece_width(const Piece& piece, double scale) const {
    return 2 + columns_of(piece_label(piece, say_)) +
           (piece.slot.folded() ? 2 : fill_width(piece, scale));
  }

  /// The piece, and the line under it that points at a fault.
  [[nodiscard]] std::pair<std::string, std::string> piece(const Piece& piece, double scale) const {
    const std::string label = piece_label(piece, say_);
    if (piece.slot.folded()) {
      return {fmt::format(" ({}) ", label), std::string(piece_width(piece, scale), ' ')};
    }
    const char plain = piece.short_last ? '-' : '=';
    const int width = fill_width(piece, scale);
    std::string fill(width, plain);
    std::string under(width, ' ');
    for (const Stretch& stretch : piece.marks) {
      const Range columns = columns_for(stretch.range, piece, width);
      (stretch.mark == Mark::Fault ? under : fill)
          .replace(columns.begin, columns.size(), columns.size(), sign_of(stretch.mark));
    }
    const Range clear = piece.marks.empty() || piece.label_space().empty()
                            ? Range{0, width}
                            : columns_for(piece.label_space(), piece, width);
    const size_t at = (clear.begin + clear.end + 1) / 2;
    under.insert(at, label.size(),
                 at > 0 && at < under.size() && under[at - 1] == under[at] ? under[at] : ' ');
    return {'[' + fill.insert(at, label) + ']', ' ' + under + ' '};
  }

  /// The widths of the columns of a panel's lanes.
  struct Columns {
    int name = 0, role = 0, bar = 0, range = 0, summary = 0;
    double scale = 0;
    bool notes_beside = false;

    [[nodiscard]] std::string indent() const { return pad_right("", 2 + name + role); }
  };

  [[nodiscard]] Columns columns_of_lanes(const Panel& panel) const {
    Columns columns;
    const auto widen = [](int& width, const std::string& text) {
      if (!text.empty()) width = std::max(width, columns_of(text) + 2);
    };
    for (const Lane& lane : panel.lanes) {
      if (lane.slot.folded()) continue;
      widen(columns.name, lane_name(lane, say_));
      widen(columns.role, role_name(lane.role, say_));
      widen(columns.range, range_text(lane.extent));
      widen(columns.summary, lane_summary(lane, say_));
    }
    const auto scale_in = [&](int room) {
      return fitting_scale(
          panel.lanes, room, kMostCharactersPerElement,
          [this](const Piece& piece, double at) { return piece_width(piece, at); });
    };
    const int room = kTerminalWidth - static_cast<int>(columns.indent().size());
    const int beside = room - columns.range - columns.summary;
    columns.notes_beside = beside >= kLeastBar && scale_in(beside) > 0;
    columns.scale = scale_in(columns.notes_beside ? beside : room);
    for (const Lane& lane : panel.lanes) widen(columns.bar, bar(lane, columns.scale).first);
    return columns;
  }

  /// The bar, and the line under it that points at a fault.
  [[nodiscard]] std::pair<std::string, std::string> bar(const Lane& lane, double scale) const {
    std::pair<std::string, std::string> lines;
    for (const Piece& one : lane.pieces) {
      const auto [text, pointer] = piece(one, scale);
      lines.first += text;
      lines.second += pointer;
    }
    lines.second.erase(lines.second.find_last_not_of(' ') + 1);
    return lines;
  }

  [[nodiscard]] std::string lane(const Lane& lane, const Columns& columns) const {
    const std::string indent = columns.indent();
    const std::string summary = lane_summary(lane, say_);
    if (lane.slot.folded()) {
      return pad_right("    :", static_cast<int>(indent.size())) +
             say_("{} ({})\n", "{}（{}）\n", summary, lane_name(lane, say_));
    }
    const auto quiet = [&](const std::string& text) { return styled(text, "2", colour_) + '\n'; };
    std::string out = "  " + pad_right(lane_name(lane, say_), columns.name) +
                      pad_right(role_name(lane.role, say_), columns.role);
    if (lane.pieces.empty()) return out + quiet(summary);
    const auto [signs, under] = bar(lane, columns.scale);
    const std::string pointer = under.empty() ? "" : indent + styled(under, "1;31", colour_) + '\n';
    const std::string range = range_text(lane.extent);
    out += styled(signs, core_code(lane.slot.first), colour_);
    if (columns.notes_beside) {
      return out + pad_right("", columns.bar - columns_of(signs)) +
             quiet(pad_right(range, columns.range) + summary) + pointer;
    }
    const bool one_line = columns_of(indent + range + summary) + 2 <= kTerminalWidth;
    return out + '\n' + pointer + indent +
           quiet(range + (one_line ? "  " : '\n' + indent) + summary);
  }

  [[nodiscard]] std::string legend(const Panel& panel) const {
    std::string out;
    std::string line;
    for (const LegendEntry& entry : legend_of(panel, say_)) {
      const bool has_grid = panel.columns > 0 && panel.columns <= kWidestGrid;
      if (entry.key == Key::Untouched && !has_grid) continue;
      const std::string item =
          fmt::format("  {} {} ", kKeySigns[static_cast<int>(entry.key)], printable(entry.text));
      if (columns_of(line + item) > kTerminalWidth) out += trimmed(std::exchange(line, ""));
      line += item;
    }
    return line.empty() ? "" : '\n' + out + trimmed(line);
  }

  [[nodiscard]] std::string panel(const Panel& panel) const {
    std::string out = heading(panel.title) + grid(panel);
    if (panel.unit != Unit::Elements) {
      out += say_("  lengths and ranges in {}:\n", "  长度和范围以{}为单位：\n",
                  unit_name(panel.unit, 2));
    }
    const Columns columns = columns_of_lanes(panel);
    for (const Lane& one : panel.lanes) out += lane(one, columns);
    return out + legend(panel);
  }

  const Translator& say_;
  Colour colour_;
};

}  // namespace

std::string to_terminal(const Picture& picture, Colour colour) {
  return Terminal(picture.say, colour).draw(picture);
}

}  // namespace tilewright::picture
