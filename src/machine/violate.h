// How a decoder says that its instruction breaks a rule.
#pragma once

#include "base/rules.h"
#include "machine/step.h"

namespace tilewright::machine {

/// The arguments are in the order of the rule's parameters.
template <Rule rule, class... Arguments>
void violate(Step& step, Severity severity, const Arguments&... arguments) {
  static_assert(sizeof...(arguments) == tilewright::detail::kRuleArity[static_cast<int>(rule)]);
  step.violations.push_back(
      {rule, severity, sizeof...(arguments), {Violation::Argument(arguments)...}});
}

}  // namespace tilewright::machine
