// Reduces the rows or the columns of a RowPlan, in Ascend C. Part of Tilewright, under the Apache
// License 2.0.
//
// Copy it into an operator's op_kernel folder, with tile_copy.h, and include it in the kernel only.
// The tiling function must declare results(1, 4) for it. With partials(reductions, 4) as well,
// cores may share a line; the 310B cannot do that.
#ifndef TILEWRIGHT_REDUCER_H_
#define TILEWRIGHT_REDUCER_H_

#include "tile_copy.h"

namespace tilewright {

/// Reduces the lines of tiles with Op::Add, Op::Max or Op::Min. W is float or int32_t.
class Reducer {
 public:
  template <class W>
  using Values = AscendC::LocalTensor<W>;

  /// The plan must outlive it.
  template <class T>
  __aicore__ inline void Init(GM_ADDR workspace, AscendC::TPipe& pipe, const RowPlan& plan,
                              TileOps<T>& ops) {
    plan_ = &plan;
    repeats_ = ops.template RowScratch<float>();
    pipe.InitBuffer(piece_buffer_, plan.results_length * sizeof(float));
    if (plan.pieces.cores == 1) return;
    pipe.InitBuffer(partials_buffer_, partials_bytes(plan, sizeof(float)));
    workspace_.SetGlobalBuffer(
        reinterpret_cast<__gm__ float*>(AscendC::GetUserWorkspace(workspace)));
  }

  /// One result for each line of the tile.
  template <Op op, class W>
  __aicore__ inline void Reduce(const Values<W>& results, const Values<W>& from,
                                const RowTile& tile) {
    using namespace tile_detail;
    if (tile.by_columns) {
      Clear<op>(results, tile.columns);
      return Accumulate<op>(Repeated<W>{results, 0, kLanes, 1}, from, tile);
    }
    if constexpr (AscendC::IsSameType<W, float>::value) {
      if (tile.columns <= kLanes)
        return ReduceRepeats<op>(results, from, tile.columns, tile.rows, tile.pitch);
    }
    // Elementwise calls are several times as fast, so they bring each row down to one repeat first.
    const Values<W> repeats = repeats_.ReinterpretCast<W>();
    Clear<op>(repeats, tile.rows * kLanes);
    Accumulate<op>(Repeated<W>{repeats, kLanes, 0, 1}, from, tile);
    ReduceRepeats<op>(results, repeats, kLanes, tile.rows, kLanes);
  }

  // For lines that come in pieces: Start, then Fold for each tile of the band, then Finish.

  template <Op op, class W>
  __aicore__ inline void Start(const Values<W>& results, const Band& band) {
    Clear<op>(results, band.results());
  }

  template <Op op, class W>
  __aicore__ inline void Fold(const Values<W>& results, const Values<W>& from,
                              const RowTile& tile) {
    const Values<W> piece = piece_buffer_.Get<W>();
    Reduce<op>(piece, from, tile);
    const auto count = static_cast<int32_t>(tile.results());
    if constexpr (op == Op::Add) AscendC::Add(results, results, piece, count);
    if constexpr (op == Op::Max) AscendC::Max(results, results, piece, count);
    if constexpr (op == Op::Min) AscendC::Min(results, results, piece, count);
  }

  /// Gives every core that shares the lines the results of all of them.
  template <Op op, class W>
  __aicore__ inline void Finish([[maybe_unused]] const Values<W>& results,
                                [[maybe_unused]] const Band& band) {
#if !TILEWRIGHT_IS_310B
    const uint32_t sharers = plan_->pieces.cores;
    if (sharers == 1) return;
    // Each reduction has slots of its own, so a fast core cannot overwrite what a slow one reads.
    const uint32_t pitch = plan_->results_length;
    const auto core = static_cast<uint32_t>(AscendC::GetBlockIdx());
    const uint64_t slots = uint64_t{finished_++} * plan_->cores;
    const Slice own = {(slots + core) * pitch, pitch, 1, band.results(), false, false};
    const Slice all = {
        (slots + core - core % sharers) * pitch, pitch, sharers, band.results(), false, false};
    const Values<W> partials = partials_buffer_.Get<W>();
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopyPad(workspace_[own.offset], results.template ReinterpretCast<float>(),
                         tile_detail::CopyOf<float>(own, pitch, false));
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::SyncAll();
    AscendC::DataCopyPad(partials.template ReinterpretCast<float>(), workspace_[all.offset],
                         tile_detail::CopyOf<float>(all, pitch, true),
                         AscendC::DataCopyPadExtParams<float>());
    AscendC::PipeBarrier<PIPE_ALL>();
    Reduce<op>(results, partials, RowTile{0, 0, 0, sharers, band.results(), pitch, true});
#endif
  }

 private:
  /// With 0, the least value or the greatest, whichever changes no result.
  template <Op op, class W>
  __aicore__ inline void Clear(const Values<W>& values, uint32_t count) {
    constexpr bool kIsFloat = AscendC::IsSameType<W, float>::value;
    constexpr uint32_t kLeast = kIsFloat ? 0xFF800000 : 0x80000000;
    constexpr uint32_t kGreatest = kIsFloat ? 0x7F800000 : 0x7FFFFFFF;
    constexpr uint32_t kBits = op == Op::Add ? 0 : (op == Op::Max ? kLeast : kGreatest);
    AscendC::Duplicate(values.template ReinterpretCast<uint32_t>(), kBits,
                       static_cast<int32_t>(count));
  }

  /// A repeat may read what the one before wrote only as the second source, with a stride of 0.
  template <Op op, class W>
  __aicore__ inline void Accumulate(const Repeated<W>& totals, const Values<W>& from,
                                    const RowTile& tile) {
    tile_detail::Apply<op>(totals, tile_detail::Whole(from, tile), totals, tile);
  }

  template <Op op>
  __aicore__ inline void ReduceRepeats(const Values<float>& results, const Values<float>& from,
                                       uint32_t lanes, uint32_t rows, uint32_t pitch) {
    constexpr auto kValues = AscendC::ReduceOrder::ORDER_ONLY_VALUE;
    const auto mask = static_cast<int32_t>(lanes);
    const auto repeats = static_cast<int32_t>(rows);
    const auto stride = static_cast<int32_t>(pitch / tile_detail::kBlockLanes);
    if constexpr (op == Op::Add)
      AscendC::WholeReduceSum(results, from, mask, repeats, 1, 1, stride);
    if constexpr (op == Op::Max)
      AscendC::WholeReduceMax(results, from, mask, repeats, 1, 1, stride, kValues);
    if constexpr (op == Op::Min)
      AscendC::WholeReduceMin(results, from, mask, repeats, 1, 1, stride, kValues);
  }

  /// No call reduces int32. Halving brings each row down to a block, and the scalar unit does the
  /// rest. `lanes` is a power of two.
  template <Op op>
  __aicore__ inline void ReduceRepeats(const Values<int32_t>& results, const Values<int32_t>& from,
                                       uint32_t lanes, uint32_t rows, uint32_t pitch) {
    using namespace tile_detail;
    for (uint32_t width = lanes / 2; width >= kBlockLanes; width /= 2) {
      const RowTile part = {0, 0, 0, rows, width, pitch, false};
      tile_detail::Apply<op>(Whole(from, part), Whole(from, part), Whole(from[width], part), part);
    }
    Order<AscendC::HardEvent::V_S>();
    for (uint32_t row = 0; row < rows; ++row) {
      int64_t result = from.GetValue(row * pitch);
      for (uint32_t lane = 1; lane < kBlockLanes; ++lane) {
        const int64_t value = from.GetValue(row * pitch + lane);
        if constexpr (op == Op::Add) result += value;
        if constexpr (op == Op::Max) result = value > result ? value : result;
        if constexpr (op == Op::Min) result = value < result ? value : result;
      }
      results.SetValue(row, static_cast<int32_t>(result));
    }
    Order<AscendC::HardEvent::S_V>();
  }

  const RowPlan* plan_ = nullptr;
  Values<float> repeats_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> piece_buffer_, partials_buffer_;
  AscendC::GlobalTensor<float> workspace_;
  uint32_t finished_ = 0;
};

}  // namespace tilewright

#endif  // TILEWRIGHT_REDUCER_H_
