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
  [[nodiscard]] bool moves_back() const;
  bool operator==(const CoreWork&) const = default;
};

/// What every core does with one tensor.
struct Work {
  Shape shape;
  DType dtype = DType::None;
  int64_t block_length = 1;
  std::vector<CoreWork> cores;
  Unit unit = Unit::Elements;  ///< In which lengths are shown.
  int64_t unit_length = 1;     ///< What the unit takes of `shape`.
  bool is_level = false;       ///< As Panel::is_level.
  bool has_groups = false;

  bool operator==(const Work&) const = default;
};

/// Adds a tile to the last run if it goes on with it.
void append_tile(std::vector<Run>& runs, const Tile& tile, const std::string& source = "");

/// Whether a tensor is small enough to be drawn element by element.
bool has_grid(const Shape& shape);

/// The tiles and the core that `finding` names stay in sight.
Panel make_panel(std::string title, const Work& work, const Finding* finding = nullptr);

/// Cores, load balance, tiles and UB use.
std::vector<Row> measures_of(const Work& work, const UbMap& ub, const Translator& say);

}  // namespace tilewright::picture
