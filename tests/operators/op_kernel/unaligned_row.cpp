// Stores each row with DataCopy, which drops what is not a whole block.
#include "doubler.h"

extern "C" __global__ __aicore__ void unaligned_row(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                    GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  for (int64_t row = k.begin; row < k.end; ++row) {
    k.Load(row * split.width, split.width);
    k.Compute(split.width);
    LocalTensor<float> result = k.out.DeQue<float>();
    if (split.fixed) {
      DataCopyPad(k.y[row * split.width], result, Exactly(split.width));
    } else {
      DataCopy(k.y[row * split.width], result, split.width);
    }
    k.out.FreeTensor(result);
  }
}
