// The part of std::map that IntervalMap needs, on a vector.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace tilewright::machine {

/// Faster than a tree for a few dozen entries. The vector's free room is a gap that stays at the
/// last change, so a call that changes thousands of rows in turn moves each entry only once.
template <class Key, class Mapped>
class FlatMap {
  using Item = std::pair<Key, Mapped>;

  template <class Owner>
  struct Iterator {
    Owner* map;
    size_t index;

    auto* operator->() const { return &map->items_[map->place_of(index)]; }
    Iterator& operator++() {
      ++index;
      return *this;
    }
    Iterator& operator--() {
      --index;
      return *this;
    }
    bool operator==(const Iterator& other) const { return index == other.index; }
  };
  using Position = Iterator<FlatMap>;

 public:
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  void clear() {
    gap_size_ += std::exchange(size_, 0);
    gap_ = 0;
  }

  Position begin() { return {this, 0}; }
  Position end() { return {this, size_}; }
  [[nodiscard]] Iterator<const FlatMap> end() const { return {this, size_}; }
  Position upper_bound(Key key) { return {this, index_after(key)}; }
  [[nodiscard]] Iterator<const FlatMap> upper_bound(Key key) const {
    return {this, index_after(key)};
  }

  Position insert(Position at, Item item) {
    constexpr size_t kLeastRoom = 16;
    if (gap_size_ == 0) {
      gap_ = size_;
      gap_size_ = std::max(size_, kLeastRoom);
      items_.resize(size_ + gap_size_);
    }
    move_gap_to(at.index);
    items_[gap_++] = std::move(item);
    --gap_size_;
    ++size_;
    return at;
  }

  Position erase(Position at) { return erase(at, {this, at.index + 1}); }
  Position erase(Position first, Position last) {
    if (first == last) return first;
    move_gap_to(std::clamp(gap_, first.index, last.index));
    gap_ = first.index;
    gap_size_ += last.index - first.index;
    size_ -= last.index - first.index;
    return first;
  }

 private:
  [[nodiscard]] size_t place_of(size_t index) const {
    return index < gap_ ? index : index + gap_size_;
  }

  /// It searches only one side of the gap.
  [[nodiscard]] size_t index_after(Key key) const {
    const bool before_gap = gap_ > 0 && items_[gap_ - 1].first > key;
    const Item* items = items_.data() + (before_gap ? 0 : gap_size_);
    size_t index = before_gap ? 0 : gap_;
    const size_t end = before_gap ? gap_ : size_;
    for (size_t length = end - index; length > 8;) {
      const size_t half = length / 2;
      if (items[index + half].first <= key) index += half;
      length -= half;
    }
    while (index != end && items[index].first <= key) ++index;
    return index;
  }

  void move_gap_to(size_t index) {
    Item* items = items_.data();
    if (gap_size_ > 0 && index < gap_) {
      std::move_backward(items + index, items + gap_, items + gap_ + gap_size_);
    } else if (gap_size_ > 0) {
      std::move(items + gap_ + gap_size_, items + index + gap_size_, items + gap_);
    }
    gap_ = index;
  }

  std::vector<Item> items_;
  size_t size_ = 0;
  size_t gap_ = 0;  ///< So many entries lie before it.
  size_t gap_size_ = 0;
};

}  // namespace tilewright::machine
