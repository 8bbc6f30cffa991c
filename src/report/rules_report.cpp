// The table of rules, as text and as JSON.
#include "report/rules_report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/rule_table.h"
#include "base/text.h"

namespace tilewright {
namespace {

/// A field's format is the table's own affair: "{size:element}" reads "{size} elements", and
/// "{error:.3g}" reads "{error}".
std::string shown(const Wording& wording, const RuleRow& row, Language language) {
  std::string text(wording.in(language));
  for (const std::string_view parameter : split(row.parameters, ' ')) {
    const std::string opening = fmt::format("{{{}:", parameter);
    for (size_t at = 0; (at = text.find(opening, at)) != std::string::npos;) {
      const size_t start = at + opening.size();
      const size_t end = text.find('}', start);
      const std::string format = text.substr(start, end - start);
      const bool is_noun =
          format.size() > 1 && format.find_first_of(".#0123456789") == std::string::npos;
      text.replace(start - 1, end + 2 - start, is_noun ? "} " + format + "s" : "}");
    }
  }
  return text;
}

}  // namespace

std::string rules_text(Language language) {
  const Translator say{language};
  std::string text;
  for (const KindRow& kind : all_kinds()) {
    if (!text.empty()) text += '\n';
    text += say("{}: {}\n", "{}：{}\n", kind.id, kind.meaning.in(language));
    for (const RuleRow& row : all_rules()) {
      if (row.kind != kind.kind) continue;
      text += fmt::format("  {}\n    {}\n", row.id, shown(row.message, row, language));
      if (!row.hint.english.empty())
        text += say("    hint: {}\n", "    提示：{}\n", shown(row.hint, row, language));
    }
  }
  return text;
}

Json rules_json(Language language) {
  Json rules = Json::array();
  for (const RuleRow& row : all_rules()) {
    rules.push_back(
        {{"rule", row.id},
         {"kind", name_of(row.kind)},
         {"message", shown(row.message, row, language)},
         {"hint", row.hint.english.empty() ? Json() : Json(shown(row.hint, row, language))}});
  }
  return {{"rules", rules}};
}

}  // namespace tilewright
