// The kernel of Softmax: y = exp(x - max(x)) / sum(exp(x - max(x)))
#include "kernel_operator.h"

#include <tilewright/reducer.h>
#include <tilewright/tile_copy.h>
#include "softmax_tiling.h"

using namespace AscendC;
using tilewright::Apply;
using tilewright::Op;

template <typename T>
class SoftmaxKernel {
 public:
  __aicore__ inline explicit SoftmaxKernel(const SoftmaxTilingData& tiling) : tiling_(tiling) {}

  __aicore__ inline void Init(GM_ADDR x_gm, GM_ADDR y_gm, GM_ADDR workspace, TPipe& pipe) {
    // These are the buffers that the tiling function declares to the planner.
    const tilewright::RowPlan& plan = tiling_.plan;
    ops_.Init(pipe, plan);
    x_input_.Init(x_gm, pipe, kSoftmaxBuffers, plan.tile_length, ops_);
    y_output_.Init(y_gm, pipe, kSoftmaxBuffers, plan.tile_length, ops_);
    pipe.InitBuffer(x_wide_, plan.tile_length * sizeof(float));
    pipe.InitBuffer(lines_buffer_, 2 * plan.results_length * sizeof(float));
    reducer_.Init(workspace, pipe, plan, ops_);
  }

  /// float16 and bfloat16 are computed in float32, and rounded once.
  __aicore__ inline void Process() {
    if (tilewright::has_whole_lines(tiling_.plan)) {
      for (const tilewright::RowTile tile : tilewright::tiles_of(tiling_.plan, GetBlockIdx())) {
        Compute(tile);
      }
    } else {
      for (const tilewright::Band band : tilewright::bands_of(tiling_.plan, GetBlockIdx())) {
        ComputeInPasses(band);
      }
    }
    x_input_.Finish();
  }

 private:
  /// For a tile that holds the reduced axis from end to end.
  __aicore__ inline void Compute(const tilewright::RowTile& tile) {
    const LocalTensor<float> x = x_wide_.Get<float>();
    const LocalTensor<float> max0 = LineValues<float>(0);
    const LocalTensor<float> sum0 = LineValues<float>(1);
    const uint32_t count = tile.count();

    x_input_.Load(x, slice_of(tiling_.plan, tile), tile);
    reducer_.Reduce<Op::Max>(max0, x, tile);              // max(x)
    Apply<Op::Sub>(x, x, ops_.Repeat(max0, tile), tile);  // x - max(x)
    Exp(x, x, count);                                     // exp(x - max(x))
    reducer_.Reduce<Op::Add>(sum0, x, tile);              // sum(exp(x - max(x)))
    Apply<Op::Div>(x, x, ops_.Repeat(sum0, tile), tile);  // exp(x - max(x)) / sum(exp(x - max(x)))
    y_output_.Store(x, slice_of(tiling_.plan, tile), tile);
  }

  /// The reduced axis may come in pieces, and other cores may have some of them.
  __aicore__ inline void ComputeInPasses(const tilewright::Band& band) {
    const LocalTensor<float> x = x_wide_.Get<float>();
    const LocalTensor<float> max0 = LineValues<float>(0);
    const LocalTensor<float> sum0 = LineValues<float>(1);

    reducer_.Start<Op::Max>(max0, band);
    for (const tilewright::RowTile tile : band) {
      x_input_.Load(x, slice_of(tiling_.plan, tile), tile);
      reducer_.Fold<Op::Max>(max0, x, tile);
    }
    reducer_.Finish<Op::Max>(max0, band);  // max(x)

    reducer_.Start<Op::Add>(sum0, band);
    for (const tilewright::RowTile tile : band) {
      const uint32_t count = tile.count();
      x_input_.Load(x, slice_of(tiling_.plan, tile), tile);
      Apply<Op::Sub>(x, x, ops_.Repeat(max0, tile), tile);  // x - max(x)
      Exp(x, x, count);                                     // exp(x - max(x))
      reducer_.Fold<Op::Add>(sum0, x, tile);
    }
    reducer_.Finish<Op::Add>(sum0, band);  // sum(exp(x - max(x)))

    for (const tilewright::RowTile tile : band) {
      const uint32_t count = tile.count();
      x_input_.Load(x, slice_of(tiling_.plan, tile), tile);
      Apply<Op::Sub>(x, x, ops_.Repeat(max0, tile), tile);  // x - max(x)
      Exp(x, x, count);                                     // exp(x - max(x))
      Apply<Op::Div>(x, x, ops_.Repeat(sum0, tile), tile);
      y_output_.Store(x, slice_of(tiling_.plan, tile), tile);
    }
  }

  /// A buffer with a value for each line: each row, or each column, that is reduced.
  template <typename Wide>
  __aicore__ inline LocalTensor<Wide> LineValues(uint32_t index) {
    return lines_buffer_.Get<Wide>()[index * tiling_.plan.results_length];
  }

  const SoftmaxTilingData& tiling_;
  tilewright::TileOps<T> ops_;
  tilewright::TileInput<T> x_input_;
  tilewright::TileOutput<T> y_output_;
  tilewright::Reducer reducer_;
  TBuf<TPosition::VECCALC> x_wide_, lines_buffer_;
};

extern "C" __global__ __aicore__ void softmax(GM_ADDR x_gm, GM_ADDR y_gm, GM_ADDR workspace,
                                              GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);  // Vector cores only, with SyncAll.
  REGISTER_TILING_DEFAULT(SoftmaxTilingData);
  GET_TILING_DATA(tiling_data, tiling);
  TPipe pipe;
  SoftmaxKernel<DTYPE_Y> kernel(tiling_data);
  kernel.Init(x_gm, y_gm, workspace, pipe);
  kernel.Process();
}
