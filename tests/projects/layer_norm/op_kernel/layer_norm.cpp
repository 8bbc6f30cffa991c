// Normalises each row, element by element on one core.
#include "kernel_operator.h"
#include "rows.h"

using namespace AscendC;

static __aicore__ inline GlobalTensor<float> At(GM_ADDR address) {
  GlobalTensor<float> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(address));
  return tensor;
}

extern "C" __global__ __aicore__ void layer_norm(GM_ADDR x, GM_ADDR gamma, GM_ADDR y, GM_ADDR mean,
                                                 GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Rows);
  GET_TILING_DATA_WITH_STRUCT(Rows, rows, tiling);
  for (int64_t row = 0; row < rows.count; ++row) {
    GlobalTensor<float> in = At(x)[row * rows.width];
    float average = 0;
    float variance = 0;
    for (int64_t i = 0; i < rows.width; ++i) average += in.GetValue(i) / rows.width;
    for (int64_t i = 0; i < rows.width; ++i) {
      const float deviation = in.GetValue(i) - average;
      variance += deviation * deviation / rows.width;
    }
    At(mean).SetValue(row, average);
    for (int64_t i = 0; i < rows.width; ++i) {
      const float result =
          (in.GetValue(i) - average) / sqrt(variance + rows.epsilon) * At(gamma).GetValue(i);
      At(y).SetValue(row * rows.width + i, result);
      if (rows.in_place) in.SetValue(i, result);
    }
  }
}
