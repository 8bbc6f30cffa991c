// Holds an offset in 32 bits.
#include "doubler.h"

extern "C" __global__ __aicore__ void narrow_offset(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                    GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  for (int64_t at = k.begin; at < k.end; at += k.tile) {
    k.Tile(split.fixed ? at : static_cast<uint32_t>(at), k.Count(at));
  }
}
