// Steps by a quarter of the length, which is 0 for the smallest tensors.
#include "doubler.h"

extern "C" __global__ __aicore__ void endless_loop(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                   GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  const int64_t quarter = split.fixed ? Parts(split.length, 4) : split.length / 4;
  const int64_t step = Least(WholeBlocks(quarter), k.tile);
  for (int64_t at = k.begin; at < k.end; at += step) k.Tile(at, Least(step, k.end - at));
}
