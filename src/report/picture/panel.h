// Turns the tiles of every core into a panel: finds the marks, and folds the repeats.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/picture/picture.h"

namespace tilewright::picture {

/// `count` tiles of one size, each `step` elements after the one before. No step or pitch is
/// negative.
struct Run {
  Tile tile;
  int64_t count = 1;
  int64_t step = 0;
  std::string source;

  [[nodiscard]] Range extent() const;
  bool operator==(const Run& other) const {
    return tile == other.tile && count == other.count && step == other.step;
  }
};

struct CoreWork {
  Role role = Role::None;
  std::vector<Run> runs;

  [[nodiscard]] Range extent() const;
  [[nodiscard]] int64_t tiles() const;
  /// The elements that it works on. Where it copies some twice, at most its extent.
  [[nodiscard]] int64_t share() const;
  /// Whether its last tile is shorter than an earlier one, or is moved back over the one before.
  [[nodiscard]] bool ends_short() const;
  bool operator==(const CoreWork&) const = default;
};

/// What every core does with one tensor.
struct Work {
  Shape shape;
  DType dtype = DType::None;
  int64_t block_length = 1;
  std::vector<CoreWork> cores;

  bool operator==(const Work&) const = default;
};

/// The tiles and the core that `finding` names stay in sight.
Panel make_panel(std::string title, const Work& work, const Finding* finding = nullptr);

/// Cores, load balance, tiles and UB use.
std::vector<Row> measures_of(const Work& work, const UbMap& ub, const Translator& say);

}  // namespace tilewright::picture
