#include "report/tree_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/escape.h"
#include "report/picture/html.h"
#include "report/text_table.h"

namespace tilewright {
namespace {

bool has_error(const CheckReport& report) {
  return std::ranges::count(report.findings, Severity::Error, &Finding::severity) > 0;
}

Prose totals(const TreeReport& tree) {
  const auto failed = std::ranges::count_if(tree.operators, has_error);
  const auto undecided = std::ranges::count_if(
      tree.operators, [](const CheckReport& one) { return one.failure.has_value(); });
  return tr("{}: {} passed, {} with errors, {} with no verdict",
            "{}：{} 个通过，{} 个有错误，{} 个无法给出结论",
            count_of(std::ssize(tree.operators), "operator", "个算子"),
            std::ssize(tree.operators) - failed - undecided, failed, undecided);
}

std::string share_of_lines(const Coverage& coverage, const Translator& say) {
  const int64_t lines = coverage.compiled();
  return lines == 0 ? "" : say("{}% of lines", "{}% 的行", 100 * coverage.reached() / lines);
}

}  // namespace

std::string folder_in(const std::string& root, const CheckReport& report) {
  return relative_path(report.dir, root);
}

Prose operator_outcome(const CheckReport& report) {
  constexpr int kLongestCause = 100;
  const auto in = [&](Language language) {
    const Translator say{language};
    if (report.failure) {
      const std::string message = say(report.failure->message);
      return say("no verdict ({}): {}", "无法给出结论（{}）：{}", name_of(report.failure->reason),
                 shortened(printable(split(message, '\n').front()), kLongestCause));
    }
    return say("{} in {}", "{}，共 {}", findings_tally(report.findings, language),
               say.count(report.cases, "case", "个用例")) +
           (report.known.empty() ? ""
                                 : say(" (and {} in the baseline)", "（另有 {} 个已在基线中）",
                                       report.known.size()));
  };
  return {in(Language::English), in(Language::Chinese)};
}

std::string tree_text(const TreeReport& tree, Colour colour, Language language) {
  const Translator say{language};
  std::string out;
  std::vector<TextRow> rows;
  for (const CheckReport& report : tree.operators) {
    std::vector<Finding> errors = report.findings;
    std::erase_if(errors, [](const Finding& one) { return one.severity != Severity::Error; });
    out += findings_text(errors, ".", colour, language);
    rows.push_back({printable(folder_in(tree.root, report)), printable(report.name),
                    share_of_lines(report.coverage, say), say(operator_outcome(report))});
  }
  out += text_table(rows, "<<><", "");
  return out + styled(say(totals(tree)), "1", colour) + '\n';
}

Json tree_json(const TreeReport& tree, Language language) {
  Json operators = Json::array();
  int64_t cases = 0;
  int64_t refused = 0;
  for (const CheckReport& report : tree.operators) {
    Json one = {{"dir", folder_in(tree.root, report)}};
    one.update(check_json(report, language));
    operators.push_back(std::move(one));
    cases += report.cases;
    refused += report.refused;
  }
  return {{"cases", cases}, {"refused", refused}, {"operators", std::move(operators)}};
}

std::string tree_html(const TreeReport& tree, std::span<const std::string> sections,
                      Language language) {
  const Translator say{language};
  std::string rows;
  std::string details;
  for (size_t index = 0; index < tree.operators.size(); ++index) {
    const CheckReport& report = tree.operators[index];
    const std::string name = markup(printable(report.name));
    const std::string folder = markup(printable(folder_in(tree.root, report)));
    const char* badge = has_error(report) ? "error" : report.failure ? "warning" : "note";
    rows += fmt::format(
        "<tr><td><a class=\"badge {}\" "
        "href=\"#operator-{}\">{}</a></td><td><code>{}</code></td><td>{}</td><td>{}</td></tr>\n",
        badge, index + 1, name, folder, share_of_lines(report.coverage, say),
        markup(say(operator_outcome(report))));
    details +=
        fmt::format("<h2 id=\"operator-{}\" style=\"margin-top:32px\">{} <code>{}</code></h2>\n{}",
                    index + 1, name, folder, sections[index]);
  }
  const std::string index =
      picture::html_section("", "<table class=\"index\">" + rows + "</table>\n");
  return picture::html_page(say("Check of {}", "{} 的检查结果", tree.root), say(totals(tree)),
                            index + details, say);
}

}  // namespace tilewright
