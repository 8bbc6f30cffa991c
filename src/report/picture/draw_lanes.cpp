// Draws a bar for each core, cut into its tiles.
#include <algorithm>

#include "report/picture/drawing.h"
#include "report/picture/words.h"

namespace tilewright::picture {
namespace {

constexpr double kBarHeight = 30;
constexpr double kLanePitch = 40;
constexpr double kFoldPitch = 28;
constexpr double kNoteHeight = 20;
constexpr double kTileGap = 4;
constexpr double kWidestElement = 104;
constexpr double kLeastMark = 6;
constexpr Font kName{13, Paint::Ink, Anchor::Start, true};
constexpr Font kNote{11.5, Paint::Muted};
constexpr Font kRange{12, Paint::Ink};
constexpr Font kLabel{12, Paint::Ink, Anchor::Middle};
constexpr Font kFoldLabel{11.5, Paint::Muted, Anchor::Middle};

class Lanes {
 public:
  Lanes(Canvas& canvas, Frame frame, const Panel& panel, const Translator& say)
      : canvas_(canvas), frame_(frame), panel_(panel), say_(say) {
    double note_width = 0;
    for (const Lane& lane : panel.lanes) {
      if (lane.slot.folded()) continue;
      name_width_ = std::max(name_width_, kName.width_of(lane_name(lane, say)) + 14);
      note_width = std::max({note_width, kRange.width_of(range_text(lane.extent)),
                             kNote.width_of(lane_summary(lane, say))});
    }
    const double room = frame.width - name_width_;
    notes_beside_ = note_width < room * 0.34 && fit(room - note_width - 12);
    if (!notes_beside_ && !fit(room)) {
      labels_need_room_ = false;
      fit(room);
    }
    for (const Lane& lane : panel.lanes) {
      double width = 0;
      for (const Piece& piece : lane.pieces) width += width_of(piece, scale_);
      bar_width_ = std::max(bar_width_, width);
    }
  }

  double draw() {
    double y = frame_.y;
    for (const Lane& lane : panel_.lanes) {
      if (lane.slot.folded()) {
        draw_fold(lane, y + 9);
        y += kFoldPitch;
      } else {
        draw_lane(lane, y);
        y += kLanePitch + (notes_beside_ || lane.pieces.empty() ? 0 : kNoteHeight);
      }
    }
    return y - (kLanePitch - kBarHeight);
  }

 private:
  bool fit(double room) {
    scale_ = fitting_scale(panel_.lanes, room, kWidestElement,
                           [this](const Piece& piece, double at) { return width_of(piece, at); });
    return scale_ > 0;
  }

  /// To scale, except that a short tile keeps room for its label.
  [[nodiscard]] double width_of(const Piece& piece, double scale) const {
    const double label = kLabel.width_of(piece_label(piece, say_));
    if (piece.slot.folded()) return label + (labels_need_room_ ? 36 : 8) + kTileGap;
    const double marks = piece.marks.empty() ? 0 : 2 * kLeastMark;
    const double least = labels_need_room_ ? label + 10 + marks : kLeastMark;
    return std::max(least + kTileGap, static_cast<double>(piece.tile.size()) * scale);
  }

  void draw_fold(const Lane& lane, double middle) {
    for (const double offset : {-6.0, 0.0, 6.0}) {
      canvas_.rect({frame_.x + 16, middle + offset - 1.2, 2.4, 2.4},
                   {Paint::Muted, Paint::None, 2});
    }
    canvas_.text(frame_.x + name_width_, middle,
                 say_("{} ({})", "{}（{}）", lane_summary(lane, say_), lane_name(lane, say_)),
                 kCaption);
  }

  void draw_lane(const Lane& lane, double y) {
    const double middle = y + kBarHeight / 2;
    const std::string role = role_name(lane.role, say_);
    canvas_.text(frame_.x, role.empty() ? middle : middle - 8, lane_name(lane, say_), kName);
    canvas_.text(frame_.x, middle + 9, role, kNote);
    const double left = frame_.x + name_width_;
    double x = left;
    for (const Piece& piece : lane.pieces) {
      const double width = width_of(piece, scale_);
      draw_piece(lane, piece, {x, y, width - kTileGap, kBarHeight});
      x += width;
    }
    const std::string summary = lane_summary(lane, say_);
    if (lane.pieces.empty()) {
      canvas_.text(left, middle, summary, kNote);
    } else if (notes_beside_) {
      canvas_.text(left + bar_width_ + 10, middle - 8, range_text(lane.extent), kRange);
      canvas_.text(left + bar_width_ + 10, middle + 9, summary, kNote);
    } else {
      const std::string both = range_text(lane.extent) + " · " + summary;
      const bool fits = kNote.width_of(both) <= frame_.width - name_width_;
      canvas_.text(left, y + kBarHeight + 11, fits ? both : summary, kNote);
    }
  }

  void draw_piece(const Lane& lane, const Piece& piece, Box box) {
    canvas_.begin_tip(piece_tip(panel_, lane, piece, say_));
    if (piece.slot.folded()) {
      canvas_.rect(box, kFoldLook);
      canvas_.text(box.x + box.width / 2, box.y + box.height / 2, piece_label(piece, say_),
                   kFoldLabel);
    } else {
      draw_tile(lane, piece, box);
    }
    canvas_.end_tip();
  }

  void draw_tile(const Lane& lane, const Piece& piece, Box box) {
    const Look look = tile_look(lane.slot.first, piece.short_last);
    const Ruler ruler(piece, box.width, kLeastMark);
    const auto part_of = [&](Range range) {
      return Box{box.x + ruler.at(range.begin), box.y, ruler.at(range.end) - ruler.at(range.begin),
                 box.height};
    };
    canvas_.rect(box, {look.fill, Paint::None, look.radius});
    for (const Stretch& stretch : piece.marks) {
      if (stretch.mark == Mark::Fault) continue;
      draw_mark(canvas_, part_of(stretch.range), stretch.mark, 2);
    }
    const Box clear = piece.marks.empty() ? box : part_of(piece.label_space());
    const std::string label = piece_label(piece, say_);
    if (clear.width >= kLabel.width_of(label) + 8) {
      canvas_.text(clear.x + clear.width / 2, box.y + box.height / 2, label, kLabel);
    } else if (box.width >= kLabel.width_of(label) + 6) {
      draw_backed_label(canvas_, box, label, kLabel, Paint::Page);
    }
    canvas_.rect(box, {Paint::None, look.stroke, look.radius, look.dashes, look.stroke_width});
    for (const Stretch& stretch : piece.marks) {
      if (stretch.mark == Mark::Fault) {
        draw_mark(canvas_, part_of(stretch.range), Mark::Fault, 3);
      }
    }
  }

  Canvas& canvas_;
  Frame frame_;
  const Panel& panel_;
  const Translator& say_;
  double name_width_ = 56;
  double bar_width_ = 0;
  double scale_ = 0;
  bool notes_beside_ = true;
  bool labels_need_room_ = true;
};

}  // namespace

Look tile_look(int64_t core, bool short_last) {
  return {tint_of(core), edge_of(core), 4, short_last ? "5 3" : "", short_last ? 1.8 : 1};
}

void draw_mark(Canvas& canvas, Box box, Mark mark, double radius) {
  if (mark == Mark::Fault) {
    canvas.rect(box, {Paint::None, Paint::Danger, radius, "", 2.4});
  } else if (mark == Mark::Overlap) {
    canvas.pattern(box, Pattern::Hatch, radius);
  } else {
    const bool padding = mark == Mark::Padding;
    canvas.rect(box, {padding ? Paint::Card : Paint::DangerTint, Paint::None, radius});
    canvas.pattern(box, padding ? Pattern::Dots : Pattern::Cross, radius);
  }
}

void draw_backed_label(Canvas& canvas, Box box, std::string_view text, const Font& font,
                       Paint backing) {
  const double width = font.width_of(text) + 4;
  const double x = box.x + box.width / 2;
  const double y = box.y + box.height / 2;
  canvas.rect({x - width / 2, y - font.size * 0.6, width, font.size * 1.2},
              {backing, Paint::None, 3});
  canvas.text(x, y, text, font);
}

double draw_lanes(Canvas& canvas, Frame frame, const Panel& panel, const Translator& say) {
  return Lanes(canvas, frame, panel, say).draw();
}

}  // namespace tilewright::picture
