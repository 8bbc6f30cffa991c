// Draws one tensor: its grid or strip, the bars of its cores, and the legend.
#include <algorithm>

#include "report/picture/drawing.h"
#include "report/picture/words.h"

namespace tilewright::picture {
namespace {

constexpr double kWidestCell = 48;
constexpr double kTallGridCell = 24;
constexpr double kGridHeight = 340;
constexpr double kStripHeight = 28;
constexpr double kLeastStub = 9;
constexpr double kCaptionHeight = 26;
constexpr Look kUntouchedLook{Paint::Page, Paint::Rule, 3};

/// The bars are the key to the colours. Where some are folded away, the cells name their cores.
bool cells_name_cores(const Panel& panel) {
  return std::ranges::any_of(panel.lanes, [](const Lane& lane) { return lane.slot.folded(); });
}

void draw_cell(Canvas& canvas, Box box, const Panel& panel, int64_t element, const Font& font) {
  const int64_t core = panel.cells[element].core;
  const std::optional<Mark> mark = mark_of_cell(panel, element);
  if (core == kNoCore && element >= panel.length) return;
  const bool inside = element < panel.length;
  canvas.rect(box, core == kNoCore ? kUntouchedLook : Look{tint_of(core), Paint::None, 3});
  if (mark) draw_mark(canvas, box, *mark, 3);
  const int64_t number = cells_name_cores(panel) ? core : element;
  if (!inside || number == kNoCore || font.size < 7.5) return;
  if (mark) {
    draw_backed_label(canvas, box, std::to_string(number), font, tint_of(core));
  } else {
    canvas.text(box.x + box.width / 2, box.y + box.height / 2, std::to_string(number), font);
  }
}

double draw_grid(Canvas& canvas, Frame frame, const Panel& panel, double pitch) {
  Font font{1, Paint::Ink, Anchor::Middle};
  const int64_t largest =
      cells_name_cores(panel) ? panel.lanes.back().slot.first : panel.length - 1;
  font.size = std::min(12.5, (pitch - 6) / font.width_of(std::to_string(largest)));
  const auto box_of = [&](int64_t element) {
    const int64_t row = element / panel.columns;
    return Box{frame.x + static_cast<double>(element % panel.columns) * pitch,
               frame.y + static_cast<double>(row) * pitch, pitch - 2, pitch - 2};
  };
  const int64_t count = std::ssize(panel.cells);
  for (int64_t at = 0; at < count; ++at) draw_cell(canvas, box_of(at), panel, at, font);
  // An outline round each row's share of a core, so that the split reads without colour.
  const auto outline = [&](const auto& key_of, const auto& draw) {
    for (int64_t begin = 0, end = 1; begin < count; begin = end++) {
      while (end < count && end % panel.columns != 0 && key_of(end) == key_of(begin)) ++end;
      Box box = box_of(begin);
      box.width = box_of(end - 1).right() - box.x;
      draw(key_of(begin), box);
    }
  };
  outline([&](int64_t at) { return panel.cells[at].core; },
          [&](int64_t core, Box box) {
            if (core != kNoCore) canvas.rect(box.inset(0.4), {Paint::None, edge_of(core), 3});
          });
  outline([&](int64_t at) { return is_faulty(panel, at); },
          [&](bool faulty, Box box) {
            if (faulty) draw_mark(canvas, box.inset(0.4), Mark::Fault, 3);
          });
  return box_of(count - 1).bottom();
}

/// The tensor to scale, then its padding and overrun, which are widened until they can be seen.
class Strip {
 public:
  Strip(Frame frame, const Panel& panel) : frame_(frame), panel_(panel) {
    const auto stub = [&](Range range) {
      const double share = static_cast<double>(range.size()) / static_cast<double>(panel.length);
      return range.empty() ? 0 : std::clamp(share * frame.width, kLeastStub, frame.width / 6);
    };
    padding_ = stub(panel.padding);
    overrun_ = stub(panel.overrun);
    tensor_ = frame.width - padding_ - overrun_;
  }

  double draw(Canvas& canvas, const Translator& say) const {
    const int64_t count = std::ssize(panel_.cells);
    const double step = tensor_ / static_cast<double>(count);
    const auto runs = [&](auto member, const auto& draw) {
      for (int64_t begin = 0, end = 1; begin < count; begin = end++) {
        while (end < count && panel_.cells[end].*member == panel_.cells[begin].*member) ++end;
        draw(panel_.cells[begin].*member,
             box(static_cast<double>(begin) * step, static_cast<double>(end - begin) * step));
      }
    };
    std::vector<Box> marked;
    runs(&Cell::core, [&](int64_t core, Box part) { draw_share(canvas, part, core); });
    runs(&Cell::overlap, [&](bool overlap, Box part) {
      if (overlap) draw_mark(canvas, marked.emplace_back(part), Mark::Overlap, 0);
    });
    if (padding_ > 0) draw_mark(canvas, box(tensor_, padding_), Mark::Padding, 2);
    if (overrun_ > 0) draw_mark(canvas, box(tensor_ + padding_, overrun_), Mark::Overrun, 2);
    if (panel_.fault) {
      const double width = std::max(6.0, at(panel_.fault->end) - at(panel_.fault->begin));
      const Box fault = box(std::min(at(panel_.fault->begin), frame_.width - width), width);
      draw_mark(canvas, fault, Mark::Fault, 2);
      marked.insert(marked.end(), {{fault.x}, {fault.right()}});
    }
    std::ranges::sort(marked, {}, &Box::x);
    runs(&Cell::core, [&](int64_t core, Box part) {
      if (core != kNoCore) label_share(canvas, part, core, marked, say);
    });
    const double bottom = frame_.y + kStripHeight;
    for (const double x : {frame_.x + 0.5, frame_.x + tensor_ - 0.5}) {
      canvas.line(x, bottom + 2, x, bottom + 17, {Paint::None, Paint::Muted});
    }
    canvas.text(frame_.x + 5, bottom + 11, "0", {11.5, Paint::Muted});
    canvas.text(frame_.x + tensor_ - 5, bottom + 11, grouped(panel_.length),
                {11.5, Paint::Muted, Anchor::End});
    return bottom + 18;
  }

 private:
  [[nodiscard]] Box box(double x, double width) const {
    return {frame_.x + x, frame_.y, width, kStripHeight};
  }

  [[nodiscard]] double at(int64_t element) const {
    const auto along = [element](Range range, double width) {
      if (range.empty()) return 0.0;
      const int64_t done = std::clamp(element, range.begin, range.end) - range.begin;
      return width * static_cast<double>(done) / static_cast<double>(range.size());
    };
    return along({0, panel_.length}, tensor_) + along(panel_.padding, padding_) +
           along(panel_.overrun, overrun_);
  }

  static void draw_share(Canvas& canvas, Box part, int64_t core) {
    const bool roomy = part.width >= 6;
    if (roomy) part.width -= 2;
    if (core == kNoCore) return canvas.rect(part, kUntouchedLook);
    canvas.rect(part, {tint_of(core), roomy ? edge_of(core) : Paint::None, roomy ? 3.0 : 0});
  }

  /// The widest stretch of `part` that is clear of `marked`, which is in order.
  static Box label_space(Box part, const std::vector<Box>& marked) {
    Box widest{part.x, part.y, 0, part.height};
    double x = part.x;
    const auto reach = [&](double end) {
      end = std::min(end, part.right());
      if (end - x > widest.width) widest = {x, part.y, end - x, part.height};
    };
    for (const Box& mark : marked) {
      reach(mark.x);
      x = std::max(x, mark.right());
    }
    reach(part.right());
    return widest;
  }

  void label_share(Canvas& canvas, Box part, int64_t core, const std::vector<Box>& marked,
                   const Translator& say) const {
    part.width -= 2;
    const Box clear = label_space(part, marked);
    for (const auto& [label, size] :
         {std::pair(holder_name(core, panel_.lanes[0].is_group, say), 12.0),
          std::pair(std::to_string(core), 11.0), std::pair(std::to_string(core), 9.5)}) {
      const Font font{size, Paint::Ink, Anchor::Middle};
      if (font.width_of(label) + (size > 10 ? 8 : 2) > clear.width) continue;
      return canvas.text(clear.x + clear.width / 2, clear.y + clear.height / 2, label, font);
    }
    const Font font{9.5, Paint::Ink, Anchor::Middle};
    if (font.width_of(std::to_string(core)) + 4 <= part.width) {
      draw_backed_label(canvas, part, std::to_string(core), font, tint_of(core));
    }
  }

  Frame frame_;
  const Panel& panel_;
  double tensor_, padding_, overrun_;
};

void draw_key(Canvas& canvas, Box box, Key key) {
  if (key == Key::Tile || key == Key::ShortTile) {
    return canvas.rect(box, tile_look(0, key == Key::ShortTile));
  }
  if (key == Key::Fold) return canvas.rect(box, kFoldLook);
  if (key == Key::Untouched) return canvas.rect(box, kUntouchedLook);
  draw_mark(canvas, box, static_cast<Mark>(key), 3);
  if (key != Key::Fault) canvas.rect(box, {Paint::None, Paint::Rule, 3});
}

double draw_legend(Canvas& canvas, Frame frame, const Panel& panel, const Translator& say) {
  constexpr double kKeyWidth = 34;
  double x = 0;
  double bottom = frame.y;
  for (const LegendEntry& entry : legend_of(panel, say)) {
    const double width = kKeyWidth + kCaption.width_of(entry.text);
    if (x > 0 && x + width > frame.width) {
      x = 0;
      frame.y = bottom + 6;
    }
    draw_key(canvas, {frame.x + x + 1, frame.y + 1, 26, 16}, entry.key);
    bottom = canvas.paragraph(frame.x + x + kKeyWidth, frame.y, frame.width - kKeyWidth, entry.text,
                              kCaption);
    x += width + 18;
  }
  return bottom;
}

}  // namespace

double draw_panel(Canvas& canvas, Frame frame, const Panel& panel, const Translator& say) {
  if (!panel.title.empty()) {
    frame.y = canvas.paragraph(frame.x, frame.y, frame.width, panel.title, kHeading) + 4;
  }
  const auto captioned = [&](Frame part, const std::string& caption) {
    canvas.text(part.x, part.y + 9, caption, kCaption);
    return Frame{part.x, part.y + kCaptionHeight, part.width};
  };
  const Prose holder =
      !panel.lanes.empty() && panel.lanes[0].is_group ? tr("group", "组") : tr("core", "核");
  const Prose units[] = {tr("elements", "元素个数"), tr("rows", "行数"), tr("columns", "列数")};
  Frame lanes = frame;
  double bottom = frame.y;
  if (panel.columns > 0) {
    const auto columns = static_cast<double>(panel.columns);
    const std::string caption =
        cells_name_cores(panel) ? say("The core of each element", "每个元素所在的核")
                                : say("Element indexes, coloured by core", "元素下标，按核着色");
    const bool beside = panel.columns <= 16 && frame.width > 700;
    const double rows = static_cast<double>(panel.cells.size()) / columns;
    const double pitch = std::min({kWidestCell, frame.width * (beside ? 0.44 : 1) / columns,
                                   std::max(kTallGridCell, kGridHeight / rows)});
    bottom =
        draw_grid(canvas, captioned(frame, caption), panel, beside ? pitch : std::min(pitch, 30.0));
    const double taken = std::max(pitch * columns, kCaption.width_of(caption)) + 28;
    bottom = canvas.paragraph(frame.x, bottom + 2, taken - 28, beyond_grid(panel, say), kCaption);
    lanes = beside ? Frame{frame.x + taken, frame.y, frame.width - taken}
                   : Frame{frame.x, bottom + 16, frame.width};
  } else if (panel.length > 0) {
    const Prose whole = panel.is_level ? tr("All {}", "全部 {}", amount(panel.length, panel.unit))
                                       : tr("The tensor", "整个张量");
    const Frame strip = captioned(frame, say("{}, coloured by {}", "{}，按{}着色", whole, holder));
    lanes.y = Strip(strip, panel).draw(canvas, say) + 14;
  }
  lanes =
      captioned(lanes, say("Each {}'s tiles, with their lengths in {}", "各{}的切块及其长度（{}）",
                           holder, units[static_cast<int>(panel.unit)]));
  bottom = std::max(bottom, draw_lanes(canvas, lanes, panel, say));
  return draw_legend(canvas, {frame.x, bottom + 20, frame.width}, panel, say);
}

}  // namespace tilewright::picture
