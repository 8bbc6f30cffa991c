// Vector calls over a tile of a RowPlan, with operands that repeat, in Ascend C. Part of
// Tilewright, under the Apache License 2.0.
//
// Copy it into an operator's op_kernel folder, with convert.h and rows.h, and include it in the
// kernel only. It is for the 910B, 910_93 and 310B families. The tiling function must declare
// per_row(256) for TileOps. A tile may have 255 rows, and they may be any number of blocks apart.
#ifndef TILEWRIGHT_TILE_OPS_H_
#define TILEWRIGHT_TILE_OPS_H_

#include "convert.h"
#include "kernel_operator.h"
#include "rows.h"

// The 310B has one core, and neither Brcb nor SyncAll.
#if defined(__CCE_AICORE__) && __CCE_AICORE__ == 300
#define TILEWRIGHT_IS_310B 1
#else
#define TILEWRIGHT_IS_310B 0
#endif

namespace tilewright {

enum class Op : uint8_t { Add, Sub, Mul, Div, Max, Min };

/// Fewer values than a tile has, as an operand that repeats them. W is float or int32_t.
template <class W>
struct Repeated {
  AscendC::LocalTensor<W> values;
  uint32_t row_step;     ///< Elements from one row's values to the next's.
  uint32_t repeat_step;  ///< Elements from the values of one repeat of a row to the next's.
  uint8_t block_step;    ///< 0 if one block stands for all eight of a repeat.
};

namespace tile_detail {

constexpr uint32_t kLanes = 64;  // In a repeat, of 32 bits each.
constexpr uint32_t kBlockLanes = 8;
constexpr uint32_t kBlockBytes = 32;
constexpr uint32_t kLongestStride = 255;

/// The repeats of one vector call: either the same columns of each row, or a stretch of one row.
struct Strip {
  uint32_t row;
  uint32_t repeat;  ///< The first, counted along the row.
  uint64_t lanes;
  uint8_t repeats;
  bool is_down;

  template <class W>
  __aicore__ inline AscendC::LocalTensor<W> Start(const Repeated<W>& operand) const {
    return operand.values[row * operand.row_step + repeat * operand.repeat_step];
  }
  template <class W>
  __aicore__ inline uint8_t Stride(const Repeated<W>& operand) const {
    return static_cast<uint8_t>((is_down ? operand.row_step : operand.repeat_step) / kBlockLanes);
  }
};

/// Covers a tile, and none of its padding, in as few calls as it can.
class Strips {
 public:
  __aicore__ inline explicit Strips(const RowTile& tile)
      : rows_(tile.rows), full_(tile.columns / kLanes), rest_(tile.columns % kLanes) {
    const bool can_go_down = tile.pitch / kBlockLanes <= kLongestStride;
    full_goes_down_ = can_go_down && full_ <= rows_;
    rest_goes_down_ = can_go_down;
    full_strips_ = full_goes_down_ ? full_ : (full_ == 0 ? 0 : rows_);
  }

  __aicore__ inline uint32_t Count() const {
    return full_strips_ + (rest_ == 0 ? 0 : (rest_goes_down_ ? 1 : rows_));
  }

  __aicore__ inline Strip operator[](uint32_t index) const {
    const auto rows = static_cast<uint8_t>(rows_);
    if (index < full_strips_) {
      if (full_goes_down_) return {0, index, kLanes, rows, true};
      return {index, 0, kLanes, static_cast<uint8_t>(full_), false};
    }
    if (rest_goes_down_) return {0, full_, rest_, rows, true};
    return {index - full_strips_, full_, rest_, 1, false};
  }

 private:
  uint32_t rows_, full_, rest_, full_strips_;
  bool full_goes_down_, rest_goes_down_;
};

template <class W>
__aicore__ inline Repeated<W> Whole(const AscendC::LocalTensor<W>& values, const RowTile& tile) {
  return {values, tile.pitch, kLanes, 1};
}

template <Op op, class W>
__aicore__ inline void Apply(const Repeated<W>& to, const Repeated<W>& left,
                             const Repeated<W>& right, const RowTile& tile) {
  const Strips strips(tile);
  for (uint32_t index = 0; index < strips.Count(); ++index) {
    const Strip strip = strips[index];
    const AscendC::BinaryRepeatParams strides(to.block_step, left.block_step, right.block_step,
                                              strip.Stride(to), strip.Stride(left),
                                              strip.Stride(right));
    const AscendC::LocalTensor<W> c = strip.Start(to), a = strip.Start(left),
                                  b = strip.Start(right);
    if constexpr (op == Op::Add) AscendC::Add(c, a, b, strip.lanes, strip.repeats, strides);
    if constexpr (op == Op::Sub) AscendC::Sub(c, a, b, strip.lanes, strip.repeats, strides);
    if constexpr (op == Op::Mul) AscendC::Mul(c, a, b, strip.lanes, strip.repeats, strides);
    if constexpr (op == Op::Div) AscendC::Div(c, a, b, strip.lanes, strip.repeats, strides);
    if constexpr (op == Op::Max) AscendC::Max(c, a, b, strip.lanes, strip.repeats, strides);
    if constexpr (op == Op::Min) AscendC::Min(c, a, b, strip.lanes, strip.repeats, strides);
  }
}

template <AscendC::HardEvent event>
__aicore__ inline void Order() {
  const auto id = GetTPipePtr()->FetchEventID(event);
  AscendC::SetFlag<event>(id);
  AscendC::WaitFlag<event>(id);
}

}  // namespace tile_detail

/// `to` = `left` op `right`, over a tile. `to` may be the operand that is a whole tile.
template <Op op, class W>
__aicore__ inline void Apply(const AscendC::LocalTensor<W>& to, const AscendC::LocalTensor<W>& left,
                             const Repeated<W>& right, const RowTile& tile) {
  using tile_detail::Whole;
  tile_detail::Apply<op>(Whole(to, tile), Whole(left, tile), right, tile);
}

template <Op op, class W>
__aicore__ inline void Apply(const AscendC::LocalTensor<W>& to, const Repeated<W>& left,
                             const AscendC::LocalTensor<W>& right, const RowTile& tile) {
  using tile_detail::Whole;
  tile_detail::Apply<op>(Whole(to, tile), left, Whole(right, tile), tile);
}

/// Writes the repeated values out as a whole tile.
template <class W>
__aicore__ inline void Expand(const AscendC::LocalTensor<W>& to, const Repeated<W>& from,
                              const RowTile& tile) {
  const Repeated<W> whole = tile_detail::Whole(to, tile);
  const tile_detail::Strips strips(tile);
  for (uint32_t index = 0; index < strips.Count(); ++index) {
    const tile_detail::Strip strip = strips[index];
    const AscendC::CopyRepeatParams strides(1, from.block_step, strip.Stride(whole),
                                            strip.Stride(from));
    AscendC::Copy(strip.Start(whole), strip.Start(from), strip.lanes, strip.repeats, strides);
  }
}

/// What the inputs, outputs and reductions of a kernel share. T is the tensors' type.
template <class T>
class TileOps {
 public:
  __aicore__ inline void Init(AscendC::TPipe& pipe, const RowPlan& plan) {
    pipe.InitBuffer(row_buffer_, plan.tile_rows * tile_detail::kLanes * sizeof(float));
    converter_.Init(pipe, plan.tile_length);
  }

  __aicore__ inline Converter<T>& Convert() { return converter_; }

  /// One repeat for each row of a tile. Any call of this header may overwrite it.
  template <class W>
  __aicore__ inline AscendC::LocalTensor<W> RowScratch() {
    return row_buffer_.Get<W>();
  }

  /// `values`, one for each line of the tile, as an operand for the next call.
  template <class W>
  __aicore__ inline Repeated<W> Repeat(const AscendC::LocalTensor<W>& values, const RowTile& tile) {
    if (tile.by_columns) return {values, 0, tile_detail::kLanes, 1};
    return {Blocks(values, tile.rows), tile_detail::kBlockLanes, 0, 0};
  }

  /// A block for each of `values`, which is filled with it.
  template <class W>
  __aicore__ inline AscendC::LocalTensor<W> Blocks(const AscendC::LocalTensor<W>& values,
                                                   uint32_t count) {
    using tile_detail::kBlockLanes;
    const AscendC::LocalTensor<W> blocks = RowScratch<W>();
#if TILEWRIGHT_IS_310B
    tile_detail::Order<AscendC::HardEvent::V_S>();
    for (uint32_t index = 0; index < count; ++index) {
      AscendC::Duplicate(blocks[index * kBlockLanes], values.GetValue(index), kBlockLanes);
    }
#else
    const auto repeats = static_cast<uint8_t>((count + kBlockLanes - 1) / kBlockLanes);
    AscendC::Brcb(blocks, values, repeats, AscendC::BrcbRepeatParams(1, kBlockLanes));
#endif
    return blocks;
  }

 private:
  AscendC::TBuf<AscendC::TPosition::VECCALC> row_buffer_;
  Converter<T> converter_;
};

}  // namespace tilewright

#endif  // TILEWRIGHT_TILE_OPS_H_
