// Sound, but its tiling function counts the elements in 32 bits.
#include "doubler.h"

extern "C" __global__ __aicore__ void narrow_count(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                   GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  k.Run();
}
