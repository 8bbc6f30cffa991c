// A picture as one SVG figure.
#include <algorithm>
#include <cmath>

#include "base/rule_table.h"
#include "report/escape.h"
#include "report/picture/drawing.h"
#include "report/picture/render.h"
#include "report/picture/words.h"

namespace tilewright::picture {
namespace {

constexpr double kWidth = 920;
constexpr double kMargin = 28;
constexpr double kInner = kWidth - 2 * kMargin;
constexpr double kIconWidth = 64;
constexpr size_t kMostPanels = 3;
constexpr size_t kMostFindings = 3;
constexpr Font kTerm{14.5, Paint::Ink, Anchor::Start, true};
constexpr Font kReason{12.5, Paint::Muted};

/// Three cores, or three tiles, that are or are not all alike.
void draw_icon(Canvas& canvas, double x, double middle, const Verdict& verdict) {
  for (int index = 0; index < 3; ++index) {
    if (verdict.within_core) {
      const double width = !verdict.even && index == 2 ? 5 : 11;
      canvas.rect({x + index * 13.5, middle - 8, width, 16}, {tint_of(0), edge_of(0), 2});
    } else {
      const double width = !verdict.even && index > 0 ? 26 : 38;
      canvas.rect({x, middle - 15 + index * 11, width, 8}, {tint_of(index), edge_of(index), 2});
    }
  }
}

double draw_working(Canvas& canvas, double y, const std::vector<Row>& rows) {
  if (rows.empty()) return y;
  constexpr Font kLabel{12.5, Paint::Muted};
  double label_width = 0;
  for (const Row& row : rows) label_width = std::max(label_width, kLabel.width_of(row.label) + 18);
  canvas.line(kMargin, y + 18, kWidth - kMargin, y + 18, {Paint::None, Paint::Rule});
  y += 28;
  for (const Row& row : rows) {
    canvas.paragraph(kMargin, y + 3, label_width, row.label, kLabel);
    y = canvas.paragraph(kMargin + label_width, y + 3, kInner - label_width, row.text, {12.5});
  }
  return y;
}

/// The tiling data follows the arithmetic in one row, without the fields that a plan leaves unused.
std::vector<Row> working_and_fields(const View& view, const Translator& say) {
  const bool annotated = !view.fields.empty() && !view.fields[0].note.empty();
  std::string fields;
  for (const Row& field : view.fields) {
    if (annotated && field.note.empty()) continue;
    fields += fmt::format("{}{}={}", fields.empty() ? "" : ", ", field.label, field.text);
  }
  std::vector<Row> rows = view.working;
  if (!fields.empty()) rows.push_back({say("tiling data", "Tiling 数据"), shortened(fields, 480)});
  return rows;
}

double draw_notice(Canvas& canvas, double y, const Row& notice, bool grave) {
  const Paint accent = grave ? Paint::Danger : Paint::Caution;
  Canvas words(Host::Figure);
  double bottom = words.paragraph(kMargin + 14, y + 8, kInner - 28, notice.label,
                                  {12.5, accent, Anchor::Start, true});
  bottom = words.paragraph(kMargin + 14, bottom, kInner - 28, notice.text, {12.5}) + 8;
  canvas.rect({kMargin, y, kInner, bottom - y},
              {grave ? Paint::DangerTint : Paint::CautionTint, Paint::None, 8});
  canvas.append(words);
  return bottom;
}

double draw_findings(Canvas& canvas, double y, const Picture& picture) {
  std::vector<ShownFinding> merged = merge_alike(picture.findings, picture.dir);
  std::ranges::stable_sort(merged, std::greater(),
                           [](const ShownFinding& one) { return one.finding.severity; });
  const size_t shown = std::min(kMostFindings, merged.size());
  for (const auto& [index, finding] : std::span(merged).first(shown)) {
    std::string label = finding_name(finding, picture.say);
    if (!finding.file.empty()) label += " · " + finding_place(finding, picture.dir);
    y = draw_notice(canvas, y + 10, {label, picture.say(message_of(finding))},
                    finding.severity == Severity::Error);
  }
  if (shown == merged.size()) return y;
  return canvas.paragraph(kMargin, y + 6, kInner,
                          picture.say("and {}", "另有 {}",
                                      picture.say.count(static_cast<int64_t>(merged.size() - shown),
                                                        "more finding", "个问题")),
                          kCaption);
}

double draw_panels(Canvas& canvas, double y, const View& view, const Translator& say) {
  for (size_t index = 0; index < view.panels.size(); ++index) {
    const Panel& panel = view.panels[index];
    y = index < kMostPanels
            ? draw_panel(canvas, {kMargin, y + 20, kInner}, panel, say)
            : canvas.paragraph(kMargin, y + 8, kInner,
                               say("Not drawn: {}", "未画出：{}", panel.title), kCaption);
  }
  return y;
}

}  // namespace

double draw_verdicts(Canvas& canvas, Frame frame, const View& view, const Translator& say) {
  const bool beside = frame.width > 700;
  const double width = beside ? (frame.width - 12) / 2 : frame.width;
  const double room = width - kIconWidth - 12;
  size_t lines = 0;
  for (const Verdict& verdict : view.verdicts) {
    lines = std::max(lines, kReason.lines(verdict.reason, room).size());
  }
  Box card{frame.x, frame.y, width, 42 + static_cast<double>(lines) * kReason.line_height()};
  double bottom = frame.y;
  for (const Verdict& verdict : view.verdicts) {
    canvas.rect(card, {Paint::Card, Paint::None, 8});
    draw_icon(canvas, card.x + 14, card.y + card.height / 2, verdict);
    const std::string term = term_of(verdict, say);
    canvas.text(card.x + kIconWidth, card.y + 20, term, kTerm);
    // Field names and the vendor's English pages use the English term.
    canvas.text(card.x + kIconWidth + kTerm.width_of(term), card.y + 21,
                say("", "{}", term_of({verdict.within_core, verdict.even}, {})), kCaption);
    canvas.paragraph(card.x + kIconWidth, card.y + 32, room, verdict.reason, kReason);
    bottom = card.bottom();
    if (beside && !verdict.within_core) {
      card.x += card.width + 12;
    } else {
      card = {frame.x, bottom + 12, card.width, card.height};
    }
  }
  return bottom;
}

std::string to_svg(const Picture& picture) {
  const Translator& say = picture.say;
  const View& view = picture.view;
  Canvas body(Host::Figure);
  double y =
      body.paragraph(kMargin, 20, kInner, picture.title, {21, Paint::Ink, Anchor::Start, true});
  y = body.paragraph(kMargin, y, kInner, picture.subtitle, {13, Paint::Muted});
  if (!view.verdicts.empty()) y = draw_verdicts(body, {kMargin, y + 14, kInner}, view, say);
  y = draw_panels(body, draw_findings(body, y, picture), view, say);
  if (!view.sketches.empty()) y = draw_sketches(body, {kMargin, y + 20, kInner}, view, say);
  if (picture.is_operator && view.ub.used() > view.ub.capacity) {
    y = body.paragraph(kMargin, y + 20, kInner, "Unified Buffer", kHeading);
    y = draw_ub(body, {kMargin, y + 8, kInner}, view.ub, say);
  }
  y = draw_working(body, y, working_and_fields(view, say));
  for (const std::string& warning : view.warnings) {
    y = draw_notice(body, y + 10, {say("warning", "警告"), warning}, false);
  }
  for (const std::string& note : view.notes)
    y = body.paragraph(kMargin, y + 10, kInner, say("Note: {}", "说明：{}", note), kCaption);
  const double height = std::ceil(y + 24);
  Canvas figure(Host::Figure);
  figure.rect(Box{0, 0, kWidth, height}.inset(0.5), {Paint::Page, Paint::Rule, 12});
  figure.append(body);
  return figure.finish(kWidth, height, picture.title, say("en", "zh-CN"));
}

}  // namespace tilewright::picture
