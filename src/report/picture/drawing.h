// The parts of a picture that the figure and the page both draw.
#pragma once

#include "report/picture/canvas.h"
#include "report/picture/picture.h"

namespace tilewright::picture {

/// Where a part starts, and how wide it may be. Each function returns the bottom of what it drew.
struct Frame {
  double x = 0, y = 0, width = 0;
};

/// The tensor as a grid or a strip, a bar for each core, and the legend.
double draw_panel(Canvas& canvas, Frame frame, const Panel& panel, const Translator& say);

/// A bar for each core.
double draw_lanes(Canvas& canvas, Frame frame, const Panel& panel, const Translator& say);

/// A card for the first tile, and one for each input of a broadcast.
double draw_sketches(Canvas& canvas, Frame frame, const View& view, const Translator& say);

/// A card for each split.
double draw_verdicts(Canvas& canvas, Frame frame, const View& view, const Translator& say);

/// Every buffer and the free space, to scale, and a key with their ranges.
double draw_ub(Canvas& canvas, Frame frame, const UbMap& ub, const Translator& say);

void draw_mark(Canvas& canvas, Box box, Mark mark, double radius);

/// A label that stays legible over a pattern.
void draw_backed_label(Canvas& canvas, Box box, std::string_view text, const Font& font,
                       Paint backing);

Look tile_look(int64_t core, bool short_last);

constexpr Font kHeading{13, Paint::Ink, Anchor::Start, true};
constexpr Font kCaption{12, Paint::Muted};
constexpr Look kFoldLook{Paint::None, Paint::Muted, 4, "1 3"};

}  // namespace tilewright::picture
