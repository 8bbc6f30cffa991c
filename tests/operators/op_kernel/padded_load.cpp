// Loads whole blocks, and so reads a little past the end of x.
#include "doubler.h"

extern "C" __global__ __aicore__ void padded_load(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                  GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  for (int64_t at = k.begin; at < k.end; at += k.tile) {
    LocalTensor<float> source = k.in.AllocTensor<float>();
    const int64_t count = split.fixed ? k.Count(at) : WholeBlocks(k.Count(at));
    DataCopyPad(source, k.x[at], Exactly(count), DataCopyPadExtParams<float>());
    k.in.EnQue(source);
    k.Compute(k.Count(at));
    k.Store(at, k.Count(at));
  }
}
