// Mixes the values of several letters, and prefers the cases that reach new code.
#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "cases/measures.h"
#include "sweep/draw.h"
#include "sweep/stages.h"

namespace tilewright::sweep {
namespace {

struct Drawn {
  int setup = 0;
  std::vector<int64_t> values;
  int64_t elements = 0;
  bool known = false;  ///< It takes the host side through nothing new.
};

std::vector<Drawn> draws_of(const Space& space, int setup, int64_t count) {
  std::map<std::pair<int64_t, std::vector<int64_t>>, Drawn> by_size;
  for (int64_t i = 0; i < count; ++i) {
    const uint64_t seed = scramble(scramble(setup + 1) + i);
    const auto values = draw_values(space, setup, kLargestDrawn >> (i % 18), seed);
    if (!values) continue;
    const int64_t elements = largest_tensor(space.make(space.setups()[setup], *values));
    by_size[{elements, *values}] = {setup, *values, elements};
  }
  std::vector<Drawn> draws;
  draws.reserve(by_size.size());
  for (auto& [size, drawn] : by_size) draws.push_back(std::move(drawn));
  return draws;
}

/// The smallest draw for each branch of the host side and each tiling key, and the smallest of all.
void add_chosen(TrialRunner& runner, std::vector<Drawn> draws, std::vector<Drawn>& chosen) {
  std::vector<Case> cases;
  for (const Drawn& drawn : draws) {
    Case& one =
        cases.emplace_back(runner.space().make(runner.space().setups()[drawn.setup], drawn.values));
    one.depth = Depth::Tiling;
    one.keep_host_trace = true;
  }
  const std::vector<Outcome> outcomes = runner.executor().run_all(cases);
  std::set<std::pair<uint64_t, uint32_t>> seen;
  int64_t spare = std::ssize(draws) / kDrawsAlwaysRun;
  for (size_t i = 0; i < draws.size(); ++i) {
    const Outcome& outcome = outcomes[i];
    if (outcome.status != Status::Ran && outcome.status != Status::Stopped) continue;
    const size_t before = seen.size();
    for (const uint32_t branch : outcome.host.branches)
      seen.emplace(outcome.tiling ? outcome.tiling->key : ~uint64_t{0}, branch);
    draws[i].known = seen.size() == before;
    if (!draws[i].known || spare-- > 0) chosen.push_back(std::move(draws[i]));
  }
}

/// One letter is a little or a lot larger or smaller.
void add_neighbours(Space& space, Point point, std::vector<Trial>& trials) {
  const std::vector<int64_t> values = space.values_at(point);
  for (int64_t i = 0; i < kNeighboursOfNewLines; ++i) {
    const auto letter = static_cast<int>(values.size() - 1 - i % values.size());
    const int64_t value = values[letter];
    const int64_t wishes[] = {value + 1, value - 1, 2 * value, value / 2, 3 * value + 1, value + 8};
    const int64_t wish = wishes[i / values.size() % std::size(wishes)];
    const int line = space.line_through(space.line(point.line).setup, letter, values);
    const Domain& domain = space.line(line).domain;
    trials.push_back({{line, wish > value ? domain.at_least(wish)
                                          : domain.at_most(std::max<int64_t>(wish, 1))}});
  }
}

}  // namespace

void run_steered(TrialRunner& runner, int64_t allowance) {
  Space& space = runner.space();
  std::vector<int> setups;
  for (int setup = 0; setup < std::ssize(space.setups()); ++setup) {
    if (space.forms()[space.setups()[setup].form].domains.size() > 1 && !space.is_grid(setup))
      setups.push_back(setup);
  }
  std::vector<Drawn> chosen;
  for (const int setup : setups) {
    const int64_t count =
        std::min<int64_t>(allowance / kStepsOfOneDraw / std::ssize(setups), kMostDraws);
    add_chosen(runner, draws_of(space, setup, count), chosen);
  }
  std::ranges::stable_sort(
      chosen, {}, [](const Drawn& drawn) { return std::pair(drawn.known, drawn.elements); });
  const int64_t stop = runner.executor().spent() + allowance;
  std::vector<Trial> trials;
  for (size_t next = 0;
       (next < chosen.size() || !trials.empty()) && runner.executor().spent() < stop;) {
    for (; next < chosen.size() && std::ssize(trials) < kSteeringBatch; ++next)
      trials.push_back({point_at(space, chosen[next].setup, chosen[next].values)});
    std::erase_if(
        trials, [&](const Trial& trial) { return runner.results().find(trial.point) != nullptr; });
    for (Trial& trial : trials)
      trial.limit = kLeastRun + (stop - runner.executor().spent()) / kSteeringBatch;
    const std::vector<Trial> batch = std::exchange(trials, {});
    const std::vector<Record> records = runner.run(batch, Purpose::Extra);
    // A shard knows only the lines that its own cases ran.
    for (size_t i = 0; i < records.size() && runner.options().shards == 1; ++i) {
      if (records[i].new_lines) add_neighbours(space, batch[i].point, trials);
    }
  }
}

}  // namespace tilewright::sweep
