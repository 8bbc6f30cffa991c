// A full tile takes 256 repeats, and a repeat count has 8 bits.
#include "doubler.h"

extern "C" __global__ __aicore__ void many_repeats(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                   GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  const int64_t most = (split.fixed ? 128 : 256) * 64;
  for (int64_t at = k.begin; at < k.end; at += k.tile) {
    k.Load(at, k.Count(at));
    LocalTensor<float> source = k.in.DeQue<float>();
    LocalTensor<float> result = k.out.AllocTensor<float>();
    for (int64_t done = 0; done < k.Count(at); done += most) {
      const auto repeats = static_cast<uint8_t>(Parts(Least(most, k.Count(at) - done), 64));
      Add(result[done], source[done], source[done], 64, repeats, {1, 1, 1, 8, 8, 8});
    }
    k.out.EnQue(result);
    k.in.FreeTensor(source);
    k.Store(at, k.Count(at));
  }
}
