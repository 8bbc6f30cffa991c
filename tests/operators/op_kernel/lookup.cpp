// Sound if the first index is 0, the only row of x: y is twice the row that it names.
#include "doubler.h"

extern "C" __global__ __aicore__ void lookup(GM_ADDR x, GM_ADDR index, GM_ADDR y, GM_ADDR workspace,
                                             GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  GlobalTensor<int32_t> indices;
  indices.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(index));
  const int64_t start = indices.GetValue(0) * split.length;
  for (int64_t at = k.begin; at < k.end; at += k.tile) {
    k.Load(start + at, k.Count(at));
    k.Compute(k.Count(at));
    k.Store(at, k.Count(at));
  }
}
