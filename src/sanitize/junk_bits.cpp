#include "sanitize/junk_bits.h"

#include <algorithm>

namespace tilewright::sanitize {
namespace {

using abi::LaneOp;

/// In a longer stretch of junk a lane stays whole, as each of its parts would be a range to keep.
constexpr int64_t kMostSplitLanes = 32;

enum class Spread : uint8_t {
  Lane,    ///< Any junk spoils the lane.
  Same,    ///< Each bit stays in its place.
  Upward,  ///< As a carry does. In a floating lane, the bits are those of the whole number it
           ///< holds.
  Left,
  Right,
};

Spread spread_of(const Step& step, const Run& run, const Piece& source) {
  const bool same_width = source.lane_bits == run.dst.lane_bits;
  if (step.instruction->family != abi::Family::Lanewise) {
    const bool keeps = source.lane_bits <= 8 || !is_floating(step.operand(source).type);
    return same_width && keeps ? Spread::Same : Spread::Lane;
  }
  switch (static_cast<LaneOp>(step.instruction->op)) {
    case LaneOp::And:
    case LaneOp::Or:
    case LaneOp::Xor:
    case LaneOp::Not:
    case LaneOp::Copy:
      return Spread::Same;
    case LaneOp::Add:
    case LaneOp::Adds:
    case LaneOp::Sub:
    case LaneOp::Mul:
    case LaneOp::Muls:
    case LaneOp::Cast:
      return Spread::Upward;
    case LaneOp::ShiftLeft:
      return Spread::Left;
    case LaneOp::ShiftRight:
      return step.instruction->lanewise.mode == 0 ? Spread::Right : Spread::Lane;
    default:
      return Spread::Lane;
  }
}

/// The same within one lane. It is empty if the junk is shifted out.
BitRange within_lane(const Step& step, const Run& run, Spread spread, BitRange junk) {
  const int64_t width = run.dst.lane_bits;
  const auto [first, end] = junk;
  if (spread == Spread::Upward) return {first < width ? first : 0, width};
  const auto by = static_cast<int64_t>(std::min<uint64_t>(step.instruction->scalar, width));
  if (spread == Spread::Left) return {first + by, std::min(end + by, width)};
  const DType type = step.operand(run.dst).type;
  const bool copies_sign = end == width && (type == DType::Int16 || type == DType::Int32);
  return {std::max<int64_t>(first - by, 0), copies_sign ? width : end - by};
}

void append(std::vector<BitRange>& results, BitRange range) {
  if (range.first >= range.second) return;
  if (!results.empty() && results.back().second == range.first) {
    results.back().second = range.second;
  } else {
    results.push_back(range);
  }
}

}  // namespace

void spread_junk(const Step& step, const Run& run, int source, BitRange junk,
                 std::vector<BitRange>& results) {
  const Piece& piece = run.sources[source];
  const Spread spread = spread_of(step, run, piece);
  if (spread == Spread::Same) return append(results, junk);
  const int64_t from = piece.lane_bits;
  const int64_t to = run.dst.lane_bits;
  const int64_t first = junk.first / from;
  const int64_t end = std::min(run.lanes, (junk.second - 1) / from + 1);
  if (spread == Spread::Lane) return append(results, {first * to, end * to});
  const bool each_lane = spread != Spread::Upward && end - first <= kMostSplitLanes;
  for (int64_t lane = first; lane < end; ++lane) {
    if (!each_lane && lane > first && lane < end - 1) {
      append(results, {lane * to, (end - 1) * to});
      lane = end - 1;
    }
    const auto [low, high] = within_lane(step, run, spread,
                                         {std::max<int64_t>(junk.first - lane * from, 0),
                                          std::min(junk.second - lane * from, from)});
    append(results, {lane * to + low, lane * to + high});
  }
}

bool masks_bits(const Step& step) {
  const auto op = static_cast<LaneOp>(step.instruction->op);
  return step.instruction->family == abi::Family::Lanewise &&
         (op == LaneOp::And || op == LaneOp::Or);
}

void mask_junk(const Step& step, const Run& run, BitRange junk, const std::byte* other,
               std::vector<BitRange>& results) {
  const int deciding = static_cast<LaneOp>(step.instruction->op) == LaneOp::And ? 0 : 0xFF;
  const int64_t width = run.dst.lane_bits;
  const bool each_bit = junk.second - junk.first <= kMostSplitLanes * width;
  const auto open_bits = [&](int64_t bit) {
    return std::to_integer<int>(other[bit / 8]) ^ deciding;
  };
  for (int64_t bit = junk.first; bit < junk.second;) {
    // A whole byte is mostly open, or decided, in all its bits.
    const int of_byte = each_bit && bit % 8 == 0 && bit + 8 <= junk.second ? open_bits(bit) : 1;
    if (of_byte == 0 || of_byte == 0xFF) {
      if (of_byte != 0) append(results, {bit, bit + 8});
      bit += 8;
      continue;
    }
    if (each_bit || (bit & (width - 1)) != 0 || bit + width > junk.second) {
      if ((open_bits(bit) >> bit % 8 & 1) != 0) append(results, {bit, bit + 1});
      ++bit;
      continue;
    }
    int open = 0;
    for (int64_t at = bit; at < bit + width; at += 8) open |= open_bits(at);
    if (open != 0) append(results, {bit, bit + width});
    bit += width;
  }
}

}  // namespace tilewright::sanitize
