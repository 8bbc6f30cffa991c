// Cores write with SetValue, and their shares are whole blocks but not whole cache lines.
#include "doubler.h"

extern "C" __global__ __aicore__ void shared_line(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                  GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  for (int64_t at = k.begin; at < k.end; ++at) k.y.SetValue(at, 2 * k.x.GetValue(at));
  DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(k.y);
}
