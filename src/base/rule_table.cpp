#include "base/rule_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <variant>
#include <vector>

#include "base/rules.h"
#include "base/text.h"

namespace tilewright {
namespace {

constexpr KindRow kKinds[] = {
#define TW_KIND(name, id, english, chinese) {Kind::name, id, {english, chinese}},
#include "base/rules/kinds.def"
#undef TW_KIND
};

constexpr RuleRow kRules[] = {
#define TW_RULE(name, id, kind, parameters, message, message_zh, hint, hint_zh) \
  {Rule::name, id, Kind::kind, parameters, {message, message_zh}, {hint, hint_zh}},
#include "base/rules/table.def"
};

constexpr PhraseRow kPhrases[] = {
#define TW_PHRASE(name, parameters, english, chinese) {parameters, {english, chinese}},
#include "base/rules/table.def"
};

/// Puts one argument into words. `format` is what follows the colon in its field.
struct ArgumentText {
  Language language;
  std::string_view format;

  std::string operator()(std::integral auto number) const {
    return format.empty() ? std::to_string(number) : count_of(static_cast<int64_t>(number), format);
  }
  std::string operator()(double number) const {
    return fmt::vformat(fmt::format("{{:{}}}", format), fmt::make_format_args(number));
  }
  std::string operator()(const std::string& name) const { return name; }
  std::string operator()(const ElementRange& range) const {
    return fmt::format("{}[{}, {})", range.tensor, range.begin, range.end);
  }
  std::string operator()(const Location& location) const {
    return fmt::format("{}:{}", location.file.substr(location.file.rfind('/') + 1), location.line);
  }
  std::string operator()(const Phrase& phrase) const { return text_of(phrase).in(language); }
  std::string operator()(const FindingArgument::List& list) const {
    std::vector<std::string> items;
    items.reserve(list.size());
    for (const FindingArgument& item : list) items.push_back(std::visit(*this, item.value));
    return join(items, language == Language::Chinese ? "、" : ", ");
  }
};

/// Braces around anything but a parameter stay as they are.
std::string filled(std::string_view text, std::string_view parameters,
                   const FindingArgument::List& arguments, Language language) {
  const std::vector<std::string_view> names = split(parameters, ' ');
  std::string out;
  for (size_t open = 0; (open = text.find('{')) != std::string_view::npos;) {
    out += text.substr(0, open);
    text.remove_prefix(open + 1);
    const std::string_view field = text.substr(0, text.find('}'));
    const std::vector<std::string_view> parts = split(field, ':');
    const size_t index = std::find(names.begin(), names.end(), parts[0]) - names.begin();
    if (index >= arguments.size()) {
      out += '{';
      continue;
    }
    out += std::visit(ArgumentText{language, parts.size() > 1 ? parts[1] : ""},
                      arguments[index].value);
    text.remove_prefix(std::min(field.size() + 1, text.size()));
  }
  return out.append(text);
}

Prose filled(const Wording& text, std::string_view parameters,
             const FindingArgument::List& arguments) {
  return {filled(text.english, parameters, arguments, Language::English),
          filled(text.chinese, parameters, arguments, Language::Chinese)};
}

}  // namespace

std::span<const KindRow> all_kinds() { return kKinds; }
std::span<const RuleRow> all_rules() { return kRules; }
std::span<const PhraseRow> all_phrases() { return kPhrases; }
const KindRow& row_of(Kind kind) { return kKinds[static_cast<int>(kind)]; }
const RuleRow& row_of(Rule rule) { return kRules[static_cast<int>(rule)]; }

Prose message_of(const Finding& finding) {
  const RuleRow& row = row_of(finding.rule);
  return filled(row.message, row.parameters, finding.arguments);
}

Prose hint_of(const Finding& finding) {
  if (finding.own_hint) return text_of(*finding.own_hint);
  const RuleRow& row = row_of(finding.rule);
  return filled(row.hint, row.parameters, finding.arguments);
}

Prose text_of(const Phrase& phrase) {
  const PhraseRow& row = kPhrases[static_cast<int>(phrase.id)];
  return filled(row.text, row.parameters, phrase.arguments);
}

}  // namespace tilewright
