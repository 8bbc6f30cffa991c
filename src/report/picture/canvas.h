// Draws shapes and text as SVG, in one palette with a light and a dark scheme.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tilewright::picture {

/// `Tint` and `Edge` each start a series: see `tint_of` and `edge_of`.
enum class Paint : uint8_t {
  None,
  Page,
  Card,
  Rule,
  Muted,
  Ink,
  Danger,
  DangerTint,
  Caution,
  CautionTint,
  Tint,
  Edge = Tint + 8,
};

/// The colours of a core, or of a queue's buffers. They repeat after eight.
Paint tint_of(int64_t index);
Paint edge_of(int64_t index);

enum class Pattern : uint8_t { Hatch, Dots, Cross };

struct Box {
  double x = 0, y = 0, width = 0, height = 0;

  [[nodiscard]] double right() const { return x + width; }
  [[nodiscard]] double bottom() const { return y + height; }
  [[nodiscard]] Box inset(double by) const {
    return {x + by, y + by, width - 2 * by, height - 2 * by};
  }
};

struct Look {
  Paint fill = Paint::None;
  Paint stroke = Paint::None;
  double radius = 0;
  std::string_view dashes;
  double stroke_width = 1;
};

enum class Anchor : uint8_t { Start, Middle, End };

struct Font {
  double size = 13;
  Paint paint = Paint::Ink;
  Anchor anchor = Anchor::Start;
  bool bold = false;

  /// An estimate that errs on the wide side, since the reader's fonts are not known.
  [[nodiscard]] double width_of(std::string_view text) const;
  [[nodiscard]] double line_height() const { return size * 1.5; }
  [[nodiscard]] std::vector<std::string> lines(std::string_view text, double room) const;
};

/// A figure stands alone, and has the browser's own tooltips. A part relies on its page for the
/// styles, patterns and tooltips.
enum class Host : uint8_t { Figure, Page };

class Canvas {
 public:
  explicit Canvas(Host host) : host_(host) {}

  [[nodiscard]] Host host() const { return host_; }

  void rect(Box box, const Look& look);
  void pattern(Box box, Pattern pattern, double radius = 0);
  void line(double x1, double y1, double x2, double y2, const Look& look);

  /// `middle` is the height of the middle of the text.
  void text(double x, double middle, std::string_view text, const Font& font);

  /// Wraps the text. Returns the bottom of its last line.
  double paragraph(double x, double top, double room, std::string_view text, const Font& font);

  /// What is drawn until `end_tip` shows `tip` when it is pointed at or has the focus.
  void begin_tip(std::string_view tip);
  void end_tip();

  /// Draws `other` over what is here.
  void append(const Canvas& other) { body_ += other.body_; }

  [[nodiscard]] std::string finish(double width, double height, std::string_view title,
                                   std::string_view language_tag) const;

  /// The styles and patterns that the parts of a page share.
  static std::string definitions();

  /// The palette and the fonts, for a page's own styles.
  static std::string css_variables();

 private:
  Host host_;
  std::string body_;
};

}  // namespace tilewright::picture
