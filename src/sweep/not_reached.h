// What a check left out, and why.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "base/dtype.h"
#include "base/prose.h"

namespace tilewright::not_reached {

/// Why a case that was planned has no verdict.
enum class Cause : uint8_t {
  OverBudget,
  NotCompared,      ///< Over the budget for comparisons.
  UsualValuesOnly,  ///< Over the budget for other values.
  ReferenceDeclined,
  SlowHost,
  Endless,
  AfterHang,
  SilencedStop,
  NeedsData,
  TooLarge,
  NotModelled,
};

struct Cases {
  Cause cause = Cause::OverBudget;
  Prose detail;  ///< The worker's own words, for TooLarge and NotModelled.
  int64_t count = 0;
  int64_t smallest = INT64_MAX;  ///< In elements.
  int64_t largest = 0;
};

struct Chips {
  std::string family;
};

struct Types {
  enum class Why : uint8_t { NoBFloat16, DoesNotBuild };

  DType dtype = DType::None;
  std::string soc;
  Why why = Why::NoBFloat16;
};

struct OptionalInput {
  std::string name;
};

/// No vector passed.
struct OtherShapes {
  Prose advice;
};

struct ContradictedTypes {
  std::vector<std::string> names;  ///< "y=int8"
};

struct TilingKeys {
  std::vector<uint64_t> keys;
};

enum class Comparison : uint8_t { NoCleanCase, TilingNeverChanged, NoCleanRun };

/// Why the rest of the sweep did not run.
enum class Rest : uint8_t { AfterFirstError, Interrupted };

}  // namespace tilewright::not_reached

namespace tilewright {

using NotReached = std::variant<not_reached::Cases, not_reached::Chips, not_reached::Types,
                                not_reached::OptionalInput, not_reached::OtherShapes,
                                not_reached::ContradictedTypes, not_reached::TilingKeys,
                                not_reached::Comparison, not_reached::Rest>;

Prose text_of(const NotReached& what);

}  // namespace tilewright
