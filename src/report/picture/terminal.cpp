// A picture as text. Bars are ASCII, because Chinese terminals draw box characters twice as wide.
#include <algorithm>
#include <cmath>
#include <utility>

#include "report/escape.h"
#include "report/picture/render.h"
#include "report/picture/words.h"

namespace tilewright::picture {
namespace {

constexpr int kWidth = 80;
constexpr double kWidestElement = 4;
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

/// The columns, out of `width`, that stand for a stretch of a tile. Never none.
Range columns_for(Range stretch, int64_t size, int width) {
  const auto at = [&](int64_t element) {
    return std::llround(static_cast<double>(element) / static_cast<double>(size) * width);
  };
  const int64_t begin =
      std::clamp<int64_t>(at(stretch.begin), stretch.begin > 0 ? 1 : 0, width - 1);
  return {begin, std::clamp<int64_t>(at(stretch.end), begin + 1, width)};
}

class Terminal {
 public:
  Terminal(const Voice& say, Colour colour) : say_(say), colour_(colour) {}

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
    out += table(say_("Tiling data", "Tiling 数据"), view.fields, "2");
    if (picture.is_operator) out += comparison(picture.compared);
    if (!view.warnings.empty()) out += '\n';
    for (const std::string& warning : view.warnings) {
      out += paragraph(styled(say_("warning: ", "警告："), "1;35", colour_), printable(warning),
                       columns_of(say_("warning: ", "警告：")));
    }
    for (const Finding& finding : picture.findings) {
      out += '\n' + finding_text(finding, picture.dir, colour_);
    }
    return out;
  }

 private:
  static std::string paragraph(std::string lead, std::string_view text, int indent = 0) {
    std::string out;
    for (const std::string& line : wrapped(text, std::max(kWidth - indent, 30), columns_of)) {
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
    for (const Row& row : rows) width = std::max(width, columns_of(printable(row.label)) + 2);
    std::string out = heading(title);
    for (const Row& row : rows) {
      out += paragraph("  " + styled(pad_right(printable(row.label), width), label_code, colour_),
                       row.text.empty() ? "-" : printable(row.text), width + 2);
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
    return out + '\n';
  }

  /// The signs between a tile's brackets, without its label.
  [[nodiscard]] int fill_width(const Piece& piece, double scale) const {
    const double wanted = std::min<double>(static_cast<double>(piece.tile.size()) * scale, 1000);
    const int least = 2 + std::min(2, static_cast<int>(piece.marks.size()));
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
      return {" (" + label + ") ", std::string(piece_width(piece, scale), ' ')};
    }
    const char plain = piece.short_last ? '-' : '=';
    const int width = fill_width(piece, scale);
    std::string fill(width, plain);
    std::string under(width, ' ');
    for (const Stretch& stretch : piece.marks) {
      const Range columns = columns_for(stretch.range, piece.tile.size(), width);
      (stretch.mark == Mark::Fault ? under : fill)
          .replace(columns.begin, columns.size(), columns.size(), sign_of(stretch.mark));
    }
    const size_t first = fill.find(plain);
    const size_t at =
        first == std::string::npos
            ? width / 2
            : (first + std::min(fill.find_first_not_of(plain, first), fill.size()) + 1) / 2;
    under.insert(at, label.size(),
                 at < under.size() && under[at - 1] == under[at] ? under[at] : ' ');
    return {'[' + fill.insert(at, label) + ']', ' ' + under + ' '};
  }

  [[nodiscard]] std::string lanes(const Panel& panel) const {
    int name_width = 0;
    int role_width = 0;
    for (const Lane& lane : panel.lanes) {
      if (lane.slot.folded()) continue;
      name_width = std::max(name_width, columns_of(lane_name(lane, say_)) + 2);
      if (lane.role != Role::None) {
        role_width = std::max(role_width, columns_of(role_name(lane.role, say_)) + 2);
      }
    }
    const std::string indent(2 + name_width + role_width, ' ');
    const int room = kWidth - static_cast<int>(indent.size());
    const double scale =
        fitting_scale(panel.lanes, room, kWidestElement,
                      [this](const Piece& piece, double at) { return piece_width(piece, at); });
    const auto note_of = [&](const Lane& lane) {
      return (lane.tiles > 0 ? range_text(lane.extent) + "  " : "") + lane_summary(lane, say_);
    };
    int bar_width = 0;
    int note_width = 0;
    for (const Lane& lane : panel.lanes) {
      int width = 0;
      for (const Piece& piece : lane.pieces) width += piece_width(piece, scale);
      bar_width = std::max(bar_width, width);
      if (!lane.slot.folded()) note_width = std::max(note_width, columns_of(note_of(lane)));
    }
    std::string out;
    for (const Lane& lane : panel.lanes) {
      if (lane.slot.folded()) {
        out += fmt::format("{}{} ({})\n", pad_right("    :", static_cast<int>(indent.size())),
                           lane_summary(lane, say_), lane_name(lane, say_));
        continue;
      }
      out += "  " + pad_right(lane_name(lane, say_), name_width) +
             pad_right(role_name(lane.role, say_), role_width);
      out += bar(lane, scale, indent, bar_width + 2 + note_width <= room ? bar_width + 2 : 0,
                 note_of(lane));
    }
    return out;
  }

  /// The note stands `note_column` after the bar's start, or under the bar if that is 0.
  [[nodiscard]] std::string bar(const Lane& lane, double scale, const std::string& indent,
                                int note_column, const std::string& note) const {
    const std::string quiet_note = styled(note, "2", colour_) + '\n';
    if (lane.pieces.empty()) return quiet_note;
    std::string bar;
    std::string under;
    for (const Piece& one : lane.pieces) {
      const auto [text, pointer] = piece(one, scale);
      bar += text;
      under += pointer;
    }
    std::string out = styled(bar, core_code(lane.slot.first), colour_);
    out += note_column > 0 ? std::string(note_column - columns_of(bar), ' ') + quiet_note : "\n";
    if (const size_t last = under.rfind('^'); last != std::string::npos) {
      out += indent + styled(under.substr(0, last + 1), "1;31", colour_) + '\n';
    }
    return note_column > 0 ? out : out + indent + quiet_note;
  }

  [[nodiscard]] std::string legend(const Panel& panel) const {
    std::string out;
    std::string line;
    for (const LegendEntry& entry : legend_of(panel, say_)) {
      const bool has_grid = panel.columns > 0 && panel.columns <= kWidestGrid;
      if (entry.key == Key::Untouched && !has_grid) continue;
      const std::string item =
          fmt::format("  {} {} ", kKeySigns[static_cast<int>(entry.key)], printable(entry.text));
      if (columns_of(line + item) > kWidth) out += trimmed(std::exchange(line, ""));
      line += item;
    }
    return line.empty() ? "" : '\n' + out + trimmed(line);
  }

  [[nodiscard]] std::string panel(const Panel& panel) const {
    return heading(panel.title) + grid(panel) + lanes(panel) + legend(panel);
  }

  const Voice& say_;
  Colour colour_;
};

}  // namespace

std::string to_terminal(const Picture& picture, Colour colour) {
  return Terminal(picture.say, colour).draw(picture);
}

}  // namespace tilewright::picture
