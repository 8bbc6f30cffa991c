// Fills the output with the sum of its template arguments and its tiling data.
#include "fill_tiling_data.h"
#include "fill_tiling_key.h"
#include "kernel_operator.h"
#include "kernel_tiling/kernel_tiling.h"

// A second time, though it has no guard.
#include "../op_kernel/fill_tiling_key.h"

#ifdef __CCE_KT_TEST__
extern "C" __global__ __aicore__ void fill(GM_ADDR x, GM_ADDR y, GM_ADDR space, GM_ADDR tiling) {}
#endif

template <typename T, uint32_t MODE, bool ODD>
__global__ __aicore__ void fill(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(FillTilingData);
  GET_TILING_DATA(data, tiling);
  AscendC::GlobalTensor<T> out;
  out.SetGlobalBuffer((__gm__ T*)y);
  const int32_t sum = MODE + (ODD ? 1000 : 0) + data.terms.values[0] + data.terms.values[1];
  for (int64_t i = 0; i < data.length; ++i) out.SetValue(i, static_cast<T>(sum));
}
