// Every core loads from the start of x: the addresses are valid, and wrong.
#include "doubler.h"

extern "C" __global__ __aicore__ void lost_offset(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                  GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  for (int64_t at = k.begin; at < k.end; at += k.tile) {
    k.Load(split.fixed ? at : at - k.begin, k.Count(at));
    k.Compute(k.Count(at));
    k.Store(at, k.Count(at));
  }
}
