// Keeps two rows aside, which the tiling function takes off the size of UB.
#include "doubler.h"

extern "C" __global__ __aicore__ void wrapped_room(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                   GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  TBuf<TPosition::VECCALC> weights;
  k.pipe.InitBuffer(weights, 2 * WholeBlocks(split.width) * sizeof(float));
  for (int64_t row = k.begin; row < k.end; row += k.tile) {
    k.Load(row * split.width, split.width, k.Count(row));
    k.Compute(k.Count(row) * WholeBlocks(split.width));
    k.Store(row * split.width, split.width, k.Count(row));
  }
}
