// Bisects for the places where something measured along a line changes.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "cases/domain.h"

namespace tilewright::sweep {

/// A fixed scrambling of bits, for choices that should follow no pattern and never change.
constexpr uint64_t scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 31)) * 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 29)) * 0xD6E8FEB86659FD93;
  return bits ^ (bits >> 32);
}

/// What was measured at each value so far: any number of features, each compared for equality.
using Samples = std::map<int64_t, std::vector<uint64_t>>;

/// A request for the first `most` changes of one feature between two sampled values.
struct Watch {
  size_t feature = 0;
  int64_t low = 0;
  int64_t high = 0;
  int64_t most = 1;
};

/// Neighbouring samples that differ.
struct Edge {
  int64_t before = 0;
  int64_t after = 0;

  bool operator==(const Edge&) const = default;
};

/// A sample that lacks a feature has it as 0.
uint64_t feature_of(const std::vector<uint64_t>& sample, size_t feature);

std::vector<Edge> edges_of(const Samples& samples, const Watch& watch);

/// The values to sample next. None once every edge lies between neighbours in the domain. Whole
/// blocks are tried first, as most changes come just after one, and fewer operators fail on them.
std::vector<int64_t> next_samples(const Samples& samples, const std::vector<Watch>& watches,
                                  const Domain& domain, int64_t block);

/// Four values in each octave of (low, high]: two are round, and two are odd and follow no pattern.
/// `high` is among them.
std::vector<int64_t> sample_sizes(const Domain& domain, int64_t low, int64_t high);

}  // namespace tilewright::sweep
