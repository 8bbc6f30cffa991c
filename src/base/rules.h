// The rules by name, for the code that reports them. rules/table.def has their texts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/finding.h"

namespace tilewright {

enum class Rule : uint16_t {
#define TW_RULE(name, ...) name,
#include "base/rules/table.def"
};

enum class PhraseId : uint16_t {
#define TW_PHRASE(name, ...) name,
#include "base/rules/table.def"
};

namespace detail {

constexpr size_t count_words(std::string_view text) {
  size_t count = text.empty() ? 0 : 1;
  for (const char letter : text) count += letter == ' ' ? 1 : 0;
  return count;
}

inline constexpr size_t kRuleArity[] = {
#define TW_RULE(name, id, kind, parameters, ...) count_words(parameters),
#include "base/rules/table.def"
};

inline constexpr size_t kPhraseArity[] = {
#define TW_PHRASE(name, parameters, ...) count_words(parameters),
#include "base/rules/table.def"
};

}  // namespace detail

/// The arguments are in the order of the rule's parameters.
template <Rule rule, class... Arguments>
Finding finding(Severity severity, const Arguments&... arguments) {
  static_assert(sizeof...(arguments) == detail::kRuleArity[static_cast<int>(rule)]);
  return make_finding(rule, severity, {FindingArgument(arguments)...});
}

template <PhraseId id, class... Arguments>
Phrase phrase(const Arguments&... arguments) {
  static_assert(sizeof...(arguments) == detail::kPhraseArity[static_cast<int>(id)]);
  return {id, {FindingArgument(arguments)...}};
}

}  // namespace tilewright
