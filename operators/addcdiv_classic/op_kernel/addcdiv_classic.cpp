// The kernel of AddcdivClassic. It moves whole blocks with DataCopy and never shortens a copy, so
// it touches a little more than its share: `tilewright check` lists where.
#include "kernel_operator.h"

using namespace AscendC;

/// One core's part of the classic fields, in elements.
struct Share {
  uint32_t offset;
  uint32_t tiles;
  uint32_t tile_length;
  uint32_t last_tile_length;
};

template <typename T>
class KernelAddcdivClassic {
 public:
  __aicore__ inline KernelAddcdivClassic() {}

  __aicore__ inline void Init(GM_ADDR input_data, GM_ADDR x1, GM_ADDR x2, GM_ADDR y, float value,
                              const Share& share, TPipe& pipe) {
    share_ = share;
    step_ = share.tile_length / kHalves;
    value_ = value;
    input_gm_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(input_data) + share.offset);
    x1_gm_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x1) + share.offset);
    x2_gm_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x2) + share.offset);
    y_gm_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y) + share.offset);
    pipe.InitBuffer(in_queue_, kHalves, 3 * step_ * sizeof(T));
    pipe.InitBuffer(out_queue_, kHalves, step_ * sizeof(T));
    if constexpr (sizeof(T) < sizeof(float)) pipe.InitBuffer(wide_, 2 * step_ * sizeof(float));
  }

  __aicore__ inline void Process() {
    for (uint32_t tile = 0; tile < share_.tiles; ++tile) {
      uint32_t start = tile * share_.tile_length;
      // A short last tile moves back to end where the share does, and repeats some work.
      if (tile + 1 == share_.tiles) start -= share_.tile_length - share_.last_tile_length;
      for (uint32_t part = 0; part < kHalves; ++part) {
        CopyIn(start + part * step_);
        Compute();
        CopyOut(start + part * step_);
      }
    }
  }

 private:
  static constexpr uint32_t kHalves = 2;  // Double buffering: each buffer holds half a tile.

  __aicore__ inline void CopyIn(uint32_t offset) {
    LocalTensor<T> in = in_queue_.AllocTensor<T>();
    DataCopy(in, input_gm_[offset], step_);
    DataCopy(in[step_], x1_gm_[offset], step_);
    DataCopy(in[2 * step_], x2_gm_[offset], step_);
    in_queue_.EnQue(in);
  }

  __aicore__ inline void Compute() {
    LocalTensor<T> in = in_queue_.DeQue<T>();
    LocalTensor<T> out = out_queue_.AllocTensor<T>();
    Addcdiv(out, in, in[step_], in[2 * step_]);
    out_queue_.EnQue(out);
    in_queue_.FreeTensor(in);
  }

  __aicore__ inline void Addcdiv(const LocalTensor<float>& y, const LocalTensor<float>& input,
                                 const LocalTensor<float>& x1, const LocalTensor<float>& x2) {
    Muls(y, x1, value_, step_);
    Div(y, y, x2, step_);
    Add(y, y, input, step_);
  }

  __aicore__ inline void Addcdiv(const LocalTensor<half>& y, const LocalTensor<half>& input,
                                 const LocalTensor<half>& x1, const LocalTensor<half>& x2) {
    const LocalTensor<float> sum = wide_.Get<float>();
    const LocalTensor<float> term = sum[step_];
    Cast(sum, x1, RoundMode::CAST_NONE, step_);
    Cast(term, x2, RoundMode::CAST_NONE, step_);
    Muls(sum, sum, value_, step_);
    Div(sum, sum, term, step_);
    Cast(term, input, RoundMode::CAST_NONE, step_);
    Add(sum, sum, term, step_);
    Cast(y, sum, RoundMode::CAST_NONE, step_);
  }

  __aicore__ inline void CopyOut(uint32_t offset) {
    LocalTensor<T> out = out_queue_.DeQue<T>();
    DataCopy(y_gm_[offset], out, step_);
    out_queue_.FreeTensor(out);
  }

  GlobalTensor<T> input_gm_, x1_gm_, x2_gm_, y_gm_;
  TQue<TPosition::VECIN, 1> in_queue_;  // Each buffer holds input_data, x1 and x2 in turn.
  TQue<TPosition::VECOUT, 1> out_queue_;
  TBuf<TPosition::VECCALC> wide_;
  Share share_;
  uint32_t step_;  // Half a tile.
  float value_;
};

extern "C" __global__ __aicore__ void addcdiv_classic(GM_ADDR input_data, GM_ADDR x1, GM_ADDR x2,
                                                      GM_ADDR y, GM_ADDR workspace,
                                                      GM_ADDR tiling) {
  GET_TILING_DATA(t, tiling);
  const auto core = static_cast<uint32_t>(GetBlockIdx());
  Share share = {};
  if (TILING_KEY_IS(1)) {
    share = {core * t.blockLength, t.tileNum, t.tileLength, t.lasttileLength};
  } else if (TILING_KEY_IS(2)) {
    if (core < t.formerNum) {
      share = {core * t.formerLength, t.formertileNum, t.formertileLength, t.formerlasttileLength};
    } else {
      share = {t.formerNum * t.formerLength + (core - t.formerNum) * t.tailLength, t.tailtileNum,
               t.tailtileLength, t.taillasttileLength};
    }
  }
  TPipe pipe;
  KernelAddcdivClassic<DTYPE_Y> kernel;
  kernel.Init(input_data, x1, x2, y, t.value, share, pipe);
  kernel.Process();
}
