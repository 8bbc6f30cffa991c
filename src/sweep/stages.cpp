// Chooses the cases of each stage, within its allowance.
#include "sweep/stages.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "cases/measures.h"
#include "cases/type_combinations.h"

namespace tilewright::sweep {
namespace {

using not_reached::Cause;

/// A trial, and the steps that it is expected to take.
struct CostedTrial {
  Trial trial;
  int64_t steps = 0;
};

CostedTrial costed_trial(const Space& space, const Survey& survey, int64_t value) {
  const Point point{survey.line, value};
  const Case one = space.make(point);
  double steps = survey.density * static_cast<double>(largest_tensor(one));
  const int64_t bytes = data_bytes(space.maker().signature(), one);
  if (survey.needs_data && bytes <= kMostDataBytes)
    steps += static_cast<double>(bytes) / kDataBytesInStep.value;
  return {{point}, static_cast<int64_t>(std::min(steps, 1e17)) + 1};
}

/// Takes the cheapest trials that `allowance` covers. The others get a short run, since a count
/// that has wrapped makes a large case end early.
int64_t accept(std::vector<CostedTrial> planned, int64_t allowance, int64_t short_run,
               std::vector<CostedTrial>& accepted) {
  std::ranges::stable_sort(planned, {}, &CostedTrial::steps);
  int64_t total = 0;
  for (CostedTrial& costed : planned) {
    const bool affordable = total + costed.steps <= allowance;
    costed.trial.limit =
        affordable ? kCostMargin * costed.steps + generous_limit(kDenseEnd) : short_run;
    costed.trial.is_short = !affordable;
    if (!affordable) costed.steps = short_run;
    total += costed.steps;
    accepted.push_back(costed);
  }
  return total;
}

/// The values that are run in full go to `planned`, and the rest to `short_runs`.
void plan_line(const Space& space, const Survey& survey, std::vector<CostedTrial>& planned,
               std::vector<CostedTrial>& short_runs) {
  const Line& line = space.line(survey.line);
  const int64_t largest = !survey.needs_data ? kLargestOrdinary.value
                          : line.very_large  ? kMostDataBytes / kWidestElementBytes
                                             : kLargestOrdinaryData.value;
  const int64_t end = space.value_reaching(survey.line, largest + 1).value_or(INT64_MAX);
  std::set<int64_t> full = survey.wanted;
  for (size_t i = 0; i < survey.sizes.size(); i += kSizesForEachFullRun)
    full.insert(survey.sizes[i]);
  if (line.domain.declared) full.insert(survey.sizes.back());
  std::set<int64_t> all = full;
  all.insert(survey.sizes.begin(), survey.sizes.end());
  for (const int64_t value : all) {
    if (value <= line.dense_end || survey.examined.contains(value)) continue;
    if (value < end && full.contains(value)) {
      planned.push_back(costed_trial(space, survey, value));
    } else {
      short_runs.push_back({{{survey.line, value}, Method::FirstCalls}});
    }
  }
}

/// Each size runs once: in the widest type of which the chip holds so many, or else as near as any
/// line gets.
std::vector<CostedTrial> very_large_trials(const Space& space, std::span<const Survey> surveys) {
  std::map<Point, CostedTrial> chosen;
  for (const int64_t size : kVeryLargeSizes) {
    std::optional<CostedTrial> best;
    std::pair<int64_t, int> best_reach;
    for (const Survey& survey : surveys) {
      const Line& line = space.line(survey.line);
      if (!line.very_large) continue;
      const int64_t value = std::min(
          space.value_reaching(survey.line, size).value_or(line.domain.last), survey.sizes.back());
      const Case one = space.make({survey.line, value});
      const std::pair<int64_t, int> reach(
          std::min(size, largest_tensor(one)),
          bits_of(dtype_of(space.maker().signature(), one.combination)));
      if (best && reach <= best_reach) continue;
      best = costed_trial(space, survey, value);
      best_reach = reach;
    }
    if (best) chosen.emplace(best->trial.point, *best);
  }
  std::vector<CostedTrial> planned;
  planned.reserve(chosen.size());
  for (const auto& [point, costed] : chosen) planned.push_back(costed);
  return planned;
}

/// The values of a line that are compared.
std::set<int64_t> compared_values(const Space& space, int line, const Survey* survey) {
  const Domain& domain = space.line(line).domain;
  std::set<int64_t> values;
  for (const int64_t size : kComparedSizes) {
    const int64_t value = space.value_reaching(line, size).value_or(domain.last);
    values.insert(std::min(value, survey ? survey->sizes.back() : space.line(line).dense_end));
  }
  if (survey == nullptr || survey->tile_edges.empty() || !space.setup_of(line).lead) return values;
  // A second tile that is barely begun, and one that is full.
  const std::vector<Edge>& edges = survey->tile_edges;
  const int64_t end = space.value_reaching(line, kLargestCompared).value_or(INT64_MAX);
  for (const int64_t value : {edges[0].after, edges[edges.size() > 1 ? 1 : 0].before}) {
    if (value < end) values.insert(value);
  }
  return values;
}

void run_or_skip(TrialRunner& runner, std::span<const Trial> trials, int64_t stop, Cause cause) {
  for (const Trial& left : runner.run_until(stop, trials, Purpose::Plan))
    runner.skip(left.point, cause);
}

bool is_race(const Finding& finding) {
  return finding.kind == Kind::CoreRace || finding.kind == Kind::PipeRace;
}

}  // namespace

void run_dense_ends(TrialRunner& runner) {
  const Space& space = runner.space();
  std::vector<Trial> trials;
  for (int number = 0; number < space.line_count(); ++number) {
    const Line& line = space.line(number);
    if (!line.surveyed || line.dense_end <= line.domain.first) continue;
    for (const int64_t end : {line.dense_end - 1, line.dense_end})
      trials.push_back({{number, line.domain.at_most(end)}});
  }
  runner.run(std::move(trials), Purpose::Extra);
}

void run_dense(TrialRunner& runner, int64_t allowance) {
  const Space& space = runner.space();
  const int64_t stop = runner.executor().spent() + allowance;
  const int64_t widest =
      std::clamp<int64_t>(kMostCasesInBatch / space.line_count(), kLeastWave, kWidestWave);
  // Waves start narrow, and are kept to what the allowance has left at the last wave's rate.
  int64_t width = 1;
  for (int64_t begin = 0;;) {
    std::vector<Trial> wave;
    for (int64_t index = begin; index < begin + width; ++index) {
      for (int number = 0; number < space.line_count(); ++number) {
        const Line& line = space.line(number);
        // Nothing shows that a shape which we found may be empty.
        if (index == 0 && !line.domain.declared &&
            space.form_of(number).form.source != Form::Source::Found)
          wave.push_back({{number, 0}});
        if (index >= line.domain.count() || line.domain.at(index) > line.dense_end) continue;
        wave.push_back({{number, line.domain.at(index)}});
      }
    }
    if (wave.empty()) return;
    const int64_t before = runner.executor().spent();
    const bool endless = runner.runaways() >= kMostRunaways;
    if (endless || before >= stop) {
      for (int line = 0; line < space.line_count(); ++line)
        runner.skip_dense(line, begin, endless ? Cause::Endless : Cause::OverBudget);
      return;
    }
    begin += width;
    if (begin == 1) {
      run_or_skip(runner, wave, stop, Cause::OverBudget);
    } else {
      runner.run(std::move(wave), Purpose::Plan);
    }
    const int64_t after = runner.executor().spent();
    width = std::clamp<int64_t>(next_wave(width, after - before, stop - after), 1, widest);
  }
}

void run_sizes(TrialRunner& runner, std::span<const Survey> surveys, int64_t allowance) {
  const Space& space = runner.space();
  std::vector<CostedTrial> ordinary;
  std::vector<CostedTrial> accepted;
  for (const Survey& survey : surveys) plan_line(space, survey, ordinary, accepted);
  const int64_t short_run = kShortRunShare.of(runner.budget()) + kLeastRun;
  allowance -= accept(std::move(ordinary), kOrdinaryLargeShare.of(allowance),
                      kOrdinaryShortRun.of(short_run) + kLeastRun, accepted);
  accept(very_large_trials(space, surveys), allowance, short_run, accepted);
  std::ranges::stable_sort(accepted, std::greater(), &CostedTrial::steps);
  std::vector<Trial> trials;
  trials.reserve(accepted.size());
  for (const CostedTrial& costed : accepted) trials.push_back(costed.trial);
  runner.run(std::move(trials), Purpose::Plan);
}

void run_comparisons(TrialRunner& runner, std::span<const Survey> surveys, int64_t allowance) {
  const Space& space = runner.space();
  std::multimap<int64_t, Point> by_size;
  for (int line = 0; line < space.line_count(); ++line) {
    if (!space.line(line).compared) continue;
    const auto found = std::ranges::find(surveys, line, &Survey::line);
    for (const int64_t value :
         compared_values(space, line, found == surveys.end() ? nullptr : &*found)) {
      const Point point{line, value};
      if (runner.fits_in_memory(point)) by_size.emplace(largest_tensor(space.make(point)), point);
    }
  }
  const int64_t stop = runner.executor().spent() + allowance;
  for (auto from = by_size.begin(); from != by_size.end();) {
    const auto to = by_size.upper_bound(std::max<int64_t>(kWaveGrowth * from->first, kDenseEnd));
    std::vector<Trial> wave;
    for (; from != to; ++from) wave.push_back({from->second, Method::Compare});
    run_or_skip(runner, wave, runner.runaways() < kMostRunaways ? stop : 0, Cause::NotCompared);
  }
}

void run_follow_ups(TrialRunner& runner) {
  const Results& results = runner.results();
  std::set<Point> points;
  for (int group = 0; group < std::ssize(results.groups()); ++group) {
    const Finding& finding = results.groups()[group].finding;
    if (!is_race(finding) || finding.severity != Severity::Warning) continue;
    int64_t wanted = kRacesRunWithData;
    const int line = results.groups()[group].trial.point.line;
    for (const auto& [value, record] : results.on(line)) {
      if (record.method >= Method::Data || !record.has(group, Severity::Warning)) continue;
      if (wanted-- > 0 && runner.fits_in_memory({line, value})) points.insert({line, value});
    }
  }
  std::vector<Trial> trials;
  trials.reserve(points.size());
  for (const Point& point : points) trials.push_back({point, Method::Data});
  runner.run(std::move(trials), Purpose::Shrink);
  // With no limit of ours, the machine decides whether it is a timeout.
  if (const auto point = runner.runaway()) {
    runner.run({{*point, Method::Usual, INT64_MAX}}, Purpose::Plan);
  }
}

}  // namespace tilewright::sweep
