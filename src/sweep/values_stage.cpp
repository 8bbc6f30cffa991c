#include "sweep/values_stage.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "base/rules.h"
#include "base/seeded_values.h"
#include "cases/measures.h"

namespace tilewright::sweep {
namespace {

/// One size of every chosen line. The earlier tiers are served first.
struct Tier {
  int64_t elements;  ///< A line gives its first clean case of at least so many, or its last.
  bool all_kinds;    ///< Else the usual values alone.
  bool only_half;
  const char* reason;
};

constexpr Tier kTiers[] = {
    {67, true, false, "Enough to hold each sign and size"},
    {1, true, false, "A maximum or a sum of a few values, and most smallest cases"},
    {1000, true, false, "Many rows, and several cores"},
    {65539, true, false, "Several tiles, and a sum that passes the range of float16"},
    {two_to(22), false, true, "The share of one core passes it too"},
};
constexpr Number kMostOvershoot{4, "A case so many times larger than its tier belongs to the next"};
constexpr Number kUnsurveyedLines{4, "Of each setup, since a grid has hundreds"};
constexpr Number kNonFiniteCases{2, "From each end of a line, of those whose output is not finite"};

bool is_clean_run(const Record& record) {
  return record.status == Status::Ran && !record.error && record.elements > 0;
}

std::vector<int> chosen_lines(const Space& space, const Results& results) {
  std::vector<int> chosen;
  std::vector<std::vector<int>> others(space.setups().size());
  for (int line = 0; line < space.line_count(); ++line) {
    const auto is_clean = [](const auto& entry) { return is_clean_run(entry.second); };
    if (std::ranges::none_of(results.on(line), is_clean)) continue;
    (space.line(line).surveyed ? chosen : others[space.line(line).setup]).push_back(line);
  }
  for (const std::vector<int>& lines : others) {
    const int64_t count = std::min<int64_t>(std::ssize(lines), kUnsurveyedLines);
    for (int64_t i = 1; i <= count; ++i) chosen.push_back(lines[i * std::ssize(lines) / count - 1]);
  }
  return chosen;
}

Point point_in(const Results& results, int line, const Tier& tier) {
  int64_t found = -1;
  for (const auto& [value, record] : results.on(line)) {
    if (!is_clean_run(record)) continue;
    if (found >= 0 && record.elements > kMostOvershoot * std::max<int64_t>(tier.elements, 256))
      break;
    found = value;
    if (record.elements >= tier.elements) break;
  }
  return {line, found};
}

bool has_type(const Signature& signature, const Case& one, bool (*wanted)(DType)) {
  const auto fits = [&](const Parameter& tensor) { return wanted(tensor.dtypes[one.combination]); };
  return std::ranges::any_of(signature.inputs, fits) ||
         std::ranges::any_of(signature.outputs, fits);
}

class ValuesPlan {
 public:
  ValuesPlan(TrialRunner& runner, int64_t allowance)
      : runner_(runner),
        space_(runner.space()),
        signature_(runner.executor().signature()),
        allowance_(allowance) {}

  void add(Point point, const Tier& tier) {
    Case one = space_.make(point);
    const auto is_half = [](DType type) { return type == DType::Float16; };
    if (tier.only_half && !has_type(signature_, one, is_half)) return;
    // Those of --values, or else the usual ones.
    bool served = add(point, one.values);
    const bool judged = runner_.options().reference || has_type(signature_, one, is_floating);
    if (!tier.all_kinds || !judged || space_.maker().settings().values) return;
    // Such a chip's own arithmetic turns NaN into 0.
    const bool drops_nan =
        one.platform.resolve().saturates_half && has_type(signature_, one, is_half);
    for (const Values values : kAllValues) {
      one.values = values;
      if (values == Values::Special && drops_nan) continue;
      if (changes_an_input(one)) served = add(point, values) && served;
    }
    if (!served && &tier == kTiers) runner_.skip(point, not_reached::Cause::UsualValuesOnly);
  }

  /// False if it costs too much.
  bool add(Point point, Values values) {
    if (!planned_.emplace(point, values).second) return true;
    const Record& record = *runner_.results().find(point);
    const int64_t steps = record.calls + kStepsToLaunch + 2 * record.elements / kElementsInStep;
    if (steps > allowance_ || !runner_.fits_in_memory(point)) return false;
    allowance_ -= steps;
    // What one row leaves behind for the next changes with the tiling.
    const bool compared = values == Values::Rows && !runner_.options().reference &&
                          space_.setup_of(point.line).lead && record.elements <= kLargestWithData;
    trials_.push_back({{space_.line_with_values(point.line, values), point.value},
                       compared ? Method::Compare : Method::Data});
    return true;
  }

  std::vector<Trial> take() {
    std::ranges::stable_sort(trials_, {}, &Trial::method);
    return std::move(trials_);
  }

 private:
  [[nodiscard]] bool changes_an_input(const Case& one) const {
    for (size_t index = 0; index < one.inputs.size(); ++index) {
      if (values_of_input(signature_, one, index) != Values::Usual) return true;
    }
    return false;
  }

  TrialRunner& runner_;
  Space& space_;
  const Signature& signature_;
  int64_t allowance_;
  std::set<std::pair<Point, Values>> planned_;
  std::vector<Trial> trials_;
};

/// What a value does if it serves as an index, a count or a divisor.
bool may_be_outside_domain(Kind kind) {
  return kind == Kind::GmOutOfBounds || kind == Kind::UbOutOfBounds || kind == Kind::Crash ||
         kind == Kind::Timeout;
}

bool is_about_values(Kind kind) {
  return kind == Kind::WrongResult || kind == Kind::NonFiniteResult || kind == Kind::LowPrecision ||
         kind == Kind::UnsetVariable;
}

}  // namespace

void run_values(TrialRunner& runner, int64_t allowance) {
  const Results& results = runner.results();
  const int line_count = runner.space().line_count();
  const std::vector<int> lines = chosen_lines(runner.space(), results);
  ValuesPlan plan(runner, allowance);
  for (const Tier& tier : kTiers) {
    for (const int line : lines) plan.add(point_in(results, line, tier), tier);
    for (int line = 0; &tier == kTiers && line < line_count; ++line) {
      std::vector<Point> points;
      for (const auto& [value, record] : results.on(line)) {
        if (record.non_finite && is_clean_run(record)) points.push_back({line, value});
      }
      for (int64_t i = 0; i < std::ssize(points); ++i) {
        if (std::min(i, std::ssize(points) - 1 - i) >= kNonFiniteCases) continue;
        plan.add(points[i], runner.space().make(points[i]).values);
      }
    }
  }
  runner.run(plan.take(), Purpose::Shrink);
}

void temper_findings(const Space& space, const Results& results, const Case& one,
                     Outcome& outcome) {
  const bool made_up = one.values != space.maker().settings().values.value_or(Values::Usual);
  const Signature& signature = space.maker().signature();
  const bool changes_integers =
      made_up && values_of_input(signature, one, 0) != Values::Usual &&
      !is_floating(signature.inputs[one.inputs[0].parameter].dtypes[one.combination]);
  std::erase_if(outcome.findings, [&](const Finding& finding) {
    const auto is_known = [&](const Group& group) {
      const Finding& known = group.finding;
      return known.kind == finding.kind && known.line == finding.line &&
             known.file == finding.file && known.severity >= finding.severity &&
             !space.setup_of(group.trial.point.line).values;
    };
    // A result that is itself too large, or is undefined, is the fault of our values.
    if (finding.rule == Rule::ResultOverflow || finding.rule == Rule::NothingFinite ||
        std::ranges::any_of(results.groups(), is_known)) {
      return true;
    }
    if (!made_up || is_about_values(finding.kind)) return false;
    // An assertion is how a kernel states its domain.
    if (finding.rule == Rule::AssertionFailed || finding.rule == Rule::TrapCalled) return true;
    // Junk is a NaN too, and integers that fault are most likely indices.
    return changes_integers ||
           (one.values == Values::Special && !may_be_outside_domain(finding.kind));
  });
  for (Finding& finding : outcome.findings) {
    if (!made_up || !may_be_outside_domain(finding.kind)) continue;
    finding.severity = std::min(finding.severity, Severity::Warning);
    finding.own_hint = phrase<PhraseId::MayBeOutsideDomain>(name_of(one.values));
  }
}

}  // namespace tilewright::sweep
