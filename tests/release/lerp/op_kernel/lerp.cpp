// The kernel of Lerp: y = a + weight * (b - a)
#include "kernel_operator.h"

#include "lerp_tiling.h"

using namespace AscendC;

template <typename T>
class LerpKernel {
 public:
  __aicore__ inline explicit LerpKernel(const LerpTilingData& tiling) : tiling_(tiling) {}

  __aicore__ inline void Init(GM_ADDR a_gm, GM_ADDR b_gm, GM_ADDR y_gm, TPipe& pipe) {
    const uint64_t length = tiling_.plan.length;
    a_gm_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(a_gm), length);
    b_gm_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(b_gm), length);
    y_gm_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y_gm), length);

    // These are the buffers that the tiling function declares to the planner.
    const auto tile_length = static_cast<uint32_t>(tiling_.plan.tile_length);
    pipe.InitBuffer(a_queue_, kLerpBuffers, tile_length * sizeof(T));
    pipe.InitBuffer(b_queue_, kLerpBuffers, tile_length * sizeof(T));
    pipe.InitBuffer(y_queue_, kLerpBuffers, tile_length * sizeof(T));
    if constexpr (kIsNarrow) {
      pipe.InitBuffer(a_wide_, tile_length * sizeof(float));
      pipe.InitBuffer(b_wide_, tile_length * sizeof(float));
      pipe.InitBuffer(y_wide_, tile_length * sizeof(float));
    }
  }

  __aicore__ inline void Process() {
    for (const tilewright::Tile tile : tilewright::tiles_of(tiling_.plan, GetBlockIdx())) {
      const auto count = static_cast<uint32_t>(tile.length);
      CopyIn(a_queue_, a_gm_[tile.offset], count);
      CopyIn(b_queue_, b_gm_[tile.offset], count);
      Compute(count);
      CopyOut(y_gm_[tile.offset], count);
    }
  }

 private:
  using InputQueue = TQue<TPosition::VECIN, 1>;

  /// float16 and bfloat16 are computed in float32, and rounded once.
  static constexpr bool kIsNarrow = sizeof(T) < sizeof(float);

  /// An input's tile serves as a temporary after its last use.
  __aicore__ inline void Formula(const LocalTensor<float>& y, const LocalTensor<float>& a,
                                 const LocalTensor<float>& b, uint32_t count) {
    Sub(b, b, a, count);                // b - a
    Muls(b, b, tiling_.weight, count);  // weight * (b - a)
    Add(y, a, b, count);                // a + weight * (b - a)
  }

  __aicore__ inline void Compute(uint32_t count) {
    LocalTensor<T> a_tile = a_queue_.DeQue<T>();
    LocalTensor<T> b_tile = b_queue_.DeQue<T>();
    LocalTensor<T> y_tile = y_queue_.AllocTensor<T>();
    if constexpr (kIsNarrow) {
      LocalTensor<float> a_wide = a_wide_.Get<float>();
      LocalTensor<float> b_wide = b_wide_.Get<float>();
      LocalTensor<float> y_wide = y_wide_.Get<float>();
      Cast(a_wide, a_tile, RoundMode::CAST_NONE, count);
      Cast(b_wide, b_tile, RoundMode::CAST_NONE, count);
      Formula(y_wide, a_wide, b_wide, count);
      Cast(y_tile, y_wide, RoundMode::CAST_RINT, count);
    } else {
      Formula(y_tile, a_tile, b_tile, count);
    }
    y_queue_.EnQue(y_tile);
    a_queue_.FreeTensor(a_tile);
    b_queue_.FreeTensor(b_tile);
  }

  // DataCopy moves whole blocks only. DataCopyPad counts bytes, so the last tile needs no care.
  __aicore__ inline DataCopyExtParams Exactly(uint32_t count) const {
    return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
  }

  __aicore__ inline void CopyIn(InputQueue& queue, const GlobalTensor<T>& from, uint32_t count) {
    LocalTensor<T> tile = queue.AllocTensor<T>();
    DataCopyPad(tile, from, Exactly(count), DataCopyPadExtParams<T>());
    queue.EnQue(tile);
  }

  __aicore__ inline void CopyOut(const GlobalTensor<T>& to, uint32_t count) {
    LocalTensor<T> tile = y_queue_.DeQue<T>();
    DataCopyPad(to, tile, Exactly(count));
    y_queue_.FreeTensor(tile);
  }

  const LerpTilingData& tiling_;
  GlobalTensor<T> a_gm_, b_gm_, y_gm_;
  InputQueue a_queue_, b_queue_;
  TQue<TPosition::VECOUT, 1> y_queue_;
  TBuf<TPosition::VECCALC> a_wide_, b_wide_, y_wide_;
};

extern "C" __global__ __aicore__ void lerp(GM_ADDR a_gm, GM_ADDR b_gm, GM_ADDR y_gm,
                                           GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(LerpTilingData);
  GET_TILING_DATA(tiling_data, tiling);
  TPipe pipe;
  LerpKernel<DTYPE_Y> kernel(tiling_data);
  kernel.Init(a_gm, b_gm, y_gm, pipe);
  kernel.Process();
}
