// Sound, but its tiling function launches one block for each tile.
#include "doubler.h"

extern "C" __global__ __aicore__ void too_many_blocks(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                      GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  k.Run();
}
