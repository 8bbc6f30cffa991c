// Passes what it reads of a case to the kernel. It includes no standard header, on purpose.
#include "register/op_def_registry.h"
#include "sinh_tiling.h"

namespace optiling {
template <class Tiling>
static ge::graphStatus Save(Tiling tiling, uint64_t key, gert::TilingContext* context) {
  gert::TilingData* raw = context->GetRawTilingData();
  tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
  raw->SetDataSize(tiling.GetDataSize());
  context->SetBlockDim(1);
  return context->SetTilingKey(key);
}

static int Unfinished(int64_t value) {
  if (value < 0) return 0;
}

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  const gert::RuntimeAttrs* attrs = context->GetAttrs();
  const string mode = attrs->GetStr(0);
  const int64_t number = *attrs->GetInt(1);
  if (mode == "host_division") return 1 / number;
  if (mode == "no_return") return Unfinished(number);
  if (mode == "null") return context->GetInputShape(9)->GetStorageShape().GetDimNum();
  if (mode == "throw") return std::vector<int>().at(0);
  if (mode == "short" || mode == "other_key") {
    ShortTilingData tiling;
    tiling.set_divisor(number);
    return Save(tiling, mode == "short" ? 2 : 3, context);
  }

  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  const gert::StorageShape* bias = context->GetOptionalInputShape(1);
  const int64_t* list = attrs->GetListInt(3)->GetData();
  int32_t dims[kDims] = {int32_t(shape.GetDim(0)), int32_t(std::max(list[0], list[1])),
                         bias == nullptr ? -1 : int32_t(bias->GetStorageShape().GetShapeSize())};
  SinhTilingData tiling;
  tiling.set_flag(*attrs->GetBool(4));
  tiling.set_total(*context->GetRequiredInputTensor(2)->GetData<int32_t>() + number);
  tiling.set_dims(dims);
  tiling.inner.set_small(-int(context->GetIrInputInstanceInfo(3)->GetInstanceNum()));
  tiling.set_scale(*attrs->GetFloat(2));
  AscendC::SoftMaxTilingFunc(ge::Shape({4, 16}), 4, 1024, tiling.softmax);
  return Save(tiling, 1, context);
}
}  // namespace optiling

namespace ops {
class Sinh : public OpDef {
 public:
  explicit Sinh(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16});
    Input("bias").ParamType(OPTIONAL).Follow("x");
    Input("count").DataTypeList({ge::DT_INT32}).ValueDepend(REQUIRED);
    Input("parts").ParamType(DYNAMIC).Follow("x");
    Output("y").DataTypeList({ge::DT_INT64}).FormatList({ge::FORMAT_ND});
    Attr("mode").AttrType(OPTIONAL).String("fields");
    Attr("number").Int();
    Attr("scale").AttrType(OPTIONAL).Float(2.5);
    Attr("list").AttrType(OPTIONAL).ListInt({5, 6});
    Attr("flag").AttrType(OPTIONAL).Bool(true);
    SetInferShape([](gert::InferShapeContext* context) {
      *context->GetOutputShape(0) = {12};
      return ge::GRAPH_SUCCESS;
    });
    AICore().SetTiling(optiling::TilingFunc).AddConfig("ascend910b");
    AICore().AddConfig("ascend310p");
  }
};
OP_ADD(Sinh);
}  // namespace ops
