// Draws one tile as it lies in UB, and what each input of a broadcast copies into it.
#include <algorithm>

#include "report/picture/drawing.h"

namespace tilewright::picture {
namespace {

constexpr double kLeastCard = 200;
constexpr double kGap = 12;
constexpr double kInset = 14;
constexpr double kCell = 13;
constexpr int64_t kMostCellsDown = 5;
constexpr int64_t kMostCellsAcross = 8;
constexpr int64_t kMostPadding = 3;
constexpr Look kRepeatedLook{Paint::Page, Paint::Muted, 2, "2 2", 0.8};

/// Not to scale: the labels give the sizes. Returns the bottom of the cells.
double draw_cells(Canvas& canvas, double x, double y, const Sketch& sketch) {
  const int64_t rows = std::min(sketch.rows, kMostCellsDown);
  const int64_t columns = std::min(sketch.columns, kMostCellsAcross);
  const auto span = [](int64_t cells) { return static_cast<double>(cells) * kCell; };
  const Font size{11.5, Paint::Muted, Anchor::Middle};
  const double left = x + size.width_of(grouped(sketch.rows)) + 6;
  const double top = y + 18;
  canvas.text((x + left - 6) / 2, top + span(rows) / 2 - 1, grouped(sketch.rows), size);
  canvas.text(std::max(left + span(columns) / 2, x + size.width_of(grouped(sketch.columns)) / 2),
              y + 8, grouped(sketch.columns), size);
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; ++column) {
      const bool repeated =
          (sketch.repeats_row && row > 0) || (sketch.repeats_column && column > 0);
      canvas.rect({left + span(column), top + span(row), kCell - 2, kCell - 2},
                  repeated ? kRepeatedLook : Look{tint_of(0), edge_of(0), 2});
    }
    if (sketch.padding == 0) continue;
    const Box padding{left + span(columns), top + span(row),
                      span(std::min(sketch.padding, kMostPadding)) - 2, kCell - 2};
    draw_mark(canvas, padding, Mark::Padding, 2);
    canvas.rect(padding, {Paint::None, Paint::Rule, 2});
  }
  return top + span(rows);
}

}  // namespace

double draw_sketches(Canvas& canvas, Frame frame, const View& view, const Translator& say) {
  const bool repeats = view.sketches.size() > 1;
  frame.y = canvas.paragraph(frame.x, frame.y, frame.width,
                             say("One tile in UB", "UB 中的一个切块"), kHeading);
  std::string key = say("Not to scale.", "示意图，不按比例。");
  if (repeats) {
    key += say(" Solid cells are copied, and dashed ones are repeated in UB.",
               "实心格由搬运得到，虚线格在 UB 中重复得到。");
  }
  if (view.sketches.front().padding != 0) key += say(" Dots are padding.", "点状部分是填充。");
  frame.y = 8 + canvas.paragraph(frame.x, frame.y + 2, frame.width, key, kCaption);
  const auto abreast =
      std::clamp<size_t>(static_cast<size_t>((frame.width + kGap) / (kLeastCard + kGap)), 1,
                         std::max<size_t>(view.sketches.size(), 2));
  const double width = (frame.width + kGap) / static_cast<double>(abreast) - kGap;
  const double room = width - 2 * kInset;
  for (size_t first = 0; first < view.sketches.size(); first += abreast) {
    const size_t count = std::min(abreast, view.sketches.size() - first);
    const auto left_of = [&](size_t index) {
      return frame.x + static_cast<double>(index) * (width + kGap);
    };
    Canvas contents(canvas.host());
    double bottom = frame.y;
    for (size_t index = 0; index < count; ++index) {
      const Sketch& sketch = view.sketches[first + index];
      const double x = left_of(index) + kInset;
      double y = contents.paragraph(x, frame.y + 10, room, sketch.title,
                                    {12.5, Paint::Ink, Anchor::Start, true});
      y = draw_cells(contents, x, y + 2, sketch);
      bottom = std::max(bottom, contents.paragraph(x, y + 6, room, sketch.text, kCaption) + 10);
    }
    for (size_t index = 0; index < count; ++index) {
      canvas.rect({left_of(index), frame.y, width, bottom - frame.y},
                  {Paint::Card, Paint::None, 8});
    }
    canvas.append(contents);
    frame.y = bottom + kGap;
  }
  return frame.y - kGap;
}

}  // namespace tilewright::picture
