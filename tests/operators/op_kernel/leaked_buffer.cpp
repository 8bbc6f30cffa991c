// Skips an empty tile after it has taken a buffer, which then never comes back.
#include "doubler.h"

extern "C" __global__ __aicore__ void leaked_buffer(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                    GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  for (int64_t at = k.begin; at < k.begin + split.share + k.tile; at += k.tile) {
    LocalTensor<float> source = k.in.AllocTensor<float>();
    if (at >= k.end) {
      if (split.fixed) k.in.FreeTensor(source);
      continue;
    }
    DataCopyPad(source, k.x[at], Exactly(k.Count(at)), DataCopyPadExtParams<float>());
    k.in.EnQue(source);
    k.Compute(k.Count(at));
    k.Store(at, k.Count(at));
  }
}
