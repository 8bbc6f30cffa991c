#include "shift.h"

#include "kernel_operator.h"

extern "C" __global__ __aicore__ void shift(GM_ADDR x, GM_ADDR y, Shift by, uint32_t count,
                                            GM_ADDR workspace) {
  AscendC::GlobalTensor<int32_t> from, to, between;
  from.SetGlobalBuffer((__gm__ int32_t*)x);
  to.SetGlobalBuffer((__gm__ int32_t*)y);
  between.SetGlobalBuffer((__gm__ int32_t*)AscendC::GetUserWorkspace(workspace));
  for (uint32_t i = 0; i < count; ++i) between.SetValue(i, from.GetValue(i) + by.amount);
  for (uint32_t i = 0; i < count; ++i) to.SetValue(i, between.GetValue(i));
}
