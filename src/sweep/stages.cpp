// Chooses the cases of each stage, within its allowance.
#include "sweep/stages.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

namespace tilewright::sweep {
namespace {

constexpr int64_t kVeryLargeSizes[] = {(int64_t{1} << 31) + 1, (int64_t{1} << 32) + 1,
                                       int64_t{1} << 33};

/// Ladders are run in full up to here, and only glanced at beyond.
constexpr int64_t kLargestRung = int64_t{1} << 27;
constexpr int64_t kLargestRungWithData = int64_t{1} << 22;

/// Round and odd sizes, from a few blocks to several tiles on one core.
constexpr int64_t kComparedSizes[] = {67, 256, 1000, 2048, 3072, 4099, 16384, 49152, 65539};
constexpr int64_t kLargestCompared = int64_t{1} << 22;

constexpr int64_t kMostRunaways = 64;

/// A trial, and the steps that it is expected to take.
struct Bid {
  Trial trial;
  int64_t steps = 0;
};

Bid bid_for(const Space& space, const Survey& survey, int64_t value) {
  const Point point{survey.line, value};
  const Case one = space.make(point);
  double steps = survey.density * static_cast<double>(largest_tensor(one));
  const int64_t bytes = data_bytes(space.maker().signature(), one);
  if (survey.needs_data && bytes <= kMostDataBytes) steps += static_cast<double>(bytes) / 64;
  return {{point}, static_cast<int64_t>(std::min(steps, 1e17)) + 1};
}

/// Takes the cheapest bids that `allowance` covers. The others get a short run, since a count that
/// has wrapped makes a large case end early.
int64_t accept(std::vector<Bid> bids, int64_t allowance, int64_t short_run,
               std::vector<Bid>& accepted) {
  std::ranges::stable_sort(bids, {}, &Bid::steps);
  int64_t total = 0;
  for (Bid& bid : bids) {
    const bool affordable = total + bid.steps <= allowance;
    bid.trial.limit = affordable ? 2 * bid.steps + generous_limit(kDenseEnd) : short_run;
    if (!affordable) bid.steps = short_run;
    total += bid.steps;
    accepted.push_back(bid);
  }
  return total;
}

/// The values that are run in full go to `bids`, and the rest to `glances`.
void plan_line(const Space& space, const Survey& survey, std::vector<Bid>& bids,
               std::vector<Bid>& glances) {
  const Line& line = space.line(survey.line);
  const int64_t largest = !survey.needs_data ? kLargestRung
                          : line.very_large  ? kMostDataBytes / 16
                                             : kLargestRungWithData;
  const int64_t end = space.value_reaching(survey.line, largest + 1).value_or(INT64_MAX);
  std::set<int64_t> full = survey.wanted;
  // One rung in three takes round and odd values in turn, and keeps the sum of their sizes low.
  for (size_t i = 0; i < survey.rungs.size(); i += 3) full.insert(survey.rungs[i]);
  if (line.domain.declared) full.insert(survey.rungs.back());
  std::set<int64_t> all = full;
  all.insert(survey.rungs.begin(), survey.rungs.end());
  for (const int64_t value : all) {
    if (value <= line.dense_end || survey.examined.contains(value)) continue;
    if (value < end && full.contains(value)) {
      bids.push_back(bid_for(space, survey, value));
    } else {
      glances.push_back({{{survey.line, value}, Method::Glance}});
    }
  }
}

std::vector<Bid> very_large_bids(const Space& space, const Survey& survey) {
  const Line& line = space.line(survey.line);
  if (!line.very_large) return {};
  std::set<int64_t> values;
  for (const int64_t size : kVeryLargeSizes) {
    values.insert(space.value_reaching(survey.line, size).value_or(line.domain.last));
  }
  std::vector<Bid> bids;
  bids.reserve(values.size());
  for (const int64_t value : values) bids.push_back(bid_for(space, survey, value));
  return bids;
}

/// The values of a line that are compared.
std::set<int64_t> compared_values(const Space& space, int line, const Survey* survey) {
  const Domain& domain = space.line(line).domain;
  std::set<int64_t> values;
  for (const int64_t size : kComparedSizes) {
    const int64_t value = space.value_reaching(line, size).value_or(domain.last);
    values.insert(std::min(value, survey ? survey->rungs.back() : space.line(line).dense_end));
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

/// Of a grid's many lines, a few.
bool is_compared(const Space& space, int line) {
  const int64_t lines = space.line_count() / std::ssize(space.setups());
  return space.line(line).probed || line % lines == lines - 1 || line % lines == lines / 2;
}

bool is_race(const Finding& finding) {
  return finding.kind == Kind::CoreRace || finding.kind == Kind::PipeRace;
}

}  // namespace

void run_dense(Examiner& examiner, int64_t allowance) {
  const Space& space = examiner.space();
  const int64_t stop = examiner.executor().spent() + allowance;
  const int64_t widest = std::clamp<int64_t>(4096 / space.line_count(), 8, 512);
  // Waves start narrow, and are kept to what the allowance has left at the last wave's rate.
  int64_t width = 1;
  for (int64_t begin = 0;;) {
    std::vector<Trial> wave;
    for (int64_t index = begin; index < begin + width; ++index) {
      for (int number = 0; number < space.line_count(); ++number) {
        const Line& line = space.line(number);
        if (index == 0 && !line.domain.declared) wave.push_back({{number, 0}});
        if (index >= line.domain.count() || line.domain.at(index) > line.dense_end) continue;
        wave.push_back({{number, line.domain.at(index)}});
      }
    }
    if (wave.empty()) return;
    begin += width;
    const int64_t before = examiner.executor().spent();
    const bool endless = examiner.runaways() >= kMostRunaways;
    if (endless || before >= stop) {
      for (const Trial& trial : wave) examiner.skip(trial.point, endless ? kEndless : kOverBudget);
      width = widest;
      continue;
    }
    examiner.examine(std::move(wave), Purpose::Plan);
    const int64_t after = examiner.executor().spent();
    const int64_t affordable = (stop - after) / ((after - before) / width + 1);
    width = std::clamp<int64_t>(std::min(4 * width, affordable), 1, widest);
  }
}

void run_sizes(Examiner& examiner, std::span<const Survey> surveys, int64_t allowance) {
  const Space& space = examiner.space();
  std::vector<Bid> ordinary;
  std::vector<Bid> very_large;
  std::vector<Bid> accepted;
  for (const Survey& survey : surveys) {
    plan_line(space, survey, ordinary, accepted);
    for (const Bid& bid : very_large_bids(space, survey)) very_large.push_back(bid);
  }
  const int64_t short_run = examiner.budget() / 400 + 1000;
  allowance -= accept(std::move(ordinary), allowance / 4, short_run / 100 + 1000, accepted);
  accept(std::move(very_large), allowance, short_run, accepted);
  std::ranges::stable_sort(accepted, std::greater(), &Bid::steps);
  std::vector<Trial> trials;
  trials.reserve(accepted.size());
  for (const Bid& bid : accepted) trials.push_back(bid.trial);
  examiner.examine(std::move(trials), Purpose::Plan);
}

void run_comparisons(Examiner& examiner, std::span<const Survey> surveys, int64_t allowance) {
  const Space& space = examiner.space();
  std::multimap<int64_t, Point> by_size;
  for (int line = 0; line < space.line_count(); ++line) {
    if (!is_compared(space, line)) continue;
    const auto found = std::ranges::find(surveys, line, &Survey::line);
    for (const int64_t value :
         compared_values(space, line, found == surveys.end() ? nullptr : &*found)) {
      const Point point{line, value};
      if (examiner.fits_in_memory(point)) by_size.emplace(largest_tensor(space.make(point)), point);
    }
  }
  const int64_t stop = examiner.executor().spent() + allowance;
  for (auto from = by_size.begin(); from != by_size.end();) {
    const auto to = by_size.upper_bound(std::max(4 * from->first, kDenseEnd));
    std::vector<Trial> wave;
    for (; from != to; ++from) wave.push_back({from->second, Method::Compare});
    std::ranges::reverse(wave);
    if (examiner.executor().spent() < stop && examiner.runaways() < kMostRunaways) {
      examiner.examine(std::move(wave), Purpose::Plan);
      continue;
    }
    for (const Trial& trial : wave) {
      examiner.skip(trial.point, "not compared on invented platforms; raise --budget");
    }
  }
}

void run_follow_ups(Examiner& examiner) {
  const Ledger& ledger = examiner.ledger();
  std::set<Point> points;
  for (int group = 0; group < std::ssize(ledger.groups()); ++group) {
    const Finding& finding = ledger.groups()[group].finding;
    if (!is_race(finding) || finding.severity != Severity::Warning) continue;
    int wanted = 3;
    const int line = ledger.groups()[group].trial.point.line;
    for (const auto& [value, record] : ledger.on(line)) {
      if (record.method >= Method::Data || !record.has(group, Severity::Warning)) continue;
      if (wanted-- > 0 && examiner.fits_in_memory({line, value})) points.insert({line, value});
    }
  }
  std::vector<Trial> trials;
  trials.reserve(points.size());
  for (const Point& point : points) trials.push_back({point, Method::Data});
  examiner.examine(std::move(trials), Purpose::Shrink);
  // With no limit of ours, the machine decides whether it is a timeout.
  if (const auto point = examiner.runaway()) {
    examiner.examine({{*point, Method::Usual, INT64_MAX}}, Purpose::Plan);
  }
}

}  // namespace tilewright::sweep
