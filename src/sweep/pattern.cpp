// Tries a few forms of rule against the lengths that passed and failed.
#include "sweep/pattern.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace tilewright::sweep {
namespace {

/// A rule that so few lengths bear out may be chance.
constexpr int64_t kLeastEvidence = 2;

using Verdicts = std::span<const Verdict>;

template <class Rule>
bool holds(Verdicts verdicts, Rule rule) {
  return std::ranges::all_of(verdicts, [&](Verdict v) { return rule(v.value) == v.passes; });
}

/// The multiples of something, perhaps only within a range.
std::string multiples(Verdicts verdicts, const std::vector<int64_t>& passing) {
  int64_t divisor = 0;
  for (const int64_t value : passing) divisor = std::gcd(divisor, value);
  const int64_t low = passing.front();
  const int64_t high = passing.back();
  const auto in_range = [&](int64_t value) { return value >= low && value <= high; };
  if (holds(verdicts, in_range)) {
    if (low == verdicts.front().value) return fmt::format("those up to {}", high);
    if (high == verdicts.back().value) return fmt::format("those from {}", low);
    return fmt::format("those from {} to {}", low, high);
  }
  if (!holds(verdicts, [&](int64_t v) { return v % divisor == 0 && in_range(v); })) return "";
  bool fails_below = false;
  bool fails_above = false;
  for (const Verdict verdict : verdicts) {
    fails_below |= verdict.value % divisor == 0 && verdict.value < low;
    fails_above |= verdict.value % divisor == 0 && verdict.value > high;
  }
  return fmt::format("the multiples of {}{}{}", divisor,
                     fails_below ? fmt::format(" from {}", low) : "",
                     fails_above ? fmt::format(" up to {}", high) : "");
}

/// Lengths at most so far below a multiple, as when they are rounded up to it.
std::string rounded_up(Verdicts verdicts) {
  for (int64_t period = 4; period <= verdicts.back().value / kLeastEvidence; ++period) {
    const auto shortfall = [&](int64_t value) { return (period - value % period) % period; };
    int64_t passes_within = 0;
    int64_t fails_from = period;
    for (const Verdict verdict : verdicts) {
      if (verdict.passes) passes_within = std::max(passes_within, shortfall(verdict.value));
      if (!verdict.passes) fails_from = std::min(fails_from, shortfall(verdict.value));
      if (passes_within >= fails_from) break;
    }
    if (passes_within >= fails_from) continue;
    return fmt::format("the multiples of {}, and the {} below each", period, passes_within);
  }
  return "";
}

std::string all_but_multiples(Verdicts verdicts) {
  int64_t divisor = 0;
  for (const Verdict verdict : verdicts) {
    if (!verdict.passes) divisor = std::gcd(divisor, verdict.value);
  }
  if (std::ranges::count(verdicts, false, &Verdict::passes) < kLeastEvidence) return "";
  if (!holds(verdicts, [&](int64_t value) { return value % divisor != 0; })) return "";
  return fmt::format("all but the multiples of {}", divisor);
}

/// The least power of two whose multiples all pass, though other lengths do too.
std::string some_multiples(Verdicts verdicts) {
  for (int64_t divisor = 2; divisor <= verdicts.back().value / (2 * kLeastEvidence); divisor *= 2) {
    int64_t passing = 0;
    int64_t all = 0;
    for (const Verdict verdict : verdicts) {
      all += verdict.value % divisor == 0 ? 1 : 0;
      passing += verdict.value % divisor == 0 && verdict.passes ? 1 : 0;
    }
    if (passing == all && all >= 2 * kLeastEvidence) {
      return fmt::format("the multiples of {}, among others", divisor);
    }
  }
  return "";
}

}  // namespace

std::string passing_pattern(std::span<const Verdict> verdicts) {
  std::vector<int64_t> passing;
  for (const Verdict verdict : verdicts) {
    if (verdict.passes) passing.push_back(verdict.value);
  }
  if (std::ssize(verdicts) < kLeastEvidence) return "";
  if (passing.empty()) return "none";
  if (passing.size() == verdicts.size()) return "all";
  if (passing.size() == 1) return fmt::format("only {}", passing.front());
  std::string pattern = multiples(verdicts, passing);
  if (pattern.empty()) pattern = all_but_multiples(verdicts);
  if (pattern.empty()) pattern = rounded_up(verdicts);
  // Where nearly all pass, so do the multiples of something.
  if (pattern.empty() && passing.size() * 10 < verdicts.size() * 9) {
    pattern = some_multiples(verdicts);
  }
  return pattern;
}

}  // namespace tilewright::sweep
