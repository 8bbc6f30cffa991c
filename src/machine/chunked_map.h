// The part of std::map that IntervalMap needs, on short sorted arrays.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

namespace tilewright::machine {

/// Faster than a tree for a few dozen entries, which share one chunk. With thousands, a change
/// still moves only the entries of its own chunk.
template <class Key, class Mapped>
class ChunkedMap {
  using Item = std::pair<Key, Mapped>;
  static constexpr size_t kChunkItems = 32;

  struct Chunk {
    size_t size = 0;
    std::array<Item, kChunkItems> items;

    void erase(size_t first, size_t last) {
      std::move(items.begin() + last, items.begin() + size, items.begin() + first);
      size -= last - first;
    }
  };

  struct Position {
    const ChunkedMap* map;
    Chunk* chunk;
    size_t number;  ///< Of the chunk.
    size_t index;   ///< Below the chunk's size, except at the end of the map.

    Item* operator->() const { return &chunk->items[index]; }
    Position& operator++() {
      if (++index == chunk->size && chunk != map->last_) *this = map->at(number + 1, 0);
      return *this;
    }
    Position& operator--() {
      if (index == 0) *this = map->at(number - 1, map->chunks_[number - 1]->size);
      --index;
      return *this;
    }
    bool operator==(const Position& other) const {
      return index == other.index && chunk == other.chunk;
    }
  };

 public:
  ChunkedMap() : last_(chunks_.emplace_back(std::make_unique<Chunk>()).get()) {}

  [[nodiscard]] bool empty() const { return last_->size == 0; }
  void clear() {
    if (chunks_.size() > 1) remove_chunks(1, chunks_.size());
    last_->size = 0;
  }

  [[nodiscard]] Position begin() const { return at(0, 0); }
  [[nodiscard]] Position end() const { return {this, last_, chunks_.size() - 1, last_->size}; }

  [[nodiscard]] Position upper_bound(Key key) const {
    Position found{this, last_, 0, 0};
    if (chunks_.size() > 1) {
      const auto ends_before = [key](const std::unique_ptr<Chunk>& chunk) {
        return chunk->items[chunk->size - 1].first <= key;
      };
      found = at(
          std::partition_point(chunks_.begin(), chunks_.end() - 1, ends_before) - chunks_.begin(),
          0);
    }
    const Chunk& chunk = *found.chunk;
    for (size_t length = chunk.size; length > 8;) {
      const size_t half = length / 2;
      if (chunk.items[found.index + half].first <= key) found.index += half;
      length -= half;
    }
    while (found.index != chunk.size && chunk.items[found.index].first <= key) ++found.index;
    return found;
  }

  Position insert(Position before, Item item) {
    if (before.chunk->size == kChunkItems) [[unlikely]]
      before = split(before);
    const auto items = before.chunk->items.begin();
    const size_t size = before.chunk->size++;
    std::move_backward(items + before.index, items + size, items + size + 1);
    items[before.index] = std::move(item);
    return before;
  }

  Position erase(Position one) { return erase(one, ++Position(one)); }
  Position erase(Position first, Position last) {
    if (first == last) return first;
    if (chunks_.size() > 1) [[unlikely]]
      return erase_among_chunks(first, last);
    first.chunk->erase(first.index, last.index);
    return first;
  }

 private:
  [[nodiscard]] Position at(size_t number, size_t index) const {
    return {this, chunks_[number].get(), number, index};
  }

  /// Moves the upper half of a full chunk into a new one, and gives the position's new place.
  [[gnu::noinline]] Position split(Position position) {
    constexpr size_t kHalf = kChunkItems / 2;
    if (spare_.empty()) spare_.push_back(std::make_unique<Chunk>());
    Chunk& upper =
        **chunks_.insert(chunks_.begin() + position.number + 1, std::move(spare_.back()));
    spare_.pop_back();
    last_ = chunks_.back().get();
    Chunk& lower = *position.chunk;
    std::move(lower.items.begin() + kHalf, lower.items.end(), upper.items.begin());
    lower.size = upper.size = kHalf;
    return position.index < kHalf ? position : at(position.number + 1, position.index - kHalf);
  }

  [[gnu::noinline]] Position erase_among_chunks(Position first, Position last) {
    const bool to_the_end = last == end();
    const bool together = first.chunk == last.chunk;
    last.chunk->erase(together ? first.index : 0, last.index);
    if (!together) first.chunk->size = first.index;
    // No chunk stays empty, unless it is the only one.
    const size_t after = last.number + (last.chunk->size == 0 ? 1 : 0);
    const size_t from = first.number + (first.chunk->size == 0 ? 0 : 1);
    if (from == 0 && after == chunks_.size()) {
      clear();
    } else if (from < after) {
      remove_chunks(from, after);
    }
    return to_the_end ? end() : together ? first : at(from, 0);
  }

  void remove_chunks(size_t first, size_t last) {
    std::move(chunks_.begin() + first, chunks_.begin() + last, std::back_inserter(spare_));
    chunks_.erase(chunks_.begin() + first, chunks_.begin() + last);
    last_ = chunks_.back().get();
  }

  std::vector<std::unique_ptr<Chunk>> chunks_;
  Chunk* last_;
  std::vector<std::unique_ptr<Chunk>> spare_;
};

}  // namespace tilewright::machine
