// Stores from an input buffer, and frees it while that store is in flight.
#include "doubler.h"

extern "C" __global__ __aicore__ void early_free(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                 GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  for (int64_t at = k.begin; at < k.end; at += k.tile) {
    k.Load(at, k.Count(at));
    LocalTensor<float> tile = k.in.DeQue<float>();
    Add(tile, tile, tile, k.Count(at));
    SetFlag<HardEvent::V_MTE3>(EVENT_ID0);
    WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
    DataCopyPad(k.y[at], tile, Exactly(k.Count(at)));
    if (split.fixed) {
      SetFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);
      WaitFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);
    }
    k.in.FreeTensor(tile);
  }
}
