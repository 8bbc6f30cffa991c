// Wrong on purpose: docs/debugging.md finds the mistake.
#include "kernel_operator.h"
#include "softmax_tiling.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void softmax(GM_ADDR x_gm, GM_ADDR y_gm, GM_ADDR workspace,
                                              GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(SoftmaxTiling);
  GET_TILING_DATA(data, tiling);
  const uint32_t length = data.length;
  const uint32_t padded = (length + 7) / 8 * 8;
  GlobalTensor<float> x, y;
  x.SetGlobalBuffer((__gm__ float*)x_gm);
  y.SetGlobalBuffer((__gm__ float*)y_gm);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> in;
  TQue<TPosition::VECOUT, 1> out;
  TBuf<> total, work;
  pipe.InitBuffer(in, 1, padded * sizeof(float));
  pipe.InitBuffer(out, 1, padded * sizeof(float));
  pipe.InitBuffer(total, 32);
  pipe.InitBuffer(work, 1024);
  const DataCopyExtParams one_row{1, uint32_t(length * sizeof(float)), 0, 0, 0};

  for (uint32_t row = GetBlockIdx(); row < data.rows; row += GetBlockNum()) {
    LocalTensor<float> values = in.AllocTensor<float>();
    DataCopyPad(values, x[row * length], one_row, {true, 0, uint8_t(padded - length), 0});
    in.EnQue(values);
    values = in.DeQue<float>();
    LocalTensor<float> result = out.AllocTensor<float>();
    LocalTensor<float> sum = total.Get<float>();
    Exp(result, values, padded);
    PipeBarrier<PIPE_V>();
    ReduceSum(sum, result, work.Get<float>(), padded);
    PipeBarrier<PIPE_ALL>();
    const float scale = 1.0f / sum.GetValue(0);
    Muls(result, result, scale, padded);
    in.FreeTensor(values);
    out.EnQue(result);
    result = out.DeQue<float>();
    DataCopyPad(y[row * length], result, one_row);
    out.FreeTensor(result);
  }
}
