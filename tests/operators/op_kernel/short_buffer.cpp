// Sizes a temporary in elements, where InitBuffer counts bytes.
#include "doubler.h"

extern "C" __global__ __aicore__ void short_buffer(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                   GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  TBuf<TPosition::VECCALC> twos;
  k.pipe.InitBuffer(twos, split.fixed ? k.tile * sizeof(float) : k.tile);
  Duplicate(twos.Get<float>(), 2.0F, k.Count(k.begin));
  k.Run();
}
