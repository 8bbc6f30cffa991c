// The wording, the legend and the proportions that every form of a picture shares.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "report/picture/picture.h"

namespace tilewright::picture {

/// "[96, 160)".
std::string range_text(Range range);

/// "4 × 3".
std::string shape_text(const Shape& shape);

/// "1,024 rows".
Prose amount(int64_t count, Unit unit);

/// "inter-core uneven", or "rows: inter-core uneven".
std::string term_of(const Verdict& verdict, const Translator& say);

/// Why a split is even, or is not. `tile` is the length of a full tile.
std::string even_shares(int64_t cores, const std::string& share, const Translator& say);
std::string even_tiles(int64_t most_tiles, const std::string& tile, const Translator& say);
std::string uneven_tiles(int64_t uneven_cores, int64_t cores, const std::string& tile,
                         const Translator& say);

/// "core 3", or "cores 1-46".
std::string lane_name(const Lane& lane, const Translator& say);
/// "core 3", or "group 3".
std::string holder_name(int64_t index, bool is_group, const Translator& say);
std::string role_name(Role role, const Translator& say);

/// "4 tiles: 3 × 128 + 17", or "46 more like this".
std::string lane_summary(const Lane& lane, const Translator& say);

/// A tile's length, or the number of tiles in a fold.
std::string piece_label(const Piece& piece, const Translator& say);

/// Several lines, with the ranges in elements and in bytes.
std::string piece_tip(const Panel& panel, const Lane& lane, const Piece& piece,
                      const Translator& say);

/// "error: queue-misuse [used-after-free]".
std::string finding_name(const Finding& finding, const Translator& say);

/// What a legend can explain. The first four are the marks.
enum class Key : uint8_t { Overlap, Padding, Overrun, Fault, Tile, ShortTile, Fold, Untouched };

struct LegendEntry {
  Key key;
  std::string text;
};

/// The keys that the panel uses, and no others.
std::vector<LegendEntry> legend_of(const Panel& panel, const Translator& say);

/// Says how far the copies go on past the grid's last cell. Empty if they do not.
std::string beyond_grid(const Panel& panel, const Translator& say);

/// The mark of a grid's cell, apart from a fault.
std::optional<Mark> mark_of_cell(const Panel& panel, int64_t element);
bool is_faulty(const Panel& panel, int64_t element);

/// Lays positions along a bar. Each gap between two stops gets at least `least` of the width, so
/// that none vanishes, and the rest is shared to scale.
class Ruler {
 public:
  Ruler(std::vector<int64_t> stops, double width, double least);
  /// Stops at the ends of the tile and of its marks.
  Ruler(const Piece& piece, double width, double least);

  [[nodiscard]] double at(int64_t stop) const;

 private:
  std::vector<int64_t> stops_;
  double width_;
  double least_;
};

/// The width of a piece when an element is `scale` wide.
using PieceWidth = std::function<double(const Piece&, double scale)>;

/// The largest scale, up to `most`, at which every lane fits `room`. 0 if none does.
double fitting_scale(std::span<const Lane> lanes, double room, double most,
                     const PieceWidth& width_of);

/// Breaks `text` at spaces, or between Chinese characters, into lines no wider than `room`.
std::vector<std::string> wrapped(std::string_view text, double room,
                                 const std::function<double(std::string_view)>& width_of);

}  // namespace tilewright::picture
