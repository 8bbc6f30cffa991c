// A picture as a page.
#include "report/picture/html.h"

#include <algorithm>

#include "base/rule_table.h"
#include "base/text.h"
#include "report/escape.h"
#include "report/picture/drawing.h"
#include "report/picture/render.h"
#include "report/picture/words.h"

namespace tilewright::picture {
namespace {

constexpr double kFullWidth = 1064;
constexpr double kHalfWidth = 512;
constexpr double kBleed = 2;  // Room for the outer half of a stroke.

template <class Part>
std::string drawing(double (*draw)(Canvas&, Frame, const Part&, const Translator&),
                    const Part& part, double width, std::string_view label, const Translator& say) {
  Canvas canvas(Host::Page);
  const double bottom = draw(canvas, {kBleed, kBleed, width - 2 * kBleed}, part, say);
  return fmt::format("<div class=\"drawing{}\">{}</div>\n", width == kFullWidth ? " wide" : "",
                     canvas.finish(width, bottom + kBleed, label, ""));
}

std::string view_at(const View& view, double width, const Translator& say) {
  std::string out;
  if (!view.verdicts.empty()) out += drawing(draw_verdicts, view, width, view.name, say);
  for (const Panel& panel : view.panels) {
    out += drawing(draw_panel, panel, width, panel.title.empty() ? view.name : panel.title, say);
  }
  if (!view.sketches.empty()) out += drawing(draw_sketches, view, width, view.name, say);
  for (const std::string& note : view.notes)
    out += "<p class=\"quiet\">" + markup(say("Note: {}", "说明：{}", note)) + "</p>\n";
  for (const std::string& warning : view.warnings) {
    out += fmt::format("<p class=\"notice\"><b>{}</b>{}</p>\n", say("warning: ", "警告："),
                       markup(warning));
  }
  return out;
}

std::string working(const View& view) {
  std::string out;
  for (const Row& row : view.working) {
    out += fmt::format("<dt>{}</dt><dd>{}</dd>\n", markup(row.label), markup(row.text));
  }
  return out.empty() ? "" : "<dl>" + out + "</dl>\n";
}

std::string measures(const std::vector<View>& views) {
  const auto measured =
      std::ranges::find_if(views, [](const View& view) { return !view.measures.empty(); });
  if (measured == views.end()) return "";
  std::string out = "<table><thead><tr><td></td>";
  for (const View& view : views) out += "<th>" + markup(view.name) + "</th>";
  out += "</tr></thead>\n";
  for (size_t row = 0; row < measured->measures.size(); ++row) {
    out += "<tr><th>" + markup(measured->measures[row].label) + "</th>";
    for (const View& view : views) {
      out += "<td>" + (view.measures.empty() ? "-" : markup(view.measures[row].text)) + "</td>";
    }
    out += "</tr>\n";
  }
  return out + "</table>\n";
}

std::string side_by_side(const Picture& picture) {
  if (picture.compared.empty()) return "";
  const Translator& say = picture.say;
  std::string body = measures(picture.compared) + "<div class=\"pair\">\n";
  for (const View& view : picture.compared) {
    body += fmt::format("<div><h3>{}</h3>\n{}</div>\n", markup(view.name),
                        view_at(view, kHalfWidth, say));
  }
  return html_section(say("{} and {}, side by side", "{} 与 {} 对比", picture.compared.front().name,
                          picture.compared.back().name),
                      body + "</div>\n");
}

std::string excerpt(const Location& location) {
  const std::string source = source_line(location.file, location.line);
  if (source.empty()) return "";
  return fmt::format("<pre><span class=\"quiet\">{} | </span>{}</pre>\n", location.line,
                     markup(shortened(trim(source), 400)));
}

}  // namespace

std::string html_section(std::string_view heading, std::string_view body) {
  if (body.empty()) return "";
  return fmt::format("<section>{}\n{}</section>\n",
                     heading.empty() ? "" : "<h2>" + markup(heading) + "</h2>", body);
}

std::string html_finding(const Finding& finding, const std::string& dir, std::string_view more,
                         const Translator& say) {
  std::string out = fmt::format(
      "<section class=\"finding\">\n<h2><span class=\"badge {}\">{}</span><code>{}</code></h2>\n"
      "<p class=\"quiet\">{}</p>\n",
      name_of(finding.severity), finding_name(finding, say), markup(finding_place(finding, dir)),
      markup(row_of(finding.kind).meaning.in(say.language)));
  out += excerpt({finding.file, finding.line});
  out += fmt::format("<p class=\"message\">{}</p>\n", markup(say(message_of(finding))));
  for (const auto& [location, label] : finding.related) {
    if (location.file.empty()) continue;
    out += fmt::format("<p class=\"detail\"><code>{}</code> {}</p>\n{}",
                       markup(place_of(location, dir)), markup(say(text_of(label))),
                       excerpt(location));
  }
  for (const Prose& detail : finding.details)
    out += "<p class=\"detail\">" + markup(say(detail)) + "</p>\n";
  if (const Prose hint = hint_of(finding); !hint.empty()) {
    out += fmt::format("<p><b>{}</b>{}</p>\n", say("hint: ", "提示："), markup(say(hint)));
  }
  if (!finding.reproduce.empty()) {
    out += fmt::format("<p><b>{}</b><code>{}</code></p>\n", say("reproduce: ", "复现："),
                       markup(finding.reproduce));
  }
  return fmt::format("{}{}</section>\n", out, more);
}

std::string html_view(const View& view, const Translator& say) {
  return view_at(view, kFullWidth, say);
}

std::string html_ub(const UbMap& ub, const Translator& say) {
  return ub.buffers.empty() ? "" : drawing(draw_ub, ub, kFullWidth, "Unified Buffer", say);
}

std::string html_fields(const View& view) {
  std::string out;
  for (const Row& row : view.fields) {
    out += fmt::format("<div><span>{}{}</span> <span>{}</span></div>\n", markup(row.label),
                       row.note.empty() ? "" : "<small>" + markup(row.note) + "</small>",
                       markup(row.text));
  }
  return out.empty() ? "" : "<div class=\"fields\">" + out + "</div>\n";
}

std::string to_html(const Picture& picture) {
  const Translator& say = picture.say;
  const View& view = picture.view;
  std::string body = html_section("", html_view(view, say));
  for (const ShownFinding& shown : merge_alike(picture.findings, picture.dir)) {
    body += html_finding(shown.finding, picture.dir, "", say);
  }
  body += html_section(say("The arithmetic", "计算过程"), working(view));
  body += html_section(say("Tiling data", "Tiling 数据"), html_fields(view));
  body += html_section(say("A core's Unified Buffer (UB)", "单核的 Unified Buffer（UB）"),
                       html_ub(view.ub, say));
  return html_page(picture.title, picture.subtitle, body + side_by_side(picture), say);
}

}  // namespace tilewright::picture
