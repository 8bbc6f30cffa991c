// The last core has a smaller share, but runs as many tiles as the others.
#include "doubler.h"

extern "C" __global__ __aicore__ void tail_core_tiles(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                      GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  const int64_t tiles = Parts(split.fixed ? k.end - k.begin : split.share, k.tile);
  const int64_t last_tile = (k.end - k.begin - 1) % k.tile + 1;
  for (int64_t i = 0; i < tiles; ++i) {
    k.Tile(k.begin + i * k.tile, i == tiles - 1 ? last_tile : k.tile);
  }
}
