// Gives a length in bytes to DataCopyParams, which keeps 16 bits of it.
#include "doubler.h"

extern "C" __global__ __aicore__ void long_copy(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  for (int64_t at = k.begin; at < k.end; at += k.tile) {
    k.Load(at, k.Count(at));
    k.Compute(k.Count(at));
    LocalTensor<float> result = k.out.DeQue<float>();
    if (split.fixed) {
      DataCopyPad(k.y[at], result, Exactly(k.Count(at)));
    } else {
      const auto bytes = static_cast<uint16_t>(k.Count(at) * sizeof(float));
      DataCopyPad(k.y[at], result, DataCopyParams{1, bytes, 0, 0});
    }
    k.out.FreeTensor(result);
  }
}
