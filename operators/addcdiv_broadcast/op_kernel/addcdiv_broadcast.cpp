// The kernel of AddcdivBroadcast: y = input_data + value * x1 / x2
#include "kernel_operator.h"

#include <tilewright/tile_copy.h>
#include "addcdiv_broadcast_tiling.h"

using namespace AscendC;

template <typename T>
class AddcdivBroadcastKernel {
 public:
  __aicore__ inline explicit AddcdivBroadcastKernel(const AddcdivBroadcastTilingData& tiling)
      : tiling_(tiling) {}

  __aicore__ inline void Init(GM_ADDR input_data_gm, GM_ADDR x1_gm, GM_ADDR x2_gm, GM_ADDR y_gm,
                              TPipe& pipe) {
    // These are the buffers that the tiling function declares to the planner.
    const tilewright::RowPlan& plan = tiling_.plan;
    ops_.Init(pipe, plan);
    input_data_input_.Init(input_data_gm, pipe, kAddcdivBroadcastBuffers, plan.tile_length, ops_);
    x1_input_.Init(x1_gm, pipe, kAddcdivBroadcastBuffers, plan.tile_length, ops_);
    x2_input_.Init(x2_gm, pipe, kAddcdivBroadcastBuffers, plan.tile_length, ops_);
    y_output_.Init(y_gm, pipe, kAddcdivBroadcastBuffers, plan.tile_length, ops_);
    pipe.InitBuffer(input_data_wide_, plan.tile_length * sizeof(float));
    pipe.InitBuffer(x1_wide_, plan.tile_length * sizeof(float));
    pipe.InitBuffer(x2_wide_, plan.tile_length * sizeof(float));
  }

  /// float16 and bfloat16 are computed in float32, and rounded once.
  __aicore__ inline void Process() {
    for (const tilewright::RowTile tile : tilewright::tiles_of(tiling_.plan, GetBlockIdx())) {
      Compute(tile);
    }
    input_data_input_.Finish();
    x1_input_.Finish();
    x2_input_.Finish();
  }

 private:
  __aicore__ inline void Compute(const tilewright::RowTile& tile) {
    const LocalTensor<float> input_data = input_data_wide_.Get<float>();
    const LocalTensor<float> x1 = x1_wide_.Get<float>();
    const LocalTensor<float> x2 = x2_wide_.Get<float>();
    const uint32_t count = tile.count();

    x1_input_.Load(x1, slice_of(tiling_.strides.x1, tile), tile);
    Muls(x1, x1, tiling_.value, count);  // value * x1
    x2_input_.Load(x2, slice_of(tiling_.strides.x2, tile), tile);
    Div(x1, x1, x2, count);  // value * x1 / x2
    input_data_input_.Load(input_data, slice_of(tiling_.strides.input_data, tile), tile);
    Add(input_data, input_data, x1, count);  // input_data + value * x1 / x2
    y_output_.Store(input_data, slice_of(tiling_.strides.y, tile), tile);
  }

  const AddcdivBroadcastTilingData& tiling_;
  tilewright::TileOps<T> ops_;
  tilewright::TileInput<T> input_data_input_, x1_input_, x2_input_;
  tilewright::TileOutput<T> y_output_;
  TBuf<TPosition::VECCALC> input_data_wide_, x1_wide_, x2_wide_;
};

extern "C" __global__ __aicore__ void addcdiv_broadcast(GM_ADDR input_data_gm, GM_ADDR x1_gm,
                                                        GM_ADDR x2_gm, GM_ADDR y_gm,
                                                        GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(AddcdivBroadcastTilingData);
  GET_TILING_DATA(tiling_data, tiling);
  TPipe pipe;
  AddcdivBroadcastKernel<DTYPE_Y> kernel(tiling_data);
  kernel.Init(input_data_gm, x1_gm, x2_gm, y_gm, pipe);
  kernel.Process();
}
