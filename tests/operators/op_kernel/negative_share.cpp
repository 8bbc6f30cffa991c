// Trusts its tiling function, which can leave the last core less than nothing.
#include "doubler.h"

extern "C" __global__ __aicore__ void negative_share(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                     GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  const bool last = GetBlockIdx() == split.cores - 1;
  const auto share = static_cast<uint32_t>(last ? split.length - k.begin : split.share);
  k.end = k.begin + share;
  k.Run();
}
