// Bisects for the places where something measured along a line changes.
#include "sweep/edges.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "sweep/tuning.h"

namespace tilewright::sweep {
namespace {

int64_t midpoint(const Edge& edge, const Domain& domain, int64_t block) {
  const int64_t middle = edge.before + (edge.after - edge.before) / 2;
  const int64_t rounded = middle / block * block;
  for (const int64_t wish : {rounded, rounded + block}) {
    const int64_t value = domain.at_most(wish);
    if (value > edge.before && value < edge.after) return value;
  }
  return edge.before % block == 0 && domain.step == 1 ? edge.before + 1 : domain.at_most(middle);
}

}  // namespace

uint64_t feature_of(const std::vector<uint64_t>& sample, size_t feature) {
  return feature < sample.size() ? sample[feature] : 0;
}

std::vector<Edge> edges_of(const Samples& samples, const Watch& watch) {
  std::vector<Edge> edges;
  const auto end = samples.upper_bound(watch.high);
  for (auto left = samples.lower_bound(watch.low); left != end; ++left) {
    const auto right = std::next(left);
    if (right == end || std::ssize(edges) == watch.most) break;
    if (feature_of(left->second, watch.feature) != feature_of(right->second, watch.feature)) {
      edges.push_back({left->first, right->first});
    }
  }
  return edges;
}

std::vector<int64_t> next_samples(const Samples& samples, const std::vector<Watch>& watches,
                                  const Domain& domain, int64_t block) {
  std::set<int64_t> values;
  for (const Watch& watch : watches) {
    for (const Edge& edge : edges_of(samples, watch)) {
      if (edge.after - edge.before > domain.step) values.insert(midpoint(edge, domain, block));
    }
  }
  return {values.begin(), values.end()};
}

std::vector<int64_t> sample_sizes(const Domain& domain, int64_t low, int64_t high) {
  std::set<int64_t> values = {high};
  for (int64_t base = kFirstOctave; base <= std::min(high, int64_t{1} << 61); base *= 2) {
    const int64_t quarter = base / 4;
    const auto odd = [&](int salt) {
      return static_cast<int64_t>(scramble(base + salt) % (quarter / 2)) | 1;
    };
    for (const int64_t offset : {int64_t{0}, quarter + odd(1), 2 * quarter, 3 * quarter + odd(2)}) {
      values.insert(domain.at_least(base + offset));
    }
  }
  return {values.upper_bound(std::min(low, high)), values.upper_bound(high)};
}

}  // namespace tilewright::sweep
