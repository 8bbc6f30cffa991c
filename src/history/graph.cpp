#include "history/graph.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "base/dtype.h"

namespace tilewright::history {

const Write* Area::writer_at(int64_t bit) const {
  const auto after = std::ranges::upper_bound(writers, bit, {}, &Segment::end);
  return after != writers.end() && after->begin <= bit ? after->writer.get() : nullptr;
}

std::optional<uint64_t> Area::bits_at(int64_t bit, int count) const {
  count = std::min(count, 64);
  const int64_t from = bit - first_byte * 8;
  if (from < 0 || from + count > std::ssize(bytes) * 8) return std::nullopt;
  uint64_t bits = 0;
  const int64_t needed = std::min<int64_t>((from % 8 + count + 7) / 8, sizeof bits);
  std::memcpy(&bits, &bytes[from / 8], needed);
  bits >>= from % 8;
  return count == 64 ? bits : bits & ((uint64_t{1} << count) - 1);
}

std::optional<double> Area::value_at(int64_t bit, DType as) const {
  const std::optional<uint64_t> bits = bits_at(bit, bits_of(as));
  if (!bits) return std::nullopt;
  return value_of(*bits, as);
}

double value_of(uint64_t bits, DType type) {
  if (type == DType::Bit) return static_cast<double>(bits & 1);
  const std::array<uint64_t, 2> widest = {bits, 0};
  return load_element(type, reinterpret_cast<const std::byte*>(widest.data()));
}

void Write::count_memory() {
  const auto size = [](const Area& area) {
    return static_cast<int64_t>(sizeof area + area.bytes.size() +
                                area.writers.size() * sizeof(Segment));
  };
  counted_ = static_cast<int64_t>(sizeof(Write)) + size(dst);
  for (const Area& source : sources) counted_ += size(source);
  live_bytes_ += counted_;
}

/// An accumulation is a chain of any length, so it is freed in a loop and not by recursion.
Write::~Write() {
  live_bytes_ -= counted_;
  thread_local std::vector<std::shared_ptr<Write>> pending;
  thread_local bool freeing = false;
  for (Area& source : sources) {
    for (Segment& segment : source.writers) pending.push_back(std::move(segment.writer));
  }
  for (ScalarLink& link : links) pending.push_back(std::move(link.read));
  if (std::exchange(freeing, true)) return;
  while (!pending.empty()) {
    const std::shared_ptr<Write> last = std::move(pending.back());
    pending.pop_back();
  }
  freeing = false;
}

}  // namespace tilewright::history
