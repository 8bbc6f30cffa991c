// The text of a generated project. `@name@` stands for a value. A line that holds only one is
// repeated for each of the value's lines, and dropped if there are none.
#pragma once

#include <string_view>

namespace tilewright::generate {

inline constexpr std::string_view kTilingTemplate =
    R"(// The tiling data that @Op@'s host side hands to its kernel.
#ifndef @OP@_TILING_H_
#define @OP@_TILING_H_

#include "planner.h"

@constants@

struct @Op@TilingData {
  tilewright::Plan plan;
  @fields@
};

#endif  // @OP@_TILING_H_
)";

inline constexpr std::string_view kHostTemplate = R"(// The host side of @Op@: @formula@
@host_includes@
#include "../op_kernel/@op@_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
@library_include@

namespace optiling {

@host_functions@
static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  @shape_check@
  const bool is_float = context->GetInputDesc(0)->GetDataType() == ge::DT_FLOAT;
  const uint64_t element_bytes = is_float ? 4 : 2;

  // The kernel's buffers. A narrow type also needs each tensor's tile in float32.
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  tilewright::Planner planner(tilewright::chip_of(platform));
  planner.inputs(@input_count@, element_bytes, k@Op@Buffers);
  planner.outputs(1, element_bytes, k@Op@Buffers);
  planner.temps(is_float ? 0 : @tensor_count@, sizeof(float));
  @more_buffers@
  const tilewright::PlanResult result = planner.automatic(shape.GetShapeSize());
  auto* tiling = context->GetTilingData<@Op@TilingData>();
  if (result.error != nullptr || tiling == nullptr) return ge::GRAPH_FAILED;

  @scratch_check@
  tiling->plan = result.plan;
  @set_fields@
  context->SetBlockDim(result.plan.cores);
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ge {

static graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return GRAPH_SUCCESS;
}

static graphStatus InferDataType(gert::InferDataTypeContext* context) {
  return context->SetOutputDataType(0, context->GetInputDataType(0));
}

}  // namespace ge

namespace ops {

class @Op@ : public OpDef {
 public:
  explicit @Op@(const char* name) : OpDef(name) {
    @declarations@
    SetInferShape(ge::InferShape).SetInferDataType(ge::InferDataType);
    AICore().SetTiling(optiling::TilingFunc);
    AICore().AddConfig("ascend910b");
    AICore().AddConfig("ascend910_93");
  }

 private:
  static void Declare(OpParamDef& tensor) {
    tensor.ParamType(REQUIRED)
        .DataType({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16})
        .Format({ge::FORMAT_ND, ge::FORMAT_ND, ge::FORMAT_ND})
        .UnknownShapeFormat({ge::FORMAT_ND, ge::FORMAT_ND, ge::FORMAT_ND});
  }
};

OP_ADD(@Op@);

}  // namespace ops
)";

inline constexpr std::string_view kKernelTemplate = R"(// The kernel of @Op@: @formula@
#include "kernel_operator.h"

#include "@op@_tiling.h"

using namespace AscendC;

template <typename T>
class @Op@Kernel {
 public:
  __aicore__ inline explicit @Op@Kernel(const @Op@TilingData& tiling) : tiling_(tiling) {}

  __aicore__ inline void Init(@addresses@, TPipe& pipe) {
    const uint64_t length = tiling_.plan.length;
    @set_global@

    // These are the buffers that the tiling function declares to the planner.
    const auto tile_length = static_cast<uint32_t>(tiling_.plan.tile_length);
    @init_buffers@
    if constexpr (kIsNarrow) {
      @init_wide@
    }
  }

  __aicore__ inline void Process() {
    for (const tilewright::Tile tile : tilewright::tiles_of(tiling_.plan, GetBlockIdx())) {
      const auto count = static_cast<uint32_t>(tile.length);
      @copy_in@
      Compute(count);
      CopyOut(@y@_gm_[tile.offset], count);
    }
  }

 private:
  using InputQueue = TQue<TPosition::VECIN, 1>;

  /// float16 and bfloat16 are computed in float32, and rounded once.
  static constexpr bool kIsNarrow = sizeof(T) < sizeof(float);

  /// An input's tile serves as a temporary after its last use.
  __aicore__ inline void Formula(@formula_parameters@, uint32_t count) {
    @statements@
  }

  __aicore__ inline void Compute(uint32_t count) {
    @dequeue@
    LocalTensor<T> @y@_tile = @y@_queue_.AllocTensor<T>();
    if constexpr (kIsNarrow) {
      @widen@
      Formula(@wide_tiles@, count);
      Cast(@y@_tile, @y@_wide, RoundMode::CAST_RINT, count);
    } else {
      Formula(@tiles@, count);
    }
    @y@_queue_.EnQue(@y@_tile);
    @free@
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
    LocalTensor<T> tile = @y@_queue_.DeQue<T>();
    DataCopyPad(to, tile, Exactly(count));
    @y@_queue_.FreeTensor(tile);
  }

  const @Op@TilingData& tiling_;
  GlobalTensor<T> @globals@;
  InputQueue @input_queues@;
  TQue<TPosition::VECOUT, 1> @y@_queue_;
  TBuf<TPosition::VECCALC> @buffers@;
};

extern "C" __global__ __aicore__ void @op@(@addresses@, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(@Op@TilingData);
  GET_TILING_DATA(tiling_data, tiling);
  TPipe pipe;
  @Op@Kernel<DTYPE_@Y@> kernel(tiling_data);
  kernel.Init(@address_names@, pipe);
  kernel.Process();
}
)";

inline constexpr std::string_view kJsonTemplate = R"([
  {
    "op": "@Op@",
    "language": "cpp",
    "input_desc": [
      @json_inputs@
    ],
    "output_desc": [
      @json_output@
    ],
    "attr": [
      @json_attributes@
    ]
  }
]
)";

inline constexpr std::string_view kReferenceTemplate =
    R"py("""The NumPy reference of @Op@, for `tilewright check --reference`."""

@python_imports@
import numpy as np


def reference(@python_parameters@):
    return evaluate(formula, @python_arguments@)


def formula(@python_arguments@):
    return @python_formula@


@python_functions@
@python_evaluate@
)py";

inline constexpr std::string_view kEvaluateExactly = R"py(def evaluate(function, *arguments):
    """In float32, as the kernel does before it rounds to the output's type."""
    with np.errstate(all="ignore"):
        return function(*(np.asarray(argument, np.float32) for argument in arguments)))py";

inline constexpr std::string_view kEvaluateWithCare = R"py(def evaluate(function, *arguments):
    """In float32, as the kernel does before it rounds to the output's type.

    Near a pole, a step or a cancellation, the last bit of one part decides the whole result, so
    two correct programs can differ. Such elements are masked, and are not compared.
    """
    exact = [np.asarray(argument, np.float32) for argument in arguments]
    wide = [argument.astype(np.float64) for argument in exact]
    with np.errstate(all="ignore"):
        result = function(*exact)
        others = [function(*wide)]
        for i, argument in enumerate(wide):
            for factor in (1 - 1e-6, 1 + 1e-6):
                others.append(function(*wide[:i], argument * factor, *wide[i + 1 :]))
        settled = np.isclose(others, result, rtol=3e-5, atol=3e-6, equal_nan=True).all(axis=0)
    return np.ma.masked_array(result, mask=~settled))py";

inline constexpr std::string_view kSettingsTemplate =
    R"(# Defaults for Tilewright's commands on @Op@. Flags come first.

# Every input has this shape, and check sweeps its letters. "m,n" would sweep two dimensions.
shape = "n"

# To narrow a letter's values:
# [dim]
# n = "8..4096:8"
@swept_attributes@
)";

}  // namespace tilewright::generate
