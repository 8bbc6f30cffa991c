// Only the values that have left their type's range are computed again: NaNs, infinities and zeros.
#include "history/non_finite.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "base/dtype.h"
#include "base/text.h"
#include "history/sources.h"

namespace tilewright::history {
namespace {

using Cause = NonFiniteCause;
using Wide = long double;
using Terms = std::span<const Wide>;

constexpr size_t kMostRecomputed = 200'000;

Wide sum_of(Terms terms) { return std::accumulate(terms.begin(), terms.end(), Wide{0}); }

struct Formula {
  std::string_view calls;  ///< Globs.
  size_t operands;         ///< 0 for any number.
  bool has_domain;
  Wide (*compute)(Terms);
};

// A destination that is also read comes after the sources, and a scalar last.
constexpr Formula kFormulas[] = {
    {"Add Adds *Sum ReduceSum*", 0, false, sum_of},
    {"Mean ReduceMean", 0, false, [](Terms x) { return sum_of(x) / x.size(); }},
    {"Max Maxs ClampMin *ReduceMax*", 0, false, [](Terms x) { return std::ranges::max(x); }},
    {"Min Mins ClampMax *ReduceMin*", 0, false, [](Terms x) { return std::ranges::min(x); }},
    {"Sub", 2, false, [](Terms x) { return x[0] - x[1]; }},
    {"Mul Muls", 2, false, [](Terms x) { return x[0] * x[1]; }},
    {"MulAddDst", 3, false, [](Terms x) { return x[0] * x[1] + x[2]; }},
    {"FusedMulAdd Axpy", 3, false, [](Terms x) { return x[0] * x[2] + x[1]; }},
    {"Cast", 1, false, [](Terms x) { return x[0]; }},
    {"Abs", 1, false, [](Terms x) { return std::abs(x[0]); }},
    {"Exp", 1, false, [](Terms x) { return std::exp(x[0]); }},
    {"Sinh", 1, false, [](Terms x) { return std::sinh(x[0]); }},
    {"Cosh", 1, false, [](Terms x) { return std::cosh(x[0]); }},
    {"Div", 2, true, [](Terms x) { return x[0] / x[1]; }},
    {"Reciprocal", 1, true, [](Terms x) { return 1 / x[0]; }},
    {"Sqrt", 1, true, [](Terms x) { return std::sqrt(x[0]); }},
    {"Rsqrt", 1, true, [](Terms x) { return 1 / std::sqrt(x[0]); }},
    {"Ln Log", 1, true, [](Terms x) { return std::log(x[0]); }},
    {"Log2", 1, true, [](Terms x) { return std::log2(x[0]); }},
    {"Log10", 1, true, [](Terms x) { return std::log10(x[0]); }},
};

/// These only place their scalar, so NaN or minus infinity may be what the author meant.
constexpr std::string_view kPlacesScalar =
    "Duplicate Select SetValue Maxs Mins Clamp* DataCopy* Adds";

struct Recomputed {
  double held = 0;
  std::optional<Wide> wide;  ///< Absent if a call on the way is not known.
  Cause cause = Cause::None;
  const Write* origin = nullptr;
  Operands operands;  ///< Of the origin.
};

class Recomputer {
 public:
  /// An accumulation is a chain of any length, so this keeps its own stack.
  Recomputed of(const Slice& element) {
    std::vector<Slice> pending = {element};
    while (!pending.empty()) {
      if (known_.size() > kMostRecomputed) return {.cause = Cause::Given};
      const Slice next = pending.back();
      const size_t before = pending.size();
      if (!settled(next)) {
        const Recomputed result = recompute(next, pending);
        if (pending.size() > before) continue;
        known_.emplace(std::pair(next.writer(), next.begin), result);
      }
      pending.pop_back();
    }
    return settled(element).value();
  }

 private:
  /// Absent if the write that made it is yet to be recomputed.
  [[nodiscard]] std::optional<Recomputed> settled(const Slice& element) const {
    const double value = element.value().value_or(NAN);
    const bool finite = std::isfinite(value);
    const Write* writer = element.writer();
    const bool traced = is_floating(element.type) && writer != nullptr && writer->kept &&
                        writer->dst.bits_at(element.begin, bits_of(element.type)) ==
                            element.area->bits_at(element.begin, bits_of(element.type));
    if (finite && (value != 0 || !traced)) return Recomputed{value, value};
    if (!traced) return Recomputed{value, std::nullopt, Cause::Given};
    const auto found = known_.find({writer, element.begin});
    return found == known_.end() ? std::nullopt : std::optional(found->second);
  }

  Recomputed need(const Slice& element, std::vector<Slice>& pending) const {
    const std::optional<Recomputed> result = settled(element);
    if (!result) pending.push_back(element);
    return result.value_or(Recomputed{});
  }

  Recomputed scalar_of(const Write& write, std::vector<Slice>& pending) const {
    const double scalar = write.scalar.value();
    if (std::isfinite(scalar) && scalar != 0) return {scalar, scalar};
    for (const auto& [match, read] : write.links) {
      const Area& area = read->sources[0];
      Recomputed source = need({&area, area.begin, area.end, area.type}, pending);
      if (match == ScalarMatch::Guessed) {
        if (std::isfinite(scalar) || source.cause == Cause::None) continue;
        source.wide.reset();
      }
      if (source.wide && match == ScalarMatch::Negated) source.wide = -*source.wide;
      if (source.wide && match == ScalarMatch::Reciprocal) source.wide = 1 / *source.wide;
      if (std::isfinite(scalar)) return {scalar, source.wide.value_or(0)};
      source.held = scalar;
      if (source.cause != Cause::None) return source;
      if (source.wide && std::isfinite(*source.wide)) {
        return {scalar, source.wide, Cause::Underflow, &write};
      }
    }
    if (scalar == 0) return {0, 0};
    Cause cause = Cause::Scalar;
    if (matches_glob(kPlacesScalar, write.call)) {
      if (write.links.empty()) return {scalar, std::nullopt, Cause::Given};
      if (!(scalar > 0)) cause = Cause::OutsideDomain;
    }
    return {scalar, std::nullopt, cause, &write, {1, {scalar}}};
  }

  /// Adds the operands that are not settled to `pending`. The result counts only if it adds none.
  Recomputed recompute(const Slice& element, std::vector<Slice>& pending) const {
    const Write& write = *element.writer();
    const Sources sources = sources_of_call(write, element);
    std::vector<Recomputed> operands;
    const bool has_mask = write.flow == machine::Flow::Select && !sources.slices.empty();
    for (const Slice& slice : std::span(sources.slices).subspan(has_mask ? 1 : 0)) {
      for (int64_t i = 0; i < slice.count(); ++i) {
        operands.push_back(need(slice.elements(i), pending));
      }
    }
    if (sources.uses_scalar) operands.push_back(scalar_of(write, pending));
    return combine(write, element.value().value_or(NAN), operands);
  }

  static const Formula* formula_of(const Write& write, size_t operands) {
    const char* call = write.effect == StepEffect::Atomic ? "Add" : write.call;
    const auto* found = std::ranges::find_if(kFormulas, [&](const Formula& formula) {
      return (formula.operands == 0 || formula.operands == operands) &&
             matches_glob(formula.calls, call);
    });
    return found == std::end(kFormulas) ? nullptr : found;
  }

  static Recomputed combine(const Write& write, double held, std::span<const Recomputed> operands) {
    if (operands.empty()) return {held, 0, held == 0 ? Cause::None : Cause::Given};
    const Formula* formula = formula_of(write, operands.size());
    std::vector<Wide> terms;
    for (const Recomputed& operand : operands) {
      if (operand.wide) terms.push_back(*operand.wide);
    }
    const bool moves = operands.size() == 1 && (operands[0].held == held || std::isnan(held));
    std::optional<Wide> wide;
    if (terms.size() == operands.size() && formula != nullptr) wide = formula->compute(terms);
    if (formula == nullptr && moves) wide = operands[0].wide;
    if (held == 0) return {0, wide && std::isfinite(*wide) ? *wide : 0};

    Recomputed result = std::ranges::max(operands, {}, &Recomputed::cause);
    result.held = held;
    result.wide = wide;
    // 0 times the reciprocal of 0 is 0 / 0 in two steps.
    const auto is_zero = [](const Recomputed& operand) { return operand.held == 0; };
    const auto is_infinite = [](const Recomputed& operand) { return std::isinf(operand.held); };
    if (result.cause == Cause::OutsideDomain && std::isnan(held) &&
        matches_glob("Div Reciprocal Rsqrt", result.origin->call) &&
        std::ranges::any_of(operands, is_zero) && std::ranges::any_of(operands, is_infinite)) {
      result.cause = Cause::ZeroByZero;
    }
    if (result.cause != Cause::None) return result;
    result.origin = &write;
    result.operands.count = operands.size();
    for (size_t i = 0; i < std::min(operands.size(), result.operands.first.size()); ++i) {
      result.operands.first[i] = operands[i].held;
    }
    result.cause = first_cause(formula, result.operands, wide);
    return result;
  }

  /// Of a call whose operands are all finite.
  static Cause first_cause(const Formula* formula, const Operands& operands,
                           std::optional<Wide> wide) {
    if (formula == nullptr) return Cause::OutsideDomain;
    if (!formula->has_domain) return Cause::Overflow;
    if (wide && std::isfinite(*wide)) {
      return operands.first[operands.count - 1] == 0 ? Cause::Underflow : Cause::Overflow;
    }
    const bool both_zero = operands.count == 2 && operands.first[0] == 0 && operands.first[1] == 0;
    return both_zero ? Cause::ZeroByZero : Cause::OutsideDomain;
  }

  std::map<std::pair<const Write*, int64_t>, Recomputed> known_;
};

/// Within three quarters of the type's exponents. Nearer its limit, any formula overflows
/// somewhere.
bool fits(DType type, Wide value) {
  std::array<std::byte, 16> bytes{};
  if (!(std::abs(value) < 1e200L)) return false;
  store_element(type, std::pow(static_cast<double>(std::abs(value)), 4.0 / 3), bytes.data());
  return std::isfinite(load_element(type, bytes.data()));
}

}  // namespace

NonFiniteOrigin origin_of_non_finite(const Area& element) {
  const Recomputed found = Recomputer().of({&element, element.begin, element.end, element.type});
  const bool avoidable = !found.wide || fits(element.type, *found.wide);
  return {found.cause, found.origin, found.operands, avoidable};
}

}  // namespace tilewright::history
