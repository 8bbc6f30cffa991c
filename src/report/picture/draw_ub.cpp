// Draws a core's Unified Buffer: every buffer and the free space, to scale.
#include <algorithm>

#include "report/escape.h"
#include "report/picture/drawing.h"
#include "report/picture/words.h"

namespace tilewright::picture {
namespace {

constexpr double kUbBarHeight = 36;
constexpr double kRowPitch = 40;
constexpr double kLeastWidth = 5;
constexpr double kEntryWidth = 280;
constexpr double kEntryHeight = 40;
constexpr Font kUbLabel{11.5, Paint::Ink, Anchor::Middle};
constexpr int kFree = -1;
constexpr int kScratch = -2;

/// The buffers, then what is left on either side of the start of the scratch area.
std::vector<Region> regions_of(const UbMap& ub, const Translator& say) {
  std::vector<Region> regions = ub.buffers;
  const int64_t scratch = ub.scratch.empty() ? ub.capacity : ub.scratch.begin;
  for (const Region& rest :
       {Region{say("free", "空闲"), {ub.used(), scratch}, kFree},
        Region{say("free, but some calls use it as scratch", "空闲，但部分接口用作临时空间"),
               {std::max(ub.used(), scratch), ub.capacity},
               kScratch}}) {
    if (!rest.bytes.empty()) regions.push_back(rest);
  }
  return regions;
}

void draw_region(Canvas& canvas, Box box, const Region& region) {
  if (region.group >= 0) {
    return canvas.rect(box, {tint_of(region.group), edge_of(region.group), 3});
  }
  canvas.rect(box, {Paint::Card, Paint::Rule, 3});
  if (region.group == kScratch) canvas.pattern(box, Pattern::Dots, 3);
}

std::string extent_of(const Region& region, const Translator& say) {
  return fmt::format("{} · {}", say.bytes(region.bytes.size()), range_text(region.bytes));
}

Ruler ruler_for(Frame frame, const std::vector<Region>& regions, int64_t capacity) {
  std::vector<int64_t> stops{0, capacity};
  for (const Region& region : regions)
    stops.insert(stops.end(), {region.bytes.begin, region.bytes.end});
  return {std::move(stops), frame.width, kLeastWidth};
}

double draw_key(Canvas& canvas, Frame frame, const std::vector<Region>& regions,
                const Translator& say) {
  const int columns = std::max(1, static_cast<int>(frame.width / kEntryWidth));
  const double pitch = frame.width / columns;
  double y = frame.y - kEntryHeight;
  for (int index = 0; index < std::ssize(regions); ++index) {
    if (index % columns == 0) y += kEntryHeight;
    const double x = frame.x + index % columns * pitch;
    const Font name{12.5};
    draw_region(canvas, {x + 1, y + 3, 12, 28}, regions[index]);
    std::string text = printable(regions[index].name);
    while (name.width_of(text) > pitch - 26) text = shortened(text, columns_of(text) - 1);
    canvas.text(x + 22, y + 8, text, name);
    canvas.text(x + 22, y + 26, extent_of(regions[index], say), {11.5, Paint::Muted});
  }
  return y + kEntryHeight - 4;
}

}  // namespace

double draw_ub(Canvas& canvas, Frame frame, const UbMap& ub, const Translator& say) {
  const std::vector<Region> regions = regions_of(ub, say);
  const Ruler ruler = ruler_for(frame, regions, ub.capacity);
  std::vector<int64_t> row_ends;
  const auto box_of = [&](Range bytes, double row) {
    return Box{frame.x + ruler.at(bytes.begin), frame.y + row * kRowPitch,
               ruler.at(bytes.end) - ruler.at(bytes.begin) - 2, kUbBarHeight};
  };
  for (const Region& region : regions) {
    // Buffers that share bytes, as those of a pool do, go one under another.
    auto row =
        std::ranges::find_if(row_ends, [&](int64_t end) { return end <= region.bytes.begin; });
    if (row == row_ends.end()) row = row_ends.insert(row, 0);
    *row = region.bytes.end;
    const Box box = box_of(region.bytes, static_cast<double>(row - row_ends.begin()));
    canvas.begin_tip(printable(region.name) + '\n' + extent_of(region, say));
    draw_region(canvas, box, region);
    if (region.group != kScratch && kUbLabel.width_of(printable(region.name)) + 6 <= box.width) {
      canvas.text(box.x + box.width / 2, box.y + box.height / 2, printable(region.name), kUbLabel);
    }
    canvas.end_tip();
  }
  const int64_t excess = ub.used() - ub.capacity;
  const double height = static_cast<double>(row_ends.size() - 1) * kRowPitch + kUbBarHeight;
  if (excess > 0) {
    Box box = box_of({ub.capacity, ub.used()}, 0);
    box.height = height;
    draw_mark(canvas, box, Mark::Fault, 3);
  }
  const std::string summary =
      excess > 0 ? say("The buffers need {}, but UB has {}: the outlined {} do not fit.",
                       "缓冲区共需 {}，而 UB 只有 {}：框出的 {}放不下。", say.bytes(ub.used()),
                       grouped(ub.capacity), grouped(excess) + say("", " 字节"))
                 : say("{} of {} are in use.", "已用 {}，共 {}。", grouped(ub.used()),
                       say.bytes(ub.capacity));
  frame.y = 12 + canvas.paragraph(frame.x, frame.y + height + 6, frame.width, summary,
                                  {12, excess > 0 ? Paint::Danger : Paint::Muted});
  return draw_key(canvas, frame, regions, say);
}

}  // namespace tilewright::picture
