#include "base/error.h"

namespace tilewright {

std::string_view name_of(Reason reason) {
  switch (reason) {
    case Reason::BadInput:
      return "bad-input";
    case Reason::CompileError:
      return "compile-error";
    case Reason::NotModelled:
      return "not-modelled";
    case Reason::NeedsShapes:
      return "needs-shapes";
    case Reason::Refused:
      return "refused";
    case Reason::TooLarge:
      return "too-large";
    case Reason::Silenced:
      return "silenced";
    case Reason::Environment:
      return "environment";
    case Reason::Interrupted:
      return "interrupted";
    case Reason::InternalError:
      break;
  }
  return "internal-error";
}

void throw_failure(const Failure& failure) {
  if (failure.reason == Reason::BadInput) throw BadInput(failure.message, failure.operators);
  throw NoVerdict(failure.reason, failure.message, failure.location);
}

}  // namespace tilewright
