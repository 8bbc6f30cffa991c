// Bisects first on what the tiling function decides, then on how many copies the kernel makes.
#include "sweep/survey.h"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <numeric>
#include <utility>

#include "cases/measures.h"

namespace tilewright::sweep {
namespace {

// The features of a tiling. Each word of its data is one more.
enum : size_t { kStatus, kKey, kBlockDim, kWorkspace, kFirstWord };

// The features of a launch.
enum : size_t { kMostCopies, kFewestCopies };

struct Search {
  Survey survey;
  Samples tilings;
  Samples launches;
  Domain even;  ///< Values that give every core the same whole blocks.
  Samples even_launches;
  std::vector<Watch> watches;
  std::vector<int64_t> next;  ///< The values that it wants sampled.
  int64_t spent = 0;
};

std::vector<uint64_t> features_of(const Outcome& outcome) {
  std::vector<uint64_t> features = {static_cast<uint64_t>(outcome.status) * 2 + has_error(outcome)};
  if (!outcome.tiling) return features;
  const Tiling& tiling = *outcome.tiling;
  features.insert(features.end(), {tiling.key, static_cast<uint64_t>(tiling.block_dim),
                                   static_cast<uint64_t>(tiling.workspace_bytes)});
  for (size_t i = 0; i < std::min<size_t>(tiling.data.size() / sizeof(uint32_t), kMostTilingWords);
       ++i) {
    uint32_t word = 0;
    std::memcpy(&word, &tiling.data[i * sizeof word], sizeof word);
    features.push_back(word);
  }
  return features;
}

/// Whether any search wanted a sample.
bool sample_tilings(TrialRunner& runner, std::span<Search> searches) {
  std::vector<Case> cases;
  for (const Search& search : searches) {
    for (const int64_t value : search.next) {
      cases.push_back(runner.space().make({search.survey.line, value}));
      cases.back().depth = Depth::Tiling;
    }
  }
  const std::vector<Outcome> outcomes = runner.executor().run_all(cases);
  auto outcome = outcomes.begin();
  for (Search& search : searches) {
    for (const int64_t value : search.next) {
      // A hang is too costly to meet twice, so it is entered as it stands.
      if (has_error(*outcome)) runner.adopt({search.survey.line, value}, *outcome);
      search.tilings[value] = features_of(*outcome++);
    }
  }
  return !cases.empty();
}

/// Gives the records in the order of the searches and their values.
std::vector<Record> sample_launches(TrialRunner& runner, std::span<Search> searches,
                                    int64_t limit) {
  std::vector<Trial> trials;
  for (const Search& search : searches) {
    for (const int64_t value : search.next) {
      trials.push_back({{search.survey.line, value}, Method::Usual, limit});
    }
  }
  std::vector<Record> records = runner.run(std::move(trials), Purpose::Survey);
  auto record = records.begin();
  for (Search& search : searches) {
    for (const int64_t value : search.next) {
      search.launches[value] = {static_cast<uint64_t>(record->most_copies),
                                static_cast<uint64_t>(record->fewest_copies)};
      if (search.even.at_most(value) == value) search.even_launches[value] = search.launches[value];
      if (!is_unfinished(record->status)) search.survey.examined.insert(value);
      search.spent += record->steps;
      ++record;
    }
  }
  return records;
}

/// A word that follows the length changes between any two samples, and says nothing. One that
/// changes after holding still is a count of tiles, a tile's length or a mode.
void watch_steady_words(Search& search) {
  const Samples& samples = search.tilings;
  std::vector<int> taken(kFirstWord + kMostTilingWords);
  int total = 0;
  if (samples.size() < 3) return;
  for (auto at = std::next(samples.begin(), 2); at != samples.end(); ++at) {
    const auto& [low, before] = *std::prev(at);
    const std::vector<uint64_t>& earlier = std::prev(at, 2)->second;
    for (size_t word = kWorkspace; word < std::min(before.size(), at->second.size()); ++word) {
      if (feature_of(earlier, word) != before[word] || before[word] == at->second[word]) continue;
      if (++taken[word] <= kEdgesOfWord && ++total <= kWordEdges) {
        search.watches.push_back({word, low, at->first, 1});
      }
    }
  }
}

void choose_next(const Space& space, Search& search, const Samples& samples) {
  const int line = search.survey.line;
  search.next =
      next_samples(samples, search.watches, space.line(line).domain, space.setup_of(line).block);
}

/// Both sides of an edge, and with `wide` a block further each way: there some cores have changed
/// and others have not.
void want_edge(const Space& space, Survey& survey, const Edge& edge, bool wide) {
  const Domain& domain = space.line(survey.line).domain;
  const int64_t block = space.setup_of(survey.line).block;
  survey.wanted.insert({domain.at_most(edge.before), domain.at_least(edge.after)});
  if (!wide) return;
  survey.wanted.insert({domain.at_most(edge.before - block), domain.at_most(edge.before - 1),
                        domain.at_least(edge.before + block)});
}

void survey_tilings(TrialRunner& runner, std::span<Search> searches) {
  const Space& space = runner.space();
  sample_tilings(runner, searches);
  for (Search& search : searches) {
    const int64_t low = search.tilings.begin()->first;
    const int64_t high = search.tilings.rbegin()->first;
    search.watches = {{kStatus, low, high, kKeyEdges},
                      {kKey, low, high, kKeyEdges},
                      {kBlockDim, low, high, kBlockDimEdges}};
    watch_steady_words(search);
  }
  do {
    for (Search& search : searches) choose_next(space, search, search.tilings);
  } while (sample_tilings(runner, searches));

  for (Search& search : searches) {
    for (const Watch& watch : search.watches) {
      for (const Edge& edge : edges_of(search.tilings, watch)) {
        want_edge(space, search.survey, edge, watch.feature >= kWorkspace);
      }
    }
    std::set<uint64_t> keys;
    for (const auto& [value, sample] : search.tilings) {
      if (keys.insert(feature_of(sample, kKey)).second) search.survey.wanted.insert(value);
    }
  }
}

/// The most cores that the tiling uses at ordinary sizes, and the least value from which it does.
std::pair<uint64_t, int64_t> all_cores(const Search& search, int64_t end) {
  std::pair<uint64_t, int64_t> best = {0, 0};
  for (const auto& [value, sample] : search.tilings) {
    const uint64_t block_dim = feature_of(sample, kBlockDim);
    if (value <= end && block_dim > best.first) best = {block_dim, value};
  }
  return best;
}

/// Many kernels move a ragged end with copies of its own. Counting tiles only where there is none
/// keeps those from being taken for the edges that matter.
Domain even_values(const Space& space, const Search& search) {
  const Line& line = space.line(search.survey.line);
  const uint64_t cores = all_cores(search, kLargestOrdinary).first;
  const bool innermost = line.letter + 1 == std::ssize(line.values);
  const int64_t step = std::lcm(
      line.domain.step,
      (cores == 0 || static_cast<int64_t>(cores) > kMostCores ? 1 : static_cast<int64_t>(cores)) *
          (innermost ? space.setup_of(search.survey.line).block : 1));
  const int64_t first = (std::max<int64_t>(line.domain.first, 1) + step - 1) / step * step;
  const int64_t last = search.survey.sizes.back() / step * step;
  if (line.domain.first % line.domain.step != 0 || first >= last) return line.domain;
  return {first, last, step, line.domain.declared};
}

std::vector<Edge> tile_edges(const Search& search) {
  const int64_t top = search.survey.largest_run;
  return edges_of(search.even_launches,
                  {kMostCopies, all_cores(search, top).second, top, kTileEdges});
}

/// Takes in the records of one step of the growth. Says whether to go higher.
bool take_growth(Search& search, std::span<const Record> records, int64_t ceiling) {
  Survey& survey = search.survey;
  survey.density *= static_cast<double>(kDensityKept.numerator) / kDensityKept.denominator;
  survey.largest_run = std::ranges::max(search.next);
  int64_t steps = 0;
  for (const Record& record : records) {
    const auto elements = static_cast<double>(std::max<int64_t>(record.elements, 1));
    survey.density = std::max(survey.density, static_cast<double>(record.calls) / elements);
    survey.needs_data |= record.needed_data;
    steps = std::max(steps, record.elements >= kLargestOrdinary ? INT64_MAX : record.steps);
  }
  return steps <
         (std::ssize(tile_edges(search)) < kTileEdges ? ceiling : kCeilingAfterEdges.of(ceiling));
}

/// Runs the kernel at two sizes at a time, until it has shown a few counts of tiles or one run
/// takes `ceiling` steps.
void run_growing_sizes(TrialRunner& runner, std::span<Search> searches, int64_t ceiling) {
  for (size_t index = 0;; index += 2) {
    for (Search& search : searches) {
      const std::vector<int64_t>& sizes = search.survey.sizes;
      if (search.next.empty()) continue;
      search.next.clear();
      if (index >= sizes.size()) continue;
      std::set values = {sizes[index],
                         search.even.at_most(sizes[std::min(index + 1, sizes.size() - 1)])};
      if (index == 0) {
        values.insert(search.even.at_most(runner.space().line(search.survey.line).dense_end));
      }
      search.next.assign(values.begin(), values.end());
    }
    const std::vector<Record> records = sample_launches(runner, searches, kCeilingMargin * ceiling);
    if (records.empty()) return;
    std::span<const Record> rest = records;
    for (Search& search : searches) {
      const size_t count = search.next.size();
      if (count > 0 && !take_growth(search, rest.first(count), ceiling)) search.next.clear();
      rest = rest.subspan(count);
    }
  }
}

/// Tiles are counted afresh from the start, from where all cores work, and under each new key.
void watch_tiles(Search& search) {
  const int64_t top = search.survey.largest_run;
  std::set<int64_t> starts = {0, all_cores(search, top).second};
  std::set<uint64_t> keys;
  for (const auto& [value, sample] : search.tilings) {
    if (keys.insert(feature_of(sample, kKey)).second && std::ssize(starts) < kMostRegimes) {
      starts.insert(value);
    }
  }
  search.watches.clear();
  for (const int64_t start : starts) {
    if (start <= top) search.watches.push_back({kMostCopies, start, top, kTileEdges});
  }
}

/// Between two even values, first the busiest core gains a tile and last the idlest.
void watch_within_edges(const Space& space, Search& search) {
  for (const Watch& watch : std::exchange(search.watches, {})) {
    for (const Edge& edge : edges_of(search.even_launches, watch)) {
      want_edge(space, search.survey, edge, true);
      search.watches.push_back({kMostCopies, edge.before, edge.after, 1});
      search.watches.push_back({kFewestCopies, edge.before, edge.after, 1});
    }
  }
}

/// Edges that are evenly spaced go on so. Later ones are then had without bisecting.
void extrapolate(const Space& space, Survey& survey) {
  const std::vector<Edge>& edges = survey.tile_edges;
  if (edges.size() < 2) return;
  const Edge& last = edges.back();
  const int64_t period = last.after - edges[edges.size() - 2].after;
  for (const int64_t ahead : kEdgesAhead) {
    const int64_t before = last.before + ahead * period;
    if (before < survey.sizes.back()) want_edge(space, survey, {before, before + 1}, false);
  }
}

void survey_tiles(TrialRunner& runner, std::span<Search> searches, int64_t allowance) {
  const Space& space = runner.space();
  const int64_t ceiling =
      kLeastRun + std::min(kRunCeiling.of(allowance), kRunCeilingOfBudget.of(runner.budget()));
  const auto bisect = [&](const auto& choose) {
    do {
      for (Search& search : searches) {
        choose(search);
        if (search.spent > allowance) search.next.clear();
      }
    } while (!sample_launches(runner, searches, kCeilingMargin * ceiling).empty());
  };
  for (Search& search : searches) {
    search.even = even_values(space, search);
    search.next = search.survey.sizes;
  }
  run_growing_sizes(runner, searches, ceiling);
  for (Search& search : searches) watch_tiles(search);
  bisect([](Search& search) {
    search.next = next_samples(search.even_launches, search.watches, search.even, 1);
  });
  for (Search& search : searches) {
    search.survey.tile_edges = tile_edges(search);
    extrapolate(space, search.survey);
    watch_within_edges(space, search);
  }
  bisect([&](Search& search) { choose_next(space, search, search.launches); });
  for (Search& search : searches) {
    for (const Watch& watch : search.watches) {
      for (const Edge& edge : edges_of(search.launches, watch)) {
        want_edge(space, search.survey, edge, true);
      }
    }
  }
}

/// `top`, or less if the host side loops over the tensors' rows or elements, and would be slow
/// there.
int64_t affordable_top(TrialRunner& runner, int line, int64_t top) {
  const Space& space = runner.space();
  const int64_t value = space.value_reaching(line, kHostTestSize).value_or(top);
  const Domain& domain = space.line(line).domain;
  if (value > top / 2) return top;
  const int64_t doubled = domain.at_most(2 * value);
  std::vector<Case> cases = {space.make({line, value}), space.make({line, doubled})};
  for (Case& one : cases) {
    one.depth = Depth::Tiling;
    one.keep_host_trace = true;
  }
  const std::vector<Outcome> outcomes = runner.executor().aside().run_all(cases);
  const int64_t before = outcomes[0].host.work;
  const int64_t after = outcomes[1].host.work;
  // A search for a tile's size grows by fits and starts, and soon stops growing.
  if (after < kLeastLoopWork || 10 * after < 19 * before || 10 * after > 21 * before) return top;
  const double rate = static_cast<double>(after) / static_cast<double>(doubled);
  if (rate * static_cast<double>(top) < kSlowHostWork.value) return top;
  runner.skip({line, top}, not_reached::Cause::SlowHost);
  return domain.at_most(std::max(doubled, static_cast<int64_t>(kMostHostWork.value / rate)));
}

}  // namespace

std::vector<Survey> survey_lines(TrialRunner& runner, int64_t allowance) {
  const Space& space = runner.space();
  std::vector<Search> searches;
  for (int index = 0; index < space.line_count(); ++index) {
    const Line& line = space.line(index);
    const int64_t top =
        line.surveyed ? affordable_top(runner, index, space.largest_value(index)) : 0;
    if (top <= line.dense_end) continue;
    Search& search = searches.emplace_back();
    search.survey.line = index;
    search.survey.sizes = search.next = sample_sizes(line.domain, line.dense_end, top);
    search.next.push_back(line.dense_end);
  }
  if (searches.empty()) return {};
  survey_tilings(runner, searches);
  survey_tiles(runner, searches, allowance / std::ssize(searches));
  std::vector<Survey> surveys;
  surveys.reserve(searches.size());
  for (Search& search : searches) surveys.push_back(std::move(search.survey));
  return surveys;
}

}  // namespace tilewright::sweep
