// The last tile is loaded at its own length, but stored at a full tile's.
#include "doubler.h"

extern "C" __global__ __aicore__ void full_last_tile(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                     GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  for (int64_t at = k.begin; at < k.end; at += k.tile) {
    k.Load(at, k.Count(at));
    k.Compute(k.Count(at));
    LocalTensor<float> result = k.out.DeQue<float>();
    DataCopyPad(k.y[at], result, Exactly(split.fixed ? k.Count(at) : k.tile));
    k.out.FreeTensor(result);
  }
}
