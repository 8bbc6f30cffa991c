// Takes the absolute value of int32, which Abs does not support on this chip.
#include "doubler.h"

extern "C" __global__ __aicore__ void integer_abs(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                  GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  TBuf<TPosition::VECCALC> buffer;
  k.pipe.InitBuffer(buffer, kBlock * sizeof(int32_t));
  LocalTensor<int32_t> numbers = buffer.Get<int32_t>();
  Duplicate(numbers, -1, kBlock);
  if (split.fixed) {
    Muls(numbers, numbers, -1, kBlock);
  } else {
    Abs(numbers, numbers, kBlock);
  }
  k.Run();
}
