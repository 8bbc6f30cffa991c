// Which bits a write's result was made from, and what those rest on in the end.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "history/graph.h"
#include "machine/launch.h"

namespace tilewright::history {

/// Bits [begin, end) of an area, read as elements of `type`.
struct Slice {
  const Area* area;
  int64_t begin;
  int64_t end;
  DType type;

  [[nodiscard]] int64_t count() const;
  [[nodiscard]] Slice elements(int64_t first, int64_t count = 1) const;
  [[nodiscard]] std::optional<double> value() const { return area->value_at(begin, type); }
  [[nodiscard]] const Write* writer() const { return area->writer_at(begin); }
};

struct Sources {
  std::vector<Slice> slices;
  bool uses_scalar = false;
};

/// What one write read to make bits [begin, end), which its reader takes for `type`.
Sources sources_of(const Write& write, int64_t begin, int64_t end, DType type);

/// As `sources_of` for one element, but of the whole call, which may have several runs in a row.
Sources sources_of_call(const Write& write, const Slice& element);

/// The origin of bits that no call wrote.
Origin origin_of_unwritten(const machine::Launch& launch, const Area& area, int64_t bit);

/// What some bits rest on.
struct Roots {
  std::map<int, std::pair<int64_t, int64_t>> inputs;  ///< By region, the span of its bits.
  bool suspect = false;                               ///< Junk or padding is among them.
  bool complete = true;

  void add(const Roots& more);
};

/// Remembers its answers, and gives incomplete ones once it has done a fixed amount of work.
class RootFinder {
 public:
  explicit RootFinder(const machine::Launch& launch) : launch_(launch) {}

  Roots of(const Slice& slice, int depth = 0);

 private:
  Roots of_write(const Write& write, int64_t begin, int64_t end, int depth);
  [[nodiscard]] Roots of_unwritten(const Area& area, int64_t begin, int64_t end) const;

  const machine::Launch& launch_;
  std::map<std::tuple<const Write*, int64_t, int64_t>, Roots> known_;
};

}  // namespace tilewright::history
