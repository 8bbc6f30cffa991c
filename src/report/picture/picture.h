// A tiling as a value that can be drawn. Repeats are already folded, so it is small for any tensor.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/finding.h"
#include "base/tensor.h"
#include "plan/row_plan.h"
#include "report/language.h"

namespace tilewright::picture {

/// Half-open.
struct Range {
  int64_t begin = 0;
  int64_t end = 0;

  [[nodiscard]] int64_t size() const { return end - begin; }
  [[nodiscard]] bool empty() const { return end <= begin; }
  [[nodiscard]] bool holds(int64_t at) const { return begin <= at && at < end; }
  bool operator==(const Range&) const = default;
};

/// Where marks coincide, the later one is drawn on top.
enum class Mark : uint8_t {
  Overlap,  ///< Copied more than once.
  Padding,  ///< Past the tensor, but inside its last block.
  Overrun,  ///< Outside the tensor's blocks.
  Fault,    ///< The range that a finding names.
};

struct Stretch {
  Mark mark;
  Range range;
};

/// `rows` rows of `length` elements, `pitch` apart, moved by one copy.
struct Tile {
  int64_t offset = 0;
  int64_t length = 0;
  int64_t rows = 1;
  int64_t pitch = 0;

  [[nodiscard]] int64_t size() const { return length * rows; }
  bool operator==(const Tile&) const = default;
};

/// One tile or core that is drawn, or several in a row that are folded away.
struct Slot {
  int64_t first = 0;
  int64_t count = 1;
  bool alike = true;  ///< Each folded one is like the one before the fold.

  [[nodiscard]] bool folded() const { return count > 1; }
};

struct Piece {
  Slot slot;
  Tile tile;
  int64_t length = 0;  ///< In the panel's unit.
  bool short_last = false;
  bool moved_back = false;     ///< Over the tile before.
  std::vector<Stretch> marks;  ///< Counted from the tile's first element, with its rows packed.
  std::string source;          ///< The line that made the copy.

  /// The longest part of the tile that has no pattern on it, where its label goes. May be empty.
  [[nodiscard]] Range label_space() const;
};

enum class Role : uint8_t { None, Former, Tail, Idle };

struct Lane {
  Slot slot;
  Role role = Role::None;
  Range extent;
  int64_t tiles = 0;
  std::string makeup;  ///< "3 × 128 + 17". Empty if there are too many lengths to list.
  std::vector<Piece> pieces;
  Unit unit = Unit::Elements;  ///< Of its extent and its lengths.
  bool is_group = false;       ///< Of cores that share their lines.
};

constexpr int64_t kNoCore = -1;

struct Cell {
  int64_t core = kNoCore;
  bool overlap = false;
};

/// How one tensor is split.
struct Panel {
  std::string title;
  DType dtype = DType::None;
  int64_t length = 0;
  /// With columns, `cells` are the elements of a grid, and go on past the tensor where copies do.
  /// Without, they are samples, one from each of so many equal parts of the tensor.
  int64_t columns = 0;
  std::vector<Cell> cells;
  Range padding;  ///< Empty unless a tile reaches into it, as is the overrun.
  Range overrun;
  std::optional<ElementRange> fault;
  std::vector<Lane> lanes;
  Unit unit = Unit::Elements;
  bool is_level = false;  ///< It shows one level of a plan for rows, and no tensor.
};

struct Region {
  std::string name;
  Range bytes;
  int group = 0;  ///< The buffers of one queue share a colour.

  bool operator==(const Region&) const = default;
};

struct UbMap {
  static constexpr size_t kMostBuffers = 96;

  int64_t capacity = 0;
  Range scratch;
  std::vector<Region> buffers;

  [[nodiscard]] int64_t used() const;
};

struct Row {
  std::string label;
  std::string text;
  std::string note;
};

/// One of the two splits, in words.
struct Verdict {
  bool within_core = false;
  bool even = true;
  std::string reason;
  Prose level;  ///< Which, in a plan that has two.
};

/// One tile in UB, or what one input has of it.
struct Sketch {
  std::string title;
  std::string text;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t padding = 0;  ///< Elements after each row.
  bool repeats_row = false;
  bool repeats_column = false;
};

/// One tiling of the tensors.
struct View {
  std::string name;  ///< A policy or an operator.
  std::vector<Verdict> verdicts;
  std::vector<Panel> panels;
  std::vector<Sketch> sketches;
  std::vector<Row> working;   ///< The arithmetic, with the user's numbers.
  std::vector<Row> fields;    ///< The tiling data.
  std::vector<Row> measures;  ///< Every view that has any has the same labels.
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  UbMap ub;
};

struct Picture {
  Translator say;
  std::string title;
  std::string subtitle;
  bool is_operator = false;
  View view;
  std::vector<View> compared;  ///< Shown side by side.
  std::vector<Finding> findings;
  std::string dir;  ///< What the findings' files are relative to.
};

}  // namespace tilewright::picture
