// Says little of its shapes: one check, and the InferShape that the vendor's generator writes.
#include "../op_kernel/rows.h"
#include "log/log.h"
#include "register/op_def_registry.h"

static ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
  if (x.GetDimNum() != 2) {
    OP_LOGE("LayerNorm", "x must be a matrix");
    OP_LOGE("LayerNorm", "the tiling failed");
    return ge::GRAPH_FAILED;
  }
  *context->GetTilingData<Rows>() = {x.GetDim(0), x.GetDim(1), *context->GetAttrs()->GetFloat(0),
                                     *context->GetAttrs()->GetBool(1)};
  return context->SetBlockDim(1);
}

static ge::graphStatus CopyShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

namespace ops {

class LayerNorm : public OpDef {
 public:
  explicit LayerNorm(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("gamma").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("mean").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Attr("epsilon").AttrType(REQUIRED).Float();
    Attr("in_place").AttrType(OPTIONAL).Bool(false);
    SetInferShape(CopyShape);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};

OP_ADD(LayerNorm);

}  // namespace ops
