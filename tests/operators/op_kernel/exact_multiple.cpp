// A share that is an exact multiple of the tile has a remainder of 0, and loses a tile.
#include "doubler.h"

extern "C" __global__ __aicore__ void exact_multiple(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                     GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  const int64_t share = k.end - k.begin;
  const int64_t tiles = Parts(share, k.tile);
  const int64_t last_tile = split.fixed ? share - (tiles - 1) * k.tile : share % k.tile;
  for (int64_t i = 0; i < tiles; ++i) {
    const int64_t count = i == tiles - 1 ? last_tile : k.tile;
    const int64_t ragged = count % kBlock;  // Copied apart, so the copies do not count the tiles.
    k.Tile(k.begin + i * k.tile, count - ragged);
    if (ragged > 0) k.Tile(k.begin + i * k.tile + count - ragged, ragged);
  }
}
