// Findings as HTML, with a picture under each.
#include "report/check_page.h"

#include <algorithm>

#include "base/rule_table.h"
#include "report/coverage_report.h"
#include "report/escape.h"
#include "report/history_report.h"
#include "report/picture/html.h"
#include "report/picture/render.h"
#include "report/picture/sources.h"
#include "report/picture/words.h"

namespace tilewright {
namespace {

std::optional<picture::Picture> picture_under(const CheckReport& report, const Evidence& evidence,
                                              size_t index, Language language) {
  if (index >= std::min(evidence.cases.size(), evidence.outcomes.size())) return std::nullopt;
  const std::optional<Outcome>& outcome = evidence.outcomes[index];
  if (!outcome) return std::nullopt;
  return picture::picture_of_fault(
      {report.name, report.dir, evidence.cases[index].platform, *outcome, {report.findings[index]}},
      language);
}

std::string illustration(const picture::Picture& picture, Kind kind) {
  const Translator& say = picture.say;
  const auto headed = [](const std::string& heading, const std::string& body) {
    return body.empty() ? "" : "<h3>" + markup(heading) + "</h3>\n" + body;
  };
  const bool about_ub = kind == Kind::UbOverflow || kind == Kind::UbOutOfBounds;
  return headed("Unified Buffer", about_ub ? picture::html_ub(picture.view.ub, say) : "") +
         headed(picture.title, picture::html_view(picture.view, say)) +
         headed(say("Tiling data", "Tiling 数据"), picture::html_fields(picture.view));
}

std::string history_under(const CheckReport& report, const Evidence& evidence, size_t index,
                          Language language) {
  if (index >= evidence.histories.size()) return "";
  const std::optional<History>& history = evidence.histories[index];
  return history ? history_html(*history, report.dir, language) : "";
}

std::string summary(const CheckReport& report, const Translator& say) {
  std::string text = say("{} in {}", "{}，共 {}", findings_tally(report.findings, say.language),
                         say.count(report.cases, "case", "个用例"));
  if (report.refused > 0) {
    text += say(" ({} refused by its tiling)", "（其中 {} 个被 Tiling 函数拒绝）",
                grouped(report.refused));
  }
  return text;
}

std::string index_of(std::span<const ShownFinding> shown, const std::string& dir,
                     const std::string& anchor, const Translator& say) {
  if (shown.size() < 2) return "";
  std::string rows;
  for (const auto& [index, finding] : shown) {
    rows += fmt::format(
        "<tr><td><a class=\"badge {}\" href=\"#finding-{}{}\">{}</a></td><td><code>{}</code></td>"
        "<td>{}</td></tr>\n",
        name_of(finding.severity), anchor, index + 1, picture::finding_name(finding, say),
        markup(finding_place(finding, dir)),
        markup(shortened(printable(say(message_of(finding))), 160)));
  }
  return "<table class=\"index\">" + rows + "</table>\n";
}

std::string list_of(std::span<const Prose> lines, const Translator& say) {
  std::string items;
  for (const Prose& line : lines) items += "<li>" + markup(say(line)) + "</li>\n";
  return items.empty() ? "" : "<ul>" + items + "</ul>\n";
}

}  // namespace

std::string check_sections(const CheckReport& report, const Evidence& evidence, Language language,
                           const std::string& anchor) {
  const Translator say{language};
  const std::vector<ShownFinding> shown = merge_alike(report.findings, report.dir);
  std::string body = picture::html_section("", index_of(shown, report.dir, anchor, say));
  if (report.failure) {
    body += picture::html_section(
        say("No verdict", "无法给出结论"),
        "<p class=\"message\">" + markup(printable_lines(say(report.failure->message))) + "</p>\n");
  }
  for (const auto& [index, finding] : shown) {
    const auto picture = picture_under(report, evidence, index, language);
    body +=
        fmt::format("<div id=\"finding-{}{}\">{}</div>\n", anchor, index + 1,
                    picture::html_finding(finding, report.dir,
                                          history_under(report, evidence, index, language) +
                                              (picture ? illustration(*picture, finding.kind) : ""),
                                          say));
  }
  body += picture::html_section(say("Not reached", "未覆盖"), list_of(report.not_reached, say));
  if (const Prose lines = coverage_text(report.coverage, report.dir); !lines.empty()) {
    body += picture::html_section(say("Coverage", "覆盖率"), "<p>" + markup(say(lines)) + "</p>\n");
  }
  return body;
}

std::string check_html(const CheckReport& report, const Evidence& evidence, Language language) {
  const Translator say{language};
  const std::string body = check_sections(report, evidence, language);
  return picture::html_page(say("Check of {}", "{} 的检查结果", report.name), summary(report, say),
                            body, say);
}

std::string findings_fragment(const CheckReport& report, const Evidence& evidence,
                              Language language) {
  const Translator say{language};
  std::string out = "<div>\n";
  // A single run has findings, but no sweep to sum up.
  if (report.cases > 0)
    out += fmt::format("<p><b>{}</b>: {}</p>\n", markup(report.name), summary(report, say));
  for (const auto& [index, finding] : merge_alike(report.findings, report.dir)) {
    out += fmt::format("<pre style=\"white-space:pre-wrap\">{}</pre>\n",
                       markup(finding_text(finding, report.dir, Colour::Off, language)));
    out += history_under(report, evidence, index, language);
    if (auto picture = picture_under(report, evidence, index, language)) {
      picture->findings.clear();
      out += "<div style=\"overflow-x:auto\">" + picture::to_svg(*picture) + "</div>\n";
    }
  }
  if (!report.assumed.empty())
    out += say("<p>Assumed:</p>\n", "<p>假定：</p>\n") + list_of(report.assumed, say);
  if (!report.not_reached.empty())
    out += say("<p>Not reached:</p>\n", "<p>未覆盖：</p>\n") + list_of(report.not_reached, say);
  return out + "</div>\n";
}

}  // namespace tilewright
