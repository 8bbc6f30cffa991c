// The table of rules as values, and findings in its words.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/finding.h"
#include "base/prose.h"

namespace tilewright {

/// A text of the table, with its {parameters} not filled in.
struct Wording {
  std::string_view english;
  std::string_view chinese;

  [[nodiscard]] std::string_view in(Language language) const {
    return language == Language::Chinese ? chinese : english;
  }
};

struct KindRow {
  Kind kind;
  std::string_view id;
  Wording meaning;
};

struct RuleRow {
  Rule rule;
  std::string_view id;
  Kind kind;
  std::string_view parameters;
  Wording message;
  Wording hint;
};

struct PhraseRow {
  std::string_view parameters;
  Wording text;
};

std::span<const KindRow> all_kinds();
std::span<const RuleRow> all_rules();
std::span<const PhraseRow> all_phrases();
const KindRow& row_of(Kind kind);
const RuleRow& row_of(Rule rule);

Prose message_of(const Finding& finding);
Prose hint_of(const Finding& finding);  ///< Empty if it has none.
Prose text_of(const Phrase& phrase);

}  // namespace tilewright
