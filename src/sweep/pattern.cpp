// Tries a few forms of rule against the lengths that passed and failed.
#include "sweep/pattern.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "sweep/tuning.h"

namespace tilewright::sweep {
namespace {

using Verdicts = std::span<const Verdict>;

template <class Rule>
bool holds(Verdicts verdicts, Rule rule) {
  return std::ranges::all_of(verdicts, [&](Verdict v) { return rule(v.value) == v.passes; });
}

/// The multiples of something, perhaps only within a range.
Prose multiples(Verdicts verdicts, const std::vector<int64_t>& passing) {
  int64_t divisor = 0;
  for (const int64_t value : passing) divisor = std::gcd(divisor, value);
  const int64_t low = passing.front();
  const int64_t high = passing.back();
  const auto in_range = [&](int64_t value) { return value >= low && value <= high; };
  if (holds(verdicts, in_range)) {
    if (low == verdicts.front().value) return tr("those up to {}", "不大于 {} 的", high);
    if (high == verdicts.back().value) return tr("those from {}", "不小于 {} 的", low);
    return tr("those from {} to {}", "{} 至 {}", low, high);
  }
  if (!holds(verdicts, [&](int64_t v) { return v % divisor == 0 && in_range(v); })) return {};
  bool fails_below = false;
  bool fails_above = false;
  for (const Verdict verdict : verdicts) {
    fails_below |= verdict.value % divisor == 0 && verdict.value < low;
    fails_above |= verdict.value % divisor == 0 && verdict.value > high;
  }
  return tr("the multiples of {}{}{}", "{} 的倍数{}{}", divisor,
            fails_below ? tr(" from {}", "，且不小于 {}", low) : Prose(),
            fails_above ? tr(" up to {}", "，且不大于 {}", high) : Prose());
}

/// Lengths at most so far below a multiple, as when they are rounded up to it.
Prose rounded_up(Verdicts verdicts) {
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
    return tr("the multiples of {}, and the {} below each", "{} 的倍数，以及每个倍数之前的 {} 个值",
              period, passes_within);
  }
  return {};
}

Prose all_but_multiples(Verdicts verdicts) {
  int64_t divisor = 0;
  for (const Verdict verdict : verdicts) {
    if (!verdict.passes) divisor = std::gcd(divisor, verdict.value);
  }
  if (std::ranges::count(verdicts, false, &Verdict::passes) < kLeastEvidence) return {};
  if (!holds(verdicts, [&](int64_t value) { return value % divisor != 0; })) return {};
  return tr("all but the multiples of {}", "除 {} 的倍数以外的全部", divisor);
}

/// The least power of two whose multiples all pass, though other lengths do too.
Prose some_multiples(Verdicts verdicts) {
  for (int64_t divisor = 2; divisor <= verdicts.back().value / (2 * kLeastEvidence); divisor *= 2) {
    int64_t passing = 0;
    int64_t all = 0;
    for (const Verdict verdict : verdicts) {
      all += verdict.value % divisor == 0 ? 1 : 0;
      passing += verdict.value % divisor == 0 && verdict.passes ? 1 : 0;
    }
    if (passing == all && all >= 2 * kLeastEvidence) {
      return tr("the multiples of {}, among others", "{} 的倍数，以及另外一些", divisor);
    }
  }
  return {};
}

}  // namespace

Prose passing_pattern(std::span<const Verdict> verdicts) {
  std::vector<int64_t> passing;
  for (const Verdict verdict : verdicts) {
    if (verdict.passes) passing.push_back(verdict.value);
  }
  if (std::ssize(verdicts) < kLeastEvidence) return {};
  if (passing.empty()) return tr("none", "无");
  if (passing.size() == verdicts.size()) return tr("all", "全部");
  if (passing.size() == 1) return tr("only {}", "仅 {}", passing.front());
  Prose pattern = multiples(verdicts, passing);
  if (pattern.empty()) pattern = all_but_multiples(verdicts);
  if (pattern.empty()) pattern = rounded_up(verdicts);
  // Where nearly all pass, so do the multiples of something.
  if (pattern.empty() && std::ssize(passing) < kNearlyAll.of(std::ssize(verdicts))) {
    pattern = some_multiples(verdicts);
  }
  return pattern;
}

}  // namespace tilewright::sweep
