// Sets a flag after its last store, and never waits for it.
#include "doubler.h"

extern "C" __global__ __aicore__ void unawaited_flag(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                     GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  k.Run();
  SetFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);
  if (split.fixed) WaitFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);
}
