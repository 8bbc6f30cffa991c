// Computes as if rows were packed in UB, where DataCopyPad starts each on a block.
#include "doubler.h"

extern "C" __global__ __aicore__ void packed_rows(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                  GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  for (int64_t row = k.begin; row < k.end; row += k.tile) {
    const int64_t rows = k.Count(row);
    k.Load(row * split.width, split.width, rows);
    k.Compute(rows * (split.fixed ? WholeBlocks(split.width) : split.width));
    k.Store(row * split.width, split.width, rows);
  }
}
