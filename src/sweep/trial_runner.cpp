#include "sweep/trial_runner.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cases/measures.h"
#include "cases/verdict.h"
#include "contract/demotion.h"
#include "sweep/edges.h"
#include "sweep/values_stage.h"

namespace tilewright::sweep {
namespace {

using not_reached::Cause;

/// Bounds the memory of a batch, whatever the number of workers.
class Load {
 public:
  /// Whether the batch takes this case too. An empty one always does.
  bool admits(const Signature& signature, const Trial& trial, const Case& one) {
    const int64_t bytes = data_bytes(signature, one);
    const bool may_have_data = trial.method != Method::FirstCalls && bytes <= kMostDataBytes;
    if (may_have_data && bytes > kLightBytes) heavy_ += bytes;
    if (one.keep_outputs) kept_ += bytes;
    return ++cases_ == 1 ||
           (cases_ <= kMostCasesInBatch && heavy_ <= 2 * kMostDataBytes && kept_ <= kMostKeptBytes);
  }

 private:
  int64_t cases_ = 0;
  int64_t heavy_ = 0;
  int64_t kept_ = 0;
};

/// Whether the rows of the largest input are whole blocks.
bool is_aligned(const Case& one, int64_t block) {
  const Shape* largest = nullptr;
  for (const Argument& input : one.inputs) {
    if (!input.shape || input.shape->empty()) continue;
    if (!largest || element_count(*input.shape) > element_count(*largest)) largest = &*input.shape;
  }
  return largest != nullptr && largest->back() > 0 && largest->back() % block == 0;
}

}  // namespace

int64_t next_wave(int64_t width, int64_t steps_taken, int64_t steps_left) {
  return std::min(kWaveGrowth * width, steps_left / (steps_taken / width + 1));
}

bool TrialRunner::fits_in_memory(Point point) const {
  return data_bytes(executor_.signature(), space_.make(point)) <= kMostDataBytes;
}

bool TrialRunner::owns(Point point) const {
  const uint64_t lot = scramble(scramble(point.line + 1) + point.value);
  return static_cast<int>(lot % options_.shards) == options_.shard - 1;
}

void TrialRunner::begin(Prose stage) {
  stage_ = std::move(stage);
  report_progress();
}

void TrialRunner::report_progress() {
  Progress progress{stage_, results_.cases(), 0, space_.maker().settings().project.dir};
  for (const Group& group : results_.groups()) {
    const Finding& found = group.finding;
    if (found.severity != Severity::Error) continue;
    if (errors_told_.emplace(found.rule, found.file, found.line).second)
      progress.new_errors.push_back(found);
  }
  progress.errors = std::ssize(errors_told_);
  if (options_.progress) options_.progress(progress);
  if (options_.fail_fast && progress.errors > 0 && !std::exchange(stopped_, true))
    throw FirstError{};
}

bool TrialRunner::starts_with_data(int64_t elements) const {
  return elements <= (options_.reference ? kLargestWithReference : kLargestWithData);
}

bool TrialRunner::affords_data(const Trial& trial, const Case& one) const {
  return data_bytes(executor_.signature(), one) <= (trial.is_short ? kLightBytes : kMostDataBytes);
}

void TrialRunner::give_data(Case& one) const {
  one.depth = Depth::Data;
  if (options_.reference) keep_for_reference(one);
}

Case TrialRunner::case_for(const Trial& trial) const {
  Case one = space_.make(trial.point);
  const int64_t elements = largest_tensor(one);
  const int64_t budgets = std::max<int64_t>(1, options_.budget / kDefaultBudget);
  const int64_t usual =
      std::max(generous_limit(elements) * budgets,
               std::min(elements / kElementsInSlowCall, kMostForOneCase.of(budget())));
  one.work_limit =
      trial.limit.value_or(trial.method == Method::FirstCalls ? kFirstCalls.value : usual);
  // The one case of an operator with fixed shapes may be as large as the budget allows.
  if (const FormCases& cases = space_.form_of(trial.point.line);
      !trial.limit && cases.form.source == Form::Source::Found && cases.maker.letters().empty()) {
    one.work_limit =
        std::max(one.work_limit, kDenseShare.of(budget()) / std::ssize(space_.setups()));
  }
  one.depth = Depth::Addresses;
  if (starts_with_data(elements) || trial.method >= Method::Data) give_data(one);
  if (trial.method == Method::Compare) one.keep_outputs = true;
  if (options_.reference) one.varied = space_.varied_attributes(trial.point.line);
  one.makes_up_values = trial.method == Method::Usual && !affords_data(trial, one);
  if (!space_.is_within_limits(one)) one.depth = Depth::Tiling;
  return one;
}

/// Takes back the outcome of a case that nobody could make, or that InferShape refuses.
void TrialRunner::screen(Point point, const Case& one, Outcome& outcome) const {
  const FormCases& cases = space_.form_of(point.line);
  const auto is_guessed = [](const TensorOutcome& tensor) {
    return tensor.shape_source == ShapeSource::FirstInput;
  };
  if (!cases.maker.allows(space_.values_at(point)) ||
      selects_more_than_there_are(cases.form, executor_.signature(), one) ||
      !space_.is_within_limits(one, outcome)) {
    outcome = {.status = Status::Empty};
  } else if (cases.form.infers &&
             (outcome.host.inference_failed || std::ranges::any_of(outcome.tensors, is_guessed))) {
    outcome = {.status = Status::Refused,
               .reason = outcome.status == Status::Refused ? outcome.reason : Prose()};
  }
}

void TrialRunner::fall_back_on_data(std::span<const Trial> trials, std::span<Case> cases,
                                    std::span<Outcome> outcomes) {
  std::vector<Case> again;
  std::vector<size_t> places;
  for (size_t i = 0; i < cases.size(); ++i) {
    if (outcomes[i].status != Status::NeedsData || trials[i].method == Method::FirstCalls) continue;
    if (!affords_data(trials[i], cases[i])) continue;
    cases[i].depth = Depth::Data;
    again.push_back(cases[i]);
    places.push_back(i);
  }
  if (again.empty()) return;
  std::vector<Outcome> results = executor_.run_all(again);
  for (size_t i = 0; i < places.size(); ++i) outcomes[places[i]] = std::move(results[i]);
}

/// Either every trial of a batch is compared, or none is.
std::vector<Outcome> TrialRunner::attempt(std::span<const Trial> trials, std::span<Case> cases) {
  std::vector<Outcome> outcomes = executor_.run_all(cases);
  fall_back_on_data(trials, cases, outcomes);
  for (size_t i = 0; i < cases.size(); ++i) screen(trials[i].point, cases[i], outcomes[i]);
  const Settings& settings = space_.maker().settings();
  for (size_t i = 0; i < cases.size(); ++i) {
    if (cases[i].keep_inputs && is_clean(outcomes[i]) &&
        !compare_with_reference(options_.reference, settings, cases[i], outcomes[i])) {
      results_.add_gap(Cause::ReferenceDeclined, {}, largest_tensor(cases[i]));
    }
  }
  if (trials.front().method == Method::Compare) {
    compare_platforms(aside_, settings, cases, outcomes, comparisons_);
  }
  return outcomes;
}

std::vector<Record> TrialRunner::run(std::vector<Trial> trials, Purpose purpose) {
  if (purpose == Purpose::Plan || purpose == Purpose::Extra) {
    std::erase_if(trials, [&](const Trial& trial) { return !owns(trial.point); });
  }
  std::vector<Record> records;
  records.reserve(trials.size());
  for (std::span<const Trial> rest = trials; !rest.empty();) {
    std::vector<Case> cases;
    Load load;
    for (const Trial& trial : rest) {
      if ((trial.method == Method::Compare) != (rest.front().method == Method::Compare)) break;
      Case one = case_for(trial);
      if (!load.admits(executor_.signature(), trial, one)) break;
      cases.push_back(std::move(one));
    }
    std::vector<Outcome> outcomes = attempt(rest, cases);
    for (size_t i = 0; i < cases.size(); ++i) {
      records.push_back(enter(rest[i], cases[i], outcomes[i], purpose));
    }
    rest = rest.subspan(cases.size());
    report_progress();
  }
  return records;
}

std::span<const Trial> TrialRunner::run_until(int64_t stop, std::span<const Trial> trials,
                                              Purpose purpose) {
  for (int64_t count = kLeastWave; !trials.empty() && executor_.spent() < stop;) {
    // Those that have limits of their own cannot overrun by much.
    int64_t safe = 0;
    for (int64_t left = stop - executor_.spent(); safe < std::ssize(trials); ++safe) {
      left -= trials[safe].limit.value_or(left + 1);
      if (left < 0) break;
    }
    count = std::min(std::max(count, safe), std::ssize(trials));
    const int64_t before = executor_.spent();
    run({trials.begin(), trials.begin() + count}, purpose);
    trials = trials.subspan(count);
    const int64_t after = executor_.spent();
    count = std::max<int64_t>(kLeastWave, next_wave(count, after - before, stop - after));
  }
  return trials;
}

/// Work may grow with the square of the elements, as that of attention does.
bool TrialRunner::is_merely_heavy(Point point, const Case& one) const {
  const FormCases& cases = space_.form_of(point.line);
  const auto elements = static_cast<double>(largest_tensor(one));
  if (cases.form.source != Form::Source::Given && cases.maker.letters().empty()) return true;
  if (cases.domains.size() < 2) return false;
  double expected = elements * elements;
  for (const auto& [value, record] : results_.on(point.line)) {
    if (value >= point.value) break;
    if (record.status == Status::Ran && record.elements > 0)
      expected = static_cast<double>(record.calls) *
                 std::pow(elements / static_cast<double>(record.elements), 2);
  }
  return expected * kCostMargin.value > static_cast<double>(one.work_limit);
}

Cause TrialRunner::why_unfinished(const Trial& trial, const Case& one, const Outcome& outcome) {
  if (outcome.status == Status::NotRun) return Cause::AfterHang;
  if (outcome.status == Status::Stopped) return Cause::SilencedStop;
  if (outcome.status == Status::NotModelled) return Cause::NotModelled;
  if (outcome.status == Status::NeedsData)
    return trial.is_short && fits_in_memory(trial.point) ? Cause::OverBudget : Cause::NeedsData;
  if (outcome.status == Status::TooLarge) return Cause::TooLarge;
  if (trial.limit || one.depth != Depth::Data || is_merely_heavy(trial.point, one))
    return Cause::OverBudget;
  ++runaways_;
  if (const int64_t size = largest_tensor(one); size < runaway_size_) {
    runaway_size_ = size;
    runaway_ = trial.point;
  }
  return Cause::Endless;
}

Record TrialRunner::enter(const Trial& trial, const Case& one, Outcome& outcome, Purpose purpose) {
  if (one.check_values) temper_findings(space_, results_, one, outcome);
  demote_doubtful_errors(space_.form_of(trial.point.line).form, executor_.signature(), one,
                         outcome.findings);
  outcome.findings = reported(std::move(outcome.findings), space_.maker().settings().silenced);
  Record record{.status = outcome.status,
                .method = trial.method,
                .error = has_error(outcome),
                .aligned = is_aligned(one, space_.setup_of(trial.point.line).block),
                .needed_data = trial.method == Method::Usual && one.depth == Depth::Data &&
                               !starts_with_data(largest_tensor(one)),
                .new_lines = !outcome.lines.reached.empty(),
                .elements = largest_tensor(one),
                .steps = steps_of(one, outcome),
                .calls = steps_of_calls(outcome),
                .most_copies = outcome.most_copies,
                .fewest_copies = outcome.fewest_copies};
  const bool finished = outcome.status == Status::Ran || outcome.status == Status::Refused;
  if (finished) record.method = std::max(record.method, Method::Usual);
  if (one.keep_inputs || (one.depth == Depth::Data && !options_.reference)) {
    record.method = std::max(record.method, Method::Data);
  }
  if (outcome.status == Status::Refused && !refusal_) refusal_ = outcome.reason;
  if (outcome.status == Status::NotModelled && !not_modelled_) not_modelled_ = outcome.reason;
  if (purpose == Purpose::Survey && !owns(trial.point)) return record;
  const bool doubted =
      outcome.status == Status::Stopped && !space_.form_of(trial.point.line).form.doubted.empty();
  record.counted = purpose != Purpose::Shrink && (finished || record.error || doubted);
  const bool settled = record.counted || outcome.status == Status::Empty;
  if (purpose == Purpose::Plan && !settled && trial.method != Method::FirstCalls) {
    const Cause cause = why_unfinished(trial, one, outcome);
    const bool worded = cause == Cause::TooLarge || cause == Cause::NotModelled;
    results_.add_gap(cause, worded ? outcome.reason : Prose(), record.elements);
  }
  results_.add(trial, record, outcome, one.depth != Depth::Data);
  return record;
}

void TrialRunner::adopt(Point point, Outcome outcome) {
  const Trial trial{point};
  const Case one = case_for(trial);
  screen(point, one, outcome);
  enter(trial, one, outcome, Purpose::Survey);
}

void TrialRunner::skip(Point point, Cause cause) {
  if (!owns(point)) return;
  const Case one = space_.make(point);
  if (space_.is_within_limits(one)) results_.add_gap(cause, {}, largest_tensor(one));
}

/// There may be millions of points, and a gap keeps only their number and the sizes at its ends.
void TrialRunner::skip_dense(int line, int64_t from, Cause cause) {
  const Domain& domain = space_.line(line).domain;
  std::vector<Point> points;
  for (; from < domain.count() && domain.at(from) <= space_.line(line).dense_end; ++from) {
    if (owns({line, domain.at(from)})) points.push_back({line, domain.at(from)});
  }
  if (points.empty() || !space_.is_within_limits(space_.make(points.back()))) {
    for (const Point& point : points) skip(point, cause);
    return;
  }
  const int64_t smallest = largest_tensor(space_.make(points.front()));
  for (size_t count = 1; count < points.size(); ++count) results_.add_gap(cause, {}, smallest);
  skip(points.back(), cause);
}

Outcome TrialRunner::retrace(const Trial& trial) {
  Case one = case_for(trial);
  one.keep_trace = true;
  return std::move(attempt({&trial, 1}, {&one, 1}).front());
}

}  // namespace tilewright::sweep
