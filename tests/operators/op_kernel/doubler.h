// The sound parts of a kernel for y = 2x. Each example replaces one of them.
#pragma once

#include "kernel_operator.h"
#include "split.h"

using namespace AscendC;

__aicore__ inline int64_t Least(int64_t a, int64_t b) { return a < b ? a : b; }
__aicore__ inline int64_t Parts(int64_t count, int64_t part) { return (count + part - 1) / part; }
__aicore__ inline int64_t WholeBlocks(int64_t count) { return Parts(count, kBlock) * kBlock; }

__aicore__ inline DataCopyExtParams Exactly(int64_t count, int64_t rows = 1) {
  return {static_cast<uint16_t>(rows), static_cast<uint32_t>(count * sizeof(float)), 0, 0, 0};
}

struct Doubler {
  __aicore__ inline Doubler(GM_ADDR x_address, GM_ADDR y_address, const Split& split)
      : begin(GetBlockIdx() * split.share),
        end(Least(begin + split.share, split.length)),
        tile(split.tile) {
    x.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x_address));
    y.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y_address));
    const int64_t elements = split.width == 0 ? tile : tile * WholeBlocks(split.width);
    pipe.InitBuffer(in, 1, elements * sizeof(float));
    pipe.InitBuffer(out, 1, elements * sizeof(float));
  }

  /// The items of the tile that starts at `at`.
  __aicore__ inline int64_t Count(int64_t at) const { return Least(tile, end - at); }

  __aicore__ inline void Load(int64_t at, int64_t count, int64_t rows = 1) {
    LocalTensor<float> source = in.AllocTensor<float>();
    DataCopyPad(source, x[at], Exactly(count, rows), DataCopyPadExtParams<float>());
    in.EnQue(source);
  }

  __aicore__ inline void Compute(int64_t count) {
    LocalTensor<float> source = in.DeQue<float>();
    LocalTensor<float> result = out.AllocTensor<float>();
    Add(result, source, source, count);
    out.EnQue(result);
    in.FreeTensor(source);
  }

  __aicore__ inline void Store(int64_t at, int64_t count, int64_t rows = 1) {
    LocalTensor<float> result = out.DeQue<float>();
    DataCopyPad(y[at], result, Exactly(count, rows));
    out.FreeTensor(result);
  }

  __aicore__ inline void Tile(int64_t at, int64_t count) {
    Load(at, count);
    Compute(count);
    Store(at, count);
  }

  __aicore__ inline void Run() {
    for (int64_t at = begin; at < end; at += tile) Tile(at, Count(at));
  }

  int64_t begin, end, tile;  // This core's items are [begin, end).
  GlobalTensor<float> x, y;
  TPipe pipe;
  TQue<TPosition::VECIN, 1> in;
  TQue<TPosition::VECOUT, 1> out;
};
