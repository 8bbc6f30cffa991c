// The host side of AddcdivClassic: y = input_data + value * x1 / x2, with the classic tiling.
#include <tilewright/classic.h>

#include "addcdiv_classic_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  const int64_t length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  for (size_t input = 1; input < 3; ++input) {
    if (context->GetInputShape(input)->GetStorageShape().GetShapeSize() != length) {
      return ge::GRAPH_FAILED;
    }
  }
  const bool is_half = context->GetInputDesc(0)->GetDataType() == ge::DT_FLOAT16;
  const uint32_t element_bytes = is_half ? 2 : 4;
  const uint32_t align = 32 / element_bytes;

  // Each of a queue's two buffers holds half a tile, so a tile is an even number of blocks.
  const tilewright::Chip chip =
      tilewright::chip_of(platform_ascendc::PlatformAscendC(context->GetPlatformInfo()));
  const uint64_t tile_length = 2 * tilewright::Planner(chip)
                                       .inputs(3, element_bytes)
                                       .outputs(1, element_bytes)
                                       .temps(is_half ? 2 : 0, sizeof(float))
                                       .tile_length();
  if (length < 0 || tile_length == 0) return ge::GRAPH_FAILED;

  // One core for each tile, until the cores run out.
  const uint64_t tiles = length == 0 ? 1 : static_cast<uint64_t>(length - 1) / tile_length + 1;
  const uint32_t cores = tiles < chip.cores ? static_cast<uint32_t>(tiles) : chip.cores;
  const tilewright::ClassicResult result =
      tilewright::classic(length, align, cores, tile_length / align);
  if (result.error != nullptr) return ge::GRAPH_FAILED;

  AddcdivClassicTilingData tiling;
  tilewright::set_plan(tiling, result.fields);
  tiling.set_value(*context->GetAttrs()->GetAttrPointer<float>(0));
  gert::TilingData* raw = context->GetRawTilingData();
  tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
  raw->SetDataSize(tiling.GetDataSize());
  context->SetTilingKey(result.tiling_key);
  context->SetBlockDim(cores);
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferDataType(gert::InferDataTypeContext* context) {
  return context->SetOutputDataType(0, context->GetInputDataType(0));
}

}  // namespace optiling

namespace ops {

class AddcdivClassic : public OpDef {
 public:
  explicit AddcdivClassic(const char* name) : OpDef(name) {
    for (const char* input : {"input_data", "x1", "x2"}) Declare(Input(input));
    Declare(Output("y"));
    Attr("value").AttrType(OPTIONAL).Float(1.0F);
    SetInferShape(optiling::InferShape).SetInferDataType(optiling::InferDataType);
    AICore().SetTiling(optiling::TilingFunc);
    AICore().AddConfig("ascend910b");
  }

 private:
  static void Declare(OpParamDef& tensor) {
    tensor.ParamType(REQUIRED)
        .DataType({ge::DT_FLOAT, ge::DT_FLOAT16})
        .Format({ge::FORMAT_ND, ge::FORMAT_ND})
        .UnknownShapeFormat({ge::FORMAT_ND, ge::FORMAT_ND});
  }
};

OP_ADD(AddcdivClassic);

}  // namespace ops
