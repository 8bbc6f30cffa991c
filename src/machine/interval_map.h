// Values on disjoint ranges, so that the cost of tracking memory follows accesses and not bytes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>

namespace tilewright::machine {

/// Ranges are half-open. Neighbours with equal values are joined.
template <class Value, template <class...> class Map = std::map>
class IntervalMap {
 public:
  void clear() { by_end_.clear(); }
  [[nodiscard]] bool empty() const { return by_end_.empty(); }
  [[nodiscard]] size_t size() const { return by_end_.size(); }

  /// The value of the one interval that holds all of [begin, end), or null.
  [[nodiscard]] const Value* covering(int64_t begin, int64_t end) const {
    const auto at = by_end_.upper_bound(begin);
    const bool covers = at != by_end_.end() && at->second.begin <= begin && at->first >= end;
    return covers ? &at->second.value : nullptr;
  }

  struct Interval {
    int64_t begin = 0;
    int64_t end = 0;
    const Value* value = nullptr;
  };

  /// Empty if `position` has no value.
  [[nodiscard]] Interval interval_at(int64_t position) const {
    const auto at = by_end_.upper_bound(position);
    if (at == by_end_.end() || at->second.begin > position) return {};
    return {at->second.begin, at->first, &at->second.value};
  }

  /// The first position from `from` on that has a value, or the largest number.
  [[nodiscard]] int64_t next_occupied(int64_t from) const {
    const auto at = by_end_.upper_bound(from);
    return at == by_end_.end() ? std::numeric_limits<int64_t>::max()
                               : std::max(from, at->second.begin);
  }

  /// Calls `visit(begin, end, const Value*)` on each part of [begin, end), with null for a gap.
  template <class Visit>
  void each(int64_t begin, int64_t end, Visit&& visit) const {
    for (auto at = by_end_.upper_bound(begin); begin < end; ++at) {
      const int64_t next = at == by_end_.end() ? end : std::min(end, at->second.begin);
      if (begin < next) visit(begin, next, static_cast<const Value*>(nullptr));
      if (next == end) return;
      visit(std::max(begin, next), std::min(end, at->first), &at->second.value);
      begin = at->first;
    }
  }

  void erase(int64_t begin, int64_t end) {
    if (begin < end) cut(begin, end);
  }

  void assign(int64_t begin, int64_t end, const Value& value) {
    if (begin >= end) return;
    auto next = cut(begin, end);
    if (next != by_end_.begin()) {
      auto before = next;
      --before;
      if (before->first == begin && before->second.value == value) {
        begin = before->second.begin;
        next = by_end_.erase(before);
      }
    }
    if (next != by_end_.end() && next->second.begin == end && next->second.value == value) {
      next->second.begin = begin;
    } else {
      by_end_.insert(next, {end, Entry{begin, value}});
    }
  }

 private:
  struct Entry {
    int64_t begin;
    Value value;
  };

  /// Empties [begin, end), and returns the first interval after it.
  auto cut(int64_t begin, int64_t end) {
    auto first = by_end_.upper_bound(begin);
    if (first != by_end_.end() && first->second.begin < begin) {
      first = ++by_end_.insert(first, {begin, Entry(first->second)});
      first->second.begin = begin;
    }
    auto last = first;
    while (last != by_end_.end() && last->first <= end) ++last;
    if (last != by_end_.end()) last->second.begin = std::max(last->second.begin, end);
    return by_end_.erase(first, last);
  }

  Map<int64_t, Entry> by_end_;
};

}  // namespace tilewright::machine
