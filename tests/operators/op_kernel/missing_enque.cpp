// Takes a result from a queue that it was never put in.
#include "doubler.h"

extern "C" __global__ __aicore__ void missing_enque(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                    GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  for (int64_t at = k.begin; at < k.end; at += k.tile) {
    k.Load(at, k.Count(at));
    LocalTensor<float> source = k.in.DeQue<float>();
    LocalTensor<float> result = k.out.AllocTensor<float>();
    Add(result, source, source, k.Count(at));
    if (split.fixed) k.out.EnQue(result);
    k.in.FreeTensor(source);
    k.Store(at, k.Count(at));
  }
}
