#include "machine/violation.h"

#include "base/dtype.h"

namespace tilewright::machine {

Violation::Argument::Argument(DType type) : Argument(name_of(type)) {}

FindingArgument Violation::Argument::value() const {
  if (form_ == Form::Number) return number_;
  if (form_ == Form::Name) return name_;
  if (form_ == Form::Words) return Phrase{static_cast<PhraseId>(number_)};
  FindingArgument::List names;
  for (unsigned bit = 0; number_ >> bit != 0; ++bit) {
    if ((number_ >> bit & 1) != 0) names.emplace_back(name_of_bit_(bit));
  }
  return names;
}

Finding Violation::to_finding() const {
  Finding finding = make_finding(rule, severity, {});
  for (int index = 0; index < argument_count; ++index) {
    finding.arguments.push_back(arguments[index].value());
  }
  return finding;
}

}  // namespace tilewright::machine
