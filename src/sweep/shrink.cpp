// Looks for a smaller case of each finding, all of them side by side.
#include <algorithm>
#include <bit>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

#include "sweep/draw.h"
#include "sweep/stages.h"

namespace tilewright::sweep {
namespace {

class Shrinker {
 public:
  Shrinker(TrialRunner& runner, int group, int64_t allowance)
      : space_(runner.space()),
        runner_(runner),
        results_(runner.results()),
        index_(group),
        allowance_(allowance) {}

  /// What to try next. Nothing once it is done.
  std::vector<Trial> next() {
    const Group& group = results_.groups()[index_];
    best_ = group.trial.point;
    method_ = method_for(group);
    steps_ = results_.find(best_)->steps;
    if (allowance_ <= 0 || group.finding.kind == Kind::Timeout) return {};
    std::vector<Point> points = scan();
    if (points.empty()) points = bisect();
    if (points.empty() && scatters_++ < kMostScatters) points = scatter();
    if (points.empty()) points = redivide(group.elements);
    allowance_ -= steps_ * std::ssize(points);
    std::vector<Trial> trials;
    trials.reserve(points.size());

    for (const Point& point : points)
      trials.push_back({point, method_, kShrinkMargin * steps_ + kLeastShrinkRun});
    return trials;
  }

 private:
  [[nodiscard]] Method method_for(const Group& group) const {
    if (group.finding.kind != Kind::WrongResult) {
      return group.addresses_only ? Method::Usual : std::min(group.trial.method, Method::Data);
    }
    return group.trial.method == Method::Compare ? Method::Compare : Method::Data;
  }

  /// Whether a setup has the same letters and values as that of the smallest case.
  [[nodiscard]] bool is_comparable(int setup) const {
    const Setup& best = space_.setup_of(best_.line);
    return space_.setups()[setup].form == best.form && space_.setups()[setup].values == best.values;
  }

  /// Whether a point has been examined closely enough to show this finding.
  [[nodiscard]] bool is_known(Point point) const {
    const Record* record = results_.find(point);
    return record != nullptr && record->method >= std::max(method_, Method::Usual);
  }

  /// The lowest values of the dense range that another shard ran, or that were not compared.
  [[nodiscard]] std::vector<Point> scan() const {
    const Line& line = space_.line(best_.line);
    std::vector<Point> points;
    if (best_.value > line.dense_end) return points;
    // The more values have passed, the more are tried at once.
    int64_t width = kScanWidth;
    for (int64_t value = line.domain.at_least(1); value < best_.value && std::ssize(points) < width;
         value += line.domain.step) {
      if (!is_known({best_.line, value})) {
        points.push_back({best_.line, value});
      } else if (points.empty() && allowance_ / steps_ > 2 * width) {
        ++width;
      }
    }
    return points;
  }

  /// Steps down by a power of two, which keeps the remainders that the fault may depend on.
  [[nodiscard]] std::vector<Point> bisect() const {
    const Domain& domain = space_.line(best_.line).domain;
    const Results::Records& records = results_.on(best_.line);
    int64_t floor = domain.at_least(1) - domain.step;
    for (auto at = std::make_reverse_iterator(records.find(best_.value)); at != records.rend();
         ++at) {
      if (at->first == 0 || !is_known({best_.line, at->first})) continue;
      floor = at->first;
      break;
    }
    const int64_t gap = (best_.value - floor) / domain.step;
    if (gap <= 1) return {};
    // Just past a power of two is where a narrow integer wraps, and one run can show it.
    const bool likely_edge = std::has_single_bit(static_cast<uint64_t>(best_.value - domain.step));
    if (likely_edge) return {{best_.line, best_.value - domain.step}};
    const bool past_edge =
        floor > kLeastWrap && std::has_single_bit(static_cast<uint64_t>(floor - 1));
    if (past_edge && gap > kWrapGap)
      return {{best_.line, floor + kStepPastWrap.of(gap) * domain.step}};
    const auto back = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(gap / 2)));
    return {{best_.line, best_.value - back * domain.step}};
  }

  /// Bisection finds an edge, but not always the first. So look further down, along the other
  /// letters and in the other setups, and at the next whole block for the report.
  std::vector<Point> scatter() {
    const Line line = space_.line(best_.line);
    const std::vector<int64_t> values = space_.values_at(best_);
    std::vector<Point> points;
    for (int letter = 0; letter < std::ssize(values); ++letter) {
      if (letter == line.letter) continue;
      const Domain& domain = space_.form_of(best_.line).domains[letter];
      const int across = space_.line_through(line.setup, letter, values);
      for (int64_t index = 0; domain.at(index) < values[letter];
           index += 1 + index / kScatterThinning) {
        if (domain.at(index) > 0) points.push_back({across, domain.at(index)});
      }
    }
    if (best_.value > line.dense_end) {
      const int64_t block = space_.setup_of(best_.line).block;
      points.push_back(
          {best_.line, line.domain.at_least((best_.value - 1) / block * block + block)});
      for (int setup = 0; setup < std::ssize(space_.setups()); ++setup) {
        if (!is_comparable(setup)) continue;
        const int beside = space_.line_through(setup, line.letter, values);
        points.push_back({beside, line.domain.at_most(best_.value - 1)});
      }
      for (int i = 0; i < kScatterPoints; ++i) {
        const auto below = static_cast<int64_t>(scramble(best_.value + i) % (best_.value / 2 + 1));
        points.push_back({best_.line, line.domain.at_most(best_.value - below)});
      }
    }
    return affordable(std::move(points));
  }

  /// A smaller case may need more of one letter to fail with less of another. What it finds is then
  /// shrunk along each letter again.
  std::vector<Point> redivide(int64_t elements) {
    misses_ = elements < redivided_ ? 0 : misses_ + 1;
    if (elements < redivided_ && joint_rounds_ > 0) scatters_ = kMostScatters - 2;
    redivided_ = elements;
    if (space_.form_of(best_.line).domains.size() < 2 || misses_ >= 2 ||
        ++joint_rounds_ > kMostJointRounds)
      return {};
    std::vector<int> setups;
    for (int setup = 0; setup < std::ssize(space_.setups()); ++setup) {
      if (is_comparable(setup)) setups.push_back(setup);
    }
    std::vector<Point> points;
    for (int64_t i = 0; i < kJointPoints; ++i) {
      const int setup = i % 2 == 0 ? space_.line(best_.line).setup : setups[i / 2 % setups.size()];
      const int64_t size =
          i % 3 == 0 ? elements - 1 : elements / 8 * (1 + i % 7) >> (i % 3 == 1 ? 0 : i % 5);
      if (const auto values =
              draw_values(space_, setup, size, scramble(joint_rounds_ * kJointPoints + i)))
        points.push_back(point_at(space_, setup, *values));
    }
    return affordable(std::move(points));
  }

  [[nodiscard]] std::vector<Point> affordable(std::vector<Point> points) const {
    std::erase_if(points, [&](Point point) {
      return is_known(point) || (method_ >= Method::Data && !runner_.fits_in_memory(point));
    });
    points.resize(std::min<size_t>(points.size(), allowance_ / steps_));
    return points;
  }

  Space& space_;
  const TrialRunner& runner_;
  const Results& results_;
  int index_;
  int64_t allowance_;
  int64_t scatters_ = 0;
  int joint_rounds_ = 0;
  int misses_ = 0;  ///< Such rounds in a row that found nothing smaller.
  int64_t redivided_ = INT64_MAX;
  Point best_;
  Method method_ = Method::Usual;
  int64_t steps_ = 1;
};

}  // namespace

void shrink(TrialRunner& runner, int64_t allowance) {
  const int64_t stop = runner.executor().spent() + allowance;
  std::vector<Shrinker> shrinkers;
  while (runner.executor().spent() < stop) {
    // A smaller case may show a finding that no planned one did.
    while (shrinkers.size() < runner.results().groups().size()) {
      shrinkers.emplace_back(runner, static_cast<int>(shrinkers.size()),
                             kShareOfOneFinding.of(allowance));
    }
    std::map<std::pair<Method, Point>, int64_t> limits;
    for (Shrinker& shrinker : shrinkers) {
      for (const Trial& trial : shrinker.next()) {
        int64_t& limit = limits[{trial.method, trial.point}];
        limit = std::max(limit, trial.limit.value());
      }
    }
    if (limits.empty()) return;
    std::vector<Trial> trials;
    trials.reserve(limits.size());
    for (const auto& [what, limit] : limits) trials.push_back({what.second, what.first, limit});
    runner.run_until(stop, trials, Purpose::Shrink);
  }
}

}  // namespace tilewright::sweep
