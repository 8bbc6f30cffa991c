// Sorting and merging, of pairs of a score and an index. Equal scores keep their order.
#include "machine/vector/arrange_sorts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <span>
#include <vector>

#include "base/dtype.h"
#include "machine/violate.h"

namespace tilewright::machine {
namespace {

constexpr int64_t kPairBytes = 8;
constexpr int64_t kGroupPairs = 32;
constexpr int kLists = 4;

struct Pair {
  std::array<std::byte, 4> score;
  std::array<std::byte, 4> index;
};

/// Descending, with NaN first.
bool goes_before(DType type, const std::byte* a, const std::byte* b) {
  const double x = load_element(type, a);
  const double y = load_element(type, b);
  return x > y || (std::isnan(x) && !std::isnan(y));
}

using Lists = std::array<const std::byte*, kLists>;
using Counts = std::array<int64_t, kLists>;

Counts lengths_of(const Instruction& call) {
  Counts counts{};
  std::ranges::copy(call.merge.lengths, counts.begin());
  return counts;
}

int64_t total_of(const Counts& counts) { return counts[0] + counts[1] + counts[2] + counts[3]; }

/// Appends the merged pairs to `merged`, and returns how many came from each list.
Counts merge(const Instruction& call, const Lists& lists, std::vector<Pair>& merged) {
  const Counts lengths = lengths_of(call);
  Counts taken{};
  const auto head = [&](int list) { return lists[list] + taken[list] * kPairBytes; };
  for (int64_t left = total_of(lengths); left > 0; --left) {
    int best = -1;
    for (int list = 0; list < kLists; ++list) {
      if (taken[list] == lengths[list]) continue;
      if (best < 0 || goes_before(call.operands[0].type, head(list), head(best))) best = list;
    }
    std::memcpy(&merged.emplace_back(), head(best), kPairBytes);
    if (++taken[best] == lengths[best] && call.merge.stops_early) break;
  }
  return taken;
}

/// How much of each list a merge that stops early takes.
Counts taken_until_exhausted(RunList& runs, const Counts& lengths) {
  Lists lists{};
  for (int list = 0; list < kLists; ++list) {
    if (lengths[list] == 0) continue;
    lists[list] =
        runs.unit.values(runs.call.operands[1 + list].address, lengths[list] * kPairBytes);
    if (lists[list] == nullptr) return lengths;
  }
  std::vector<Pair> merged;
  return merge(runs.call, lists, merged);
}

int64_t merge_repeats(const Instruction& call) {
  return call.merge.stops_early ? std::min<int64_t>(call.repeats, 1) : call.repeats;
}

}  // namespace

void describe_sort(RunList& runs) {
  const Instruction& call = runs.call;
  const int64_t pairs = call.repeats * kGroupPairs;
  const int64_t group = call.sort.whole ? pairs : kGroupPairs;
  for (int64_t first = 0; first < pairs && runs.inside(); first += group) {
    // Padding has real scores but often junk indices, and those spoil no other pair.
    runs.add(Flow::Mix, runs.nothing(), {runs.elements(2, first, group)});
    runs.add(Flow::Mix, runs.bytes(0, first * kPairBytes, group * kPairBytes),
             {runs.elements(1, first, group)});
  }
  if (group > kGroupPairs) runs.use_temporary(pairs * kPairBytes);
}

uint64_t sort_pairs(const Step& step, VectorUnit& unit) {
  const Instruction& call = *step.instruction;
  const DType type = call.operands[0].type;
  std::vector<Pair> pairs(std::max<int64_t>(call.repeats, 0) * kGroupPairs);
  if (pairs.empty()) return 0;
  const std::byte* score = unit.ub() + call.operands[1].address;
  const std::byte* index = unit.ub() + call.operands[2].address;
  for (Pair& pair : pairs) {
    std::memcpy(pair.score.data(), score, size_of(type));
    std::memcpy(pair.index.data(), index, pair.index.size());
    score += size_of(type);
    index += pair.index.size();
  }
  const int64_t group = call.sort.whole ? std::ssize(pairs) : kGroupPairs;
  for (auto first = pairs.begin(); first != pairs.end(); first += group) {
    std::stable_sort(first, first + group, [&](const Pair& a, const Pair& b) {
      return goes_before(type, a.score.data(), b.score.data());
    });
  }
  std::memcpy(unit.ub() + call.operands[0].address, pairs.data(), pairs.size() * kPairBytes);
  return 0;
}

void describe_merge(RunList& runs) {
  const Instruction& call = runs.call;
  const Counts lengths = lengths_of(call);
  const Counts taken = call.merge.stops_early ? taken_until_exhausted(runs, lengths) : lengths;
  for (int64_t repeat = 0; repeat < merge_repeats(call); ++repeat) {
    const int64_t start = repeat * total_of(lengths) * kPairBytes;
    const Piece dst = runs.bytes(0, start, total_of(taken) * kPairBytes);
    bool first = true;
    for (int list = 0; list < kLists; ++list) {
      if (lengths[list] == 0) continue;
      const Piece source = runs.bytes(1 + list, start, lengths[list] * kPairBytes);
      first ? runs.add(Flow::Mix, dst, {source}) : runs.add(Flow::Mix, dst, {source, dst});
      first = false;
    }
  }
  if (!runs.has(1) || !runs.has(2) || (runs.has(4) && !runs.has(3))) {
    violate<Rule::MergeListsInvalid>(runs.step, Severity::Warning, runs.step.name);
  }
  runs.forbid_overlap();
  uint64_t& counts = runs.unit.registers.merged_counts = 0;
  for (int list = 0; list < kLists; ++list) {
    counts |= static_cast<uint64_t>(taken[list]) << (16 * list);
    runs.step.alignment[1 + list] = kPairBytes;
  }
}

uint64_t merge_pairs(const Step& step, VectorUnit& unit) {
  const Instruction& call = *step.instruction;
  const int64_t repeat_bytes = total_of(lengths_of(call)) * kPairBytes;
  std::vector<Pair> merged;
  for (int64_t repeat = 0; repeat < merge_repeats(call); ++repeat) {
    Lists lists{};
    for (int list = 0; list < kLists; ++list) {
      lists[list] = unit.ub() + call.operands[1 + list].address + repeat * repeat_bytes;
    }
    merge(call, lists, merged);
  }
  std::ranges::copy(std::as_bytes(std::span(merged)), unit.ub() + call.operands[0].address);
  return 0;
}

}  // namespace tilewright::machine
