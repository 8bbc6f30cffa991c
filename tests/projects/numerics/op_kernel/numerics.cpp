// Formulas whose faults show only in their values. The tests find each line by its comment.
#include "kernel_operator.h"

using namespace AscendC;

class Numerics {
 public:
  __aicore__ inline Numerics(int32_t length, bool is_fixed) : n(length), fixed(is_fixed) {
    pipe.InitBuffer(buffer, 3 * 64 * sizeof(float));
    x = buffer.Get<float>();
    y = x[64];
    t = x[128];
  }

  __aicore__ inline void Softplus() {
    if (fixed) Mins(t, x, 30.0f, n);
    Exp(y, fixed ? t : x, n);  // overflows
    Adds(y, y, 1.0f, n);
    Ln(y, y, n);
    if (fixed) Max(y, y, x, n);
  }

  __aicore__ inline void InverseRoot() {
    Rsqrt(y, x, n);  // is coarse
    if (!fixed) return;
    Mul(t, y, y, n);
    Mul(t, t, x, n);
    Muls(t, t, -0.5f, n);
    Adds(t, t, 1.5f, n);
    Mul(y, y, t, n);
  }

  __aicore__ inline void Magnitude() {
    if (fixed) return Abs(y, x, n);
    Maxs(y, x, 0.0f, n);
  }

  __aicore__ inline void Centred() {
    Sub(y, x, x, n);
    Adds(t, y, fixed ? 1e-5f : 0.0f, n);
    Div(y, y, t, n);  // divides zeros
  }

  __aicore__ inline void PlusLocalSum() {
    float first = 0, sum;
    if (fixed) sum = 0;
    for (int32_t i = 0; i < n; ++i) sum += x.GetValue(i);  // reads a local
    Adds(y, x, first + sum, n);
  }

  __aicore__ inline void Scaled() {
    if (fixed) scale = 2;
    Muls(y, x, scale, n);  // reads a member
  }

  int32_t n;
  bool fixed;
  float scale;
  TPipe pipe;
  TBuf<> buffer;
  LocalTensor<float> x, y, t;
};

extern "C" __global__ __aicore__ void numerics(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  const auto* plan = reinterpret_cast<__gm__ int64_t*>(tiling);
  Numerics op(plan[0], plan[2] != 0);
  GlobalTensor<float> from, to;
  from.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  to.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
  const DataCopyExtParams all{1, static_cast<uint32_t>(op.n * sizeof(float)), 0, 0, 0};
  DataCopyPad(op.x, from, all, {});
  PipeBarrier<PIPE_ALL>();
  if (plan[1] == 0) op.Softplus();
  if (plan[1] == 1) op.InverseRoot();
  if (plan[1] == 2) op.Magnitude();
  if (plan[1] == 3) op.Centred();
  if (plan[1] == 4) op.PlusLocalSum();
  if (plan[1] == 5) op.Scaled();
  if (plan[1] == 6) Exp(op.y, op.x, op.n);
  if (plan[1] == 7) Ln(op.y, op.x, op.n);
  PipeBarrier<PIPE_ALL>();
  DataCopyPad(to, op.y, all);
}
