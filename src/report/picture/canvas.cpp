// Draws shapes and text as SVG, in one palette with a light and a dark scheme.
#include "report/picture/canvas.h"

#include <fmt/core.h>

#include <cmath>
#include <iterator>

#include "report/escape.h"
#include "report/picture/words.h"

namespace tilewright::picture {
namespace {

struct Swatch {
  std::string_view light, dark;
};

// No core is red, which is kept for faults.
constexpr Swatch kPalette[] = {
    {"none", "none"},       {"#ffffff", "#14171c"}, {"#f4f6f9", "#1d222a"}, {"#d5dae3", "#39414e"},
    {"#586374", "#9da7b5"}, {"#1b2230", "#e8ebf0"}, {"#cf222e", "#ff8279"}, {"#ffe9e7", "#421f20"},
    {"#8a5a00", "#e8b84f"}, {"#fff6dc", "#342b14"},

    {"#d3e4fc", "#213c66"}, {"#c6eee3", "#16463d"}, {"#fce8bb", "#4f3d18"}, {"#e4dbfb", "#3c3066"},
    {"#daeec2", "#2f451b"}, {"#fad9ea", "#542841"}, {"#c9ebf7", "#174253"}, {"#eddfd0", "#473627"},

    {"#3573d1", "#6ea4f5"}, {"#14907a", "#45c4aa"}, {"#b97d0a", "#e3b04b"}, {"#7b57d0", "#ab8ff2"},
    {"#5c9420", "#92c757"}, {"#c2498a", "#e986ba"}, {"#1b8bb0", "#55bbdd"}, {"#96693c", "#c9a077"},
};
constexpr int kHues = static_cast<int>(Paint::Edge) - static_cast<int>(Paint::Tint);
static_assert(std::size(kPalette) == static_cast<int>(Paint::Edge) + kHues);

constexpr std::string_view kPatternIds[] = {"tw-hatch", "tw-dots", "tw-cross"};
constexpr std::string_view kFonts =
    "Inter,'Segoe UI','Helvetica Neue',Roboto,'PingFang SC','Microsoft YaHei','Noto Sans CJK SC',"
    "Arial,sans-serif";

std::string number(double value) { return fmt::format("{:g}", std::round(value * 10) / 10); }

/// The light colours are attributes, which every editor reads. Classes switch them to dark.
std::string paints(Paint fill, Paint stroke) {
  const int fill_index = static_cast<int>(fill);
  const int stroke_index = static_cast<int>(stroke);
  if (stroke == Paint::None) {
    return fmt::format(R"(class="f{}" fill="{}")", fill_index, kPalette[fill_index].light);
  }
  return fmt::format(R"(class="f{} s{}" fill="{}" stroke="{}")", fill_index, stroke_index,
                     kPalette[fill_index].light, kPalette[stroke_index].light);
}

std::string attributes(const Look& look) {
  std::string out = paints(look.fill, look.stroke);
  if (!look.dashes.empty()) out += fmt::format(R"( stroke-dasharray="{}")", look.dashes);
  if (look.stroke_width != 1) out += fmt::format(R"( stroke-width="{}")", look.stroke_width);
  return out;
}

std::string place(Box box, double radius) {
  return fmt::format(R"(x="{}" y="{}" width="{}" height="{}"{})", number(box.x), number(box.y),
                     number(std::max(0.0, box.width)), number(std::max(0.0, box.height)),
                     radius > 0 ? fmt::format(R"( rx="{}")", number(radius)) : "");
}

double ems_of(char byte) {
  const auto is_in = [byte](std::string_view set) { return set.find(byte) != set.npos; };
  const auto code = static_cast<uint8_t>(byte);
  if (code >= 0xe0) return 1;
  if (code >= 0xc0) return 0.85;
  if (code >= 0x80) return 0;
  if (is_in(" ,.:;'|!ijl")) return 0.3;
  if (is_in("()[]/-ftrI")) return 0.39;
  if (is_in("mwMW%@")) return 0.93;
  if (is_in("+=<>&#")) return 0.75;
  return byte >= 'A' && byte <= 'Z' ? 0.7 : 0.6;
}

}  // namespace

Paint tint_of(int64_t index) {
  return static_cast<Paint>(static_cast<int>(Paint::Tint) + index % kHues);
}

Paint edge_of(int64_t index) {
  return static_cast<Paint>(static_cast<int>(Paint::Edge) + index % kHues);
}

double Font::width_of(std::string_view text) const {
  double ems = 0;
  for (const char byte : text) ems += ems_of(byte);
  return ems * size * (bold ? 1.06 : 1);
}

std::vector<std::string> Font::lines(std::string_view text, double room) const {
  return wrapped(printable(text), room, [this](std::string_view part) { return width_of(part); });
}

void Canvas::rect(Box box, const Look& look) {
  body_ += fmt::format("<rect {} {}/>\n", place(box, look.radius), attributes(look));
}

void Canvas::pattern(Box box, Pattern pattern, double radius) {
  body_ += fmt::format("<rect {} fill=\"url(#{})\"/>\n", place(box, radius),
                       kPatternIds[static_cast<int>(pattern)]);
}

void Canvas::line(double x1, double y1, double x2, double y2, const Look& look) {
  body_ += fmt::format("<path d=\"M{} {}L{} {}\" {}/>\n", number(x1), number(y1), number(x2),
                       number(y2), attributes(look));
}

void Canvas::text(double x, double middle, std::string_view text, const Font& font) {
  constexpr std::string_view kAnchors[] = {"", R"( text-anchor="middle")", R"( text-anchor="end")"};
  if (text.empty()) return;
  body_ += fmt::format("<text x=\"{}\" y=\"{}\" font-size=\"{}\" {}{}{}>{}</text>\n", number(x),
                       number(middle + font.size * 0.36), number(font.size),
                       paints(font.paint, Paint::None), kAnchors[static_cast<int>(font.anchor)],
                       font.bold ? R"( font-weight="600")" : "", markup(text));
}

double Canvas::paragraph(double x, double top, double room, std::string_view text,
                         const Font& font) {
  for (const std::string& line : font.lines(text, room)) {
    this->text(x, top + font.line_height() / 2, line, font);
    top += font.line_height();
  }
  return top;
}

void Canvas::begin_tip(std::string_view tip) {
  body_ += host_ == Host::Figure
               ? fmt::format("<g><title>{}</title>\n", markup(tip))
               : fmt::format("<g class=\"tip\" tabindex=\"0\" role=\"img\" aria-label=\"{}\">\n",
                             markup(tip));
}

void Canvas::end_tip() { body_ += "</g>\n"; }

std::string Canvas::finish(double width, double height, std::string_view title,
                           std::string_view language_tag) const {
  const std::string size =
      fmt::format(R"(class="tw" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="{2}")",
                  std::ceil(width), std::ceil(height), kFonts);
  if (host_ == Host::Page) {
    return fmt::format("<svg {} role=\"group\" aria-label=\"{}\">\n{}</svg>\n", size, markup(title),
                       body_);
  }
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" {} xml:lang=\"{}\" role=\"img\">\n"
      "<title>{}</title>\n{}{}</svg>\n",
      size, language_tag, markup(title), definitions(), body_);
}

std::string Canvas::css_variables() {
  constexpr std::string_view kNames[] = {"page",   "card",        "rule",    "muted",       "ink",
                                         "danger", "danger-tint", "caution", "caution-tint"};
  std::string light;
  std::string dark;
  for (size_t index = 0; index < std::size(kNames); ++index) {
    const Swatch& swatch = kPalette[static_cast<size_t>(Paint::Page) + index];
    light += fmt::format("--{}:{};", kNames[index], swatch.light);
    dark += fmt::format("--{}:{};", kNames[index], swatch.dark);
  }
  return fmt::format(
      ":root{{color-scheme:light dark;--fonts:{};{}}}\n@media "
      "(prefers-color-scheme:dark){{:root{{{}}}}}",
      kFonts, light, dark);
}

std::string Canvas::definitions() {
  std::string dark;
  for (size_t index = 1; index < std::size(kPalette); ++index) {
    dark +=
        fmt::format(".tw .f{0}{{fill:{1}}}.tw .s{0}{{stroke:{1}}}", index, kPalette[index].dark);
  }
  return fmt::format(
      R"svg(<style>@media (prefers-color-scheme:dark){{{0}}}</style>
<defs>
<pattern id="{1}" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><path d="M2.5 0V5" {4} stroke-opacity=".4" stroke-width="1.3"/></pattern>
<pattern id="{2}" width="4" height="4" patternUnits="userSpaceOnUse"><circle cx="2" cy="2" r=".8" {5} fill-opacity=".7"/></pattern>
<pattern id="{3}" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><path d="M3 0V6M0 3H6" {6} stroke-opacity=".5"/></pattern>
</defs>
)svg",
      dark, kPatternIds[0], kPatternIds[1], kPatternIds[2], paints(Paint::None, Paint::Ink),
      paints(Paint::Muted, Paint::None), paints(Paint::None, Paint::Danger));
}

}  // namespace tilewright::picture
