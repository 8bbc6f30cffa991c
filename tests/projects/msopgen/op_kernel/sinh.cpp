// Writes out its tiling data and its macros. It has the habits that trip a plain compiler.
#include <cmath>

#include "adv_api/math/sinh.h"
#include "kernel_operator.h"
using namespace AscendC;

#define FIELDS_KEY 1
constexpr uint32_t kShortKey = FIELDS_KEY + 1;

template <class T>
__aicore__ inline T min(T a, T b) {
  return a < b ? a : b;
}

// clang-format off
extern "C" __global__ __aicore__ void sinh(GM_ADDR x, GM_ADDR bias, GM_ADDR count, GM_ADDR parts,
                                           GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  ASSERT(GetBlockNum() != 0)
  GET_TILING_DATA(data, tiling);
  int64_t values[12] = {};
#if TILING_KEY_IS(FIELDS_KEY)
  const SinhTilingData& fields = data;
  values[0] = fields.flag;
  values[1] = fields.total;
  for (int i = 0; i < 3; ++i) values[2 + i] = fields.dims[i];
  values[5] = fields.inner.small;
  values[6] = min(fields.scale * 2, 100.0f);
  values[7] = fields.softmax.srcK;
#elif TILING_KEY_IS(kShortKey) || TILING_KEY_VAR == 2
  values[0] = 12 / data.divisor;
  values[1] = data.divisor + 2147483647 < data.divisor;
#endif
  values[8] = sizeof(DTYPE_X);
#if ORIG_DTYPE_X == DT_FLOAT16
  values[9] = 16;
#endif
  values[10] = __CCE_AICORE__;
  values[11] = sizeof data;
  GlobalTensor<DTYPE_Y> out;
  out.SetGlobalBuffer((__gm__ DTYPE_Y*)y);
  for (int i = 0; i < 12; ++i) out.SetValue(i, values[i]);
}

#ifndef ASCENDC_CPU_DEBUG
void sinh_do(uint32_t cores, void* stream, uint8_t* x) {
  sinh<<<cores, nullptr, stream>>>(x, x, x, x,
                                   x, x, x);
}
#endif
