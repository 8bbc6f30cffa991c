// The kernel of Addcdiv: y = input_data + value * x1 / x2, with double buffering and exact tails.
#include "kernel_operator.h"

#include "addcdiv_tiling.h"

using namespace AscendC;

template <typename T>
class KernelAddcdiv {
 public:
  __aicore__ inline KernelAddcdiv() {}

  __aicore__ inline void Init(GM_ADDR input_data, GM_ADDR x1, GM_ADDR x2, GM_ADDR y,
                              const AddcdivTilingData& tiling, TPipe& pipe) {
    const uint64_t length = tiling.plan.length;
    input_gm_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(input_data), length);
    x1_gm_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x1), length);
    x2_gm_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x2), length);
    y_gm_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y), length);
    value_ = tiling.value;

    // These are the buffers that the tiling function declares to the planner.
    const auto tile_length = static_cast<uint32_t>(tiling.plan.tile_length);
    pipe.InitBuffer(input_queue_, kAddcdivBuffers, tile_length * sizeof(T));
    pipe.InitBuffer(x1_queue_, kAddcdivBuffers, tile_length * sizeof(T));
    pipe.InitBuffer(x2_queue_, kAddcdivBuffers, tile_length * sizeof(T));
    pipe.InitBuffer(y_queue_, kAddcdivBuffers, tile_length * sizeof(T));
    if constexpr (kIsNarrow) {
      pipe.InitBuffer(result_buffer_, tile_length * sizeof(float));
      pipe.InitBuffer(operand_buffer_, tile_length * sizeof(float));
    }
  }

  __aicore__ inline void Process(const tilewright::Plan& plan) {
    for (const tilewright::Tile tile : tilewright::tiles_of(plan, GetBlockIdx())) {
      const auto count = static_cast<uint32_t>(tile.length);
      CopyIn(x1_queue_, x1_gm_[tile.offset], count);
      CopyIn(x2_queue_, x2_gm_[tile.offset], count);
      CopyIn(input_queue_, input_gm_[tile.offset], count);
      Compute(count);
      CopyOut(y_gm_[tile.offset], count);
    }
  }

 private:
  using InputQueue = TQue<TPosition::VECIN, 1>;

  /// float16 and bfloat16 are computed in float32, and rounded once.
  static constexpr bool kIsNarrow = sizeof(T) < sizeof(float);

  // DataCopy moves whole blocks only. DataCopyPad counts bytes, so the last tile needs no care.
  __aicore__ inline DataCopyExtParams Exactly(uint32_t count) const {
    return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
  }

  __aicore__ inline void CopyIn(InputQueue& queue, const GlobalTensor<T>& from, uint32_t count) {
    LocalTensor<T> tile = queue.AllocTensor<T>();
    DataCopyPad(tile, from, Exactly(count), DataCopyPadExtParams<T>());
    queue.EnQue(tile);
  }

  __aicore__ inline void Compute(uint32_t count) {
    LocalTensor<T> x1 = x1_queue_.DeQue<T>();
    LocalTensor<T> x2 = x2_queue_.DeQue<T>();
    LocalTensor<T> input = input_queue_.DeQue<T>();
    LocalTensor<T> y = y_queue_.AllocTensor<T>();
    if constexpr (kIsNarrow) {
      LocalTensor<float> result = result_buffer_.Get<float>();
      LocalTensor<float> operand = operand_buffer_.Get<float>();
      Cast(result, x1, RoundMode::CAST_NONE, count);
      Muls(result, result, value_, count);
      Cast(operand, x2, RoundMode::CAST_NONE, count);
      Div(result, result, operand, count);
      Cast(operand, input, RoundMode::CAST_NONE, count);
      Add(result, result, operand, count);
      Cast(y, result, RoundMode::CAST_RINT, count);
    } else {
      Muls(y, x1, value_, count);
      Div(y, y, x2, count);
      Add(y, y, input, count);
    }
    y_queue_.EnQue(y);
    x1_queue_.FreeTensor(x1);
    x2_queue_.FreeTensor(x2);
    input_queue_.FreeTensor(input);
  }

  __aicore__ inline void CopyOut(const GlobalTensor<T>& to, uint32_t count) {
    LocalTensor<T> y = y_queue_.DeQue<T>();
    DataCopyPad(to, y, Exactly(count));
    y_queue_.FreeTensor(y);
  }

  GlobalTensor<T> input_gm_, x1_gm_, x2_gm_, y_gm_;
  InputQueue input_queue_, x1_queue_, x2_queue_;
  TQue<TPosition::VECOUT, 1> y_queue_;
  TBuf<TPosition::VECCALC> result_buffer_, operand_buffer_;
  float value_;
};

extern "C" __global__ __aicore__ void addcdiv(GM_ADDR input_data, GM_ADDR x1, GM_ADDR x2, GM_ADDR y,
                                              GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(AddcdivTilingData);
  GET_TILING_DATA(tiling_data, tiling);
  TPipe pipe;
  KernelAddcdiv<DTYPE_Y> kernel;
  kernel.Init(input_data, x1, x2, y, tiling_data, pipe);
  kernel.Process(tiling_data.plan);
}
