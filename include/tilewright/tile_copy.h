// Loads and stores the tiles of a RowPlan, in Ascend C. Part of Tilewright, under the Apache
// License 2.0.
//
// Copy it into an operator's op_kernel folder, with tile_ops.h, and include it in the kernel only.
// For each TileInput<T> the tiling function must declare inputs(1, sizeof(T), buffers), and for
// each TileOutput<T> outputs(1, sizeof(T), buffers).
#ifndef TILEWRIGHT_TILE_COPY_H_
#define TILEWRIGHT_TILE_COPY_H_

#include "tile_ops.h"

namespace tilewright {

namespace tile_detail {

/// A strided copy. `pitch` is the distance between its rows in UB.
template <class T>
__aicore__ inline AscendC::DataCopyExtParams CopyOf(const Slice& slice, uint32_t pitch,
                                                    bool is_load) {
  const uint32_t bytes = slice.columns * static_cast<uint32_t>(sizeof(T));
  // Rows with no gap on either side move faster as one.
  if (slice.rows == 1 || (slice.stride == slice.columns && pitch == slice.columns)) {
    return {1, slice.rows * bytes, 0, 0, 0};
  }
  const auto gm_gap = static_cast<uint32_t>((slice.stride - slice.columns) * sizeof(T));
  const uint32_t ub_gap = (pitch * static_cast<uint32_t>(sizeof(T)) - bytes) / kBlockBytes;
  return {static_cast<uint16_t>(slice.rows), bytes, is_load ? gm_gap : ub_gap,
          is_load ? ub_gap : gm_gap, 0};
}

}  // namespace tile_detail

/// An input tensor with its queue. It keeps the last slice, so that the same one is not loaded
/// again.
template <class T>
class TileInput {
 public:
  __aicore__ inline void Init(GM_ADDR address, AscendC::TPipe& pipe, uint8_t buffers,
                              uint32_t length, TileOps<T>& ops) {
    gm_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    pipe.InitBuffer(queue_, buffers, length * sizeof(T));
    ops_ = &ops;
  }

  /// Fills the tile `to` from the slice, repeating what the slice says.
  template <class W>
  __aicore__ inline void Load(const AscendC::LocalTensor<W>& to, const Slice& slice,
                              const RowTile& tile) {
    if (slice.repeats_column) return LoadColumn(to, slice, tile);
    Fetch(slice, tile.pitch);
    ops_->Convert().Widen(to, held_, (slice.rows - 1) * tile.pitch + slice.columns);
    if (slice.rows == tile.rows) return;
    RowTile others = tile;
    --others.rows;
    Expand(to[tile.pitch], Repeated<W>{to, 0, tile_detail::kLanes, 1}, others);
  }

  /// Call it after the last tile.
  __aicore__ inline void Finish() {
    if (slice_.rows != 0) queue_.FreeTensor(held_);
    slice_.rows = 0;
  }

 private:
  __aicore__ inline void Fetch(const Slice& slice, uint32_t pitch) {
    if (slice == slice_) return;
    Finish();
    slice_ = slice;
    held_ = queue_.AllocTensor<T>();
    AscendC::DataCopyPad(held_, gm_[slice.offset], tile_detail::CopyOf<T>(slice, pitch, true),
                         AscendC::DataCopyPadExtParams<T>());
    queue_.EnQue(held_);
    held_ = queue_.DeQue<T>();
  }

  template <class W>
  __aicore__ inline void LoadColumn(const AscendC::LocalTensor<W>& to, const Slice& slice,
                                    const RowTile& tile) {
    constexpr uint32_t kBlockLength = tile_detail::kBlockBytes / sizeof(T);
    Repeated<W> blocks = {ops_->template RowScratch<W>(), kBlockLength, 0, 0};
    if (slice.stride == 1 && !TILEWRIGHT_IS_310B) {
      Fetch(slice, 1);
      ops_->Convert().Widen(to, held_, slice.rows);
      blocks = {ops_->Blocks(to, slice.rows), tile_detail::kBlockLanes, 0, 0};
    } else {
      // DataCopyPad fills the rest of a row's block with the row's first element.
      Fetch(slice, kBlockLength);
      ops_->Convert().Widen(blocks.values, held_, slice.rows * kBlockLength);
    }
    if (slice.repeats_row) blocks.row_step = 0;
    Expand(to, blocks, tile);
  }

  AscendC::GlobalTensor<T> gm_;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> queue_;
  AscendC::LocalTensor<T> held_;
  Slice slice_ = {};
  TileOps<T>* ops_ = nullptr;
};

/// An output tensor with its queue.
template <class T>
class TileOutput {
 public:
  __aicore__ inline void Init(GM_ADDR address, AscendC::TPipe& pipe, uint8_t buffers,
                              uint32_t length, TileOps<T>& ops) {
    gm_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    pipe.InitBuffer(queue_, buffers, length * sizeof(T));
    ops_ = &ops;
  }

  /// Stores a tile, whose values it may overwrite.
  template <class W>
  __aicore__ inline void Store(const AscendC::LocalTensor<W>& from, const Slice& slice,
                               const RowTile& tile) {
    Store(from, slice, tile.pitch);
  }

  /// The same for a band's results.
  template <class W>
  __aicore__ inline void StoreResults(const AscendC::LocalTensor<W>& from, const Slice& slice) {
    Store(from, slice, slice.columns);
  }

 private:
  template <class W>
  __aicore__ inline void Store(const AscendC::LocalTensor<W>& from, const Slice& slice,
                               uint32_t pitch) {
    AscendC::LocalTensor<T> narrow = queue_.AllocTensor<T>();
    ops_->Convert().Narrow(narrow, from, (slice.rows - 1) * pitch + slice.columns);
    queue_.EnQue(narrow);
    narrow = queue_.DeQue<T>();
    AscendC::DataCopyPad(gm_[slice.offset], narrow, tile_detail::CopyOf<T>(slice, pitch, false));
    queue_.FreeTensor(narrow);
  }

  AscendC::GlobalTensor<T> gm_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> queue_;
  TileOps<T>* ops_ = nullptr;
};

}  // namespace tilewright

#endif  // TILEWRIGHT_TILE_COPY_H_
