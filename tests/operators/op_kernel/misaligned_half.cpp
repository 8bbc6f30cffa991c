// Cuts a tile in two at an element that does not start a block.
#include "doubler.h"

extern "C" __global__ __aicore__ void misaligned_half(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                      GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  for (int64_t at = k.begin; at < k.end; at += k.tile) {
    k.Load(at, k.Count(at));
    LocalTensor<float> source = k.in.DeQue<float>();
    LocalTensor<float> result = k.out.AllocTensor<float>();
    const int64_t cut = split.fixed ? k.Count(at) / 2 / kBlock * kBlock : k.Count(at) / 2;
    Add(result, source, source, cut);
    Add(result[cut], source[cut], source[cut], k.Count(at) - cut);
    k.out.EnQue(result);
    k.in.FreeTensor(source);
    k.Store(at, k.Count(at));
  }
}
