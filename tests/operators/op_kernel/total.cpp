// Sound: the sum of x, on one core. It has one output element, and reads its own data.
#include "doubler.h"

extern "C" __global__ __aicore__ void total(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                            GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  float total = 0;
  for (int64_t at = k.begin; at < k.end; at += k.tile) {
    k.Load(at, k.Count(at));
    LocalTensor<float> source = k.in.DeQue<float>();
    LocalTensor<float> sum = k.out.AllocTensor<float>();
    ReduceSum(sum, source, sum[kBlock], k.Count(at));
    total += sum.GetValue(0);
    k.in.FreeTensor(source);
    k.out.FreeTensor(sum);
  }
  LocalTensor<float> result = k.out.AllocTensor<float>();
  Duplicate(result, total, 1);
  k.out.EnQue(result);
  k.Store(0, 1);
}
