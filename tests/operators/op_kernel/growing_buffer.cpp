// Keeps 512 bytes for each tile, which outgrows what is left of UB near 10^8 elements.
#include "doubler.h"

extern "C" __global__ __aicore__ void growing_buffer(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                     GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  TBuf<TPosition::VECCALC> partials;
  const int64_t tiles = Parts(split.share, k.tile);
  k.pipe.InitBuffer(partials, (split.fixed ? Least(tiles, 64) : tiles) * 512);
  k.Run();
}
