// Declares every example, so that they share one build of the host side.
#include "faulty_splits.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

using SplitFunction = Split (*)(const Request&);

static ge::graphStatus Launch(gert::TilingContext* context, SplitFunction function) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ub_bytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
  size_t& workspace_bytes = context->GetWorkspaceSizes(1)[0];
  workspace_bytes = platform.GetLibApiWorkSpaceSize();
  const Split split =
      function({context->GetInputShape(0)->GetStorageShape(), platform.GetCoreNumAiv(), ub_bytes,
                *context->GetAttrs()->GetAttrPointer<bool>(0), workspace_bytes});
  if (split.length < 0) return ge::GRAPH_FAILED;
  *context->GetTilingData<Split>() = split;
  context->SetBlockDim(split.cores);
  return ge::GRAPH_SUCCESS;
}

template <SplitFunction kFunction>
static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  return Launch(context, kFunction);
}

namespace ops {

static void Declare(OpDef& op, bool has_index) {
  op.Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
  if (has_index) {
    op.Input("index").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
  }
  op.Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
  op.Attr("fixed").AttrType(OPTIONAL).Bool(false);
  op.AICore().AddConfig("ascend910b");
}

template <SplitFunction kFunction, bool kHasIndex = false>
class Example : public OpDef {
 public:
  explicit Example(const char* name) : OpDef(name) {
    Declare(*this, kHasIndex);
    AICore().SetTiling(TilingFunc<kFunction>);
  }
};

using EarlyFree = Example<Plain>;
using EndlessLoop = Example<Plain>;
using ExactMultiple = Example<Elements<kBlock, 20000>>;
using FullLastTile = Example<Elements<1024, 1024>>;
using GrowingBuffer = Example<Plain>;
using IntegerAbs = Example<Plain>;
using LeakedBuffer = Example<Plain>;
using LongCopy = Example<Elements<1024, 16384>>;
using Lookup = Example<Plain, true>;
using LostOffset = Example<Plain>;
using ManyRepeats = Example<Elements<1024, 16384>>;
using MisalignedHalf = Example<Plain>;
using MissingEnque = Example<Plain>;
using NarrowCount = Example<NarrowCountSplit>;
using NarrowOffset = Example<Elements<1024, 24000, INT64_MAX>>;
using NegativeShare = Example<NegativeShareSplit>;
using PackedRows = Example<Rows>;
using PaddedLoad = Example<Plain>;
using SharedLine = Example<SharedLineSplit>;
using ShortBuffer = Example<Plain>;
using SmallWorkspace = Example<SmallWorkspaceSplit>;
using TailCoreTiles = Example<Plain>;
using TooManyBlocks = Example<TooManyBlocksSplit>;
using Total = Example<OneCore>;
using UnalignedRow = Example<Rows>;
using UnawaitedFlag = Example<Plain>;
using WrappedRoom = Example<WrappedRoomSplit>;
using ZeroCores = Example<ZeroCoresSplit>;

OP_ADD(EarlyFree);
OP_ADD(EndlessLoop);
OP_ADD(ExactMultiple);
OP_ADD(FullLastTile);
OP_ADD(GrowingBuffer);
OP_ADD(IntegerAbs);
OP_ADD(LeakedBuffer);
OP_ADD(LongCopy);
OP_ADD(Lookup);
OP_ADD(LostOffset);
OP_ADD(ManyRepeats);
OP_ADD(MisalignedHalf);
OP_ADD(MissingEnque);
OP_ADD(NarrowCount);
OP_ADD(NarrowOffset);
OP_ADD(NegativeShare);
OP_ADD(PackedRows);
OP_ADD(PaddedLoad);
OP_ADD(SharedLine);
OP_ADD(ShortBuffer);
OP_ADD(SmallWorkspace);
OP_ADD(TailCoreTiles);
OP_ADD(TooManyBlocks);
OP_ADD(Total);
OP_ADD(UnalignedRow);
OP_ADD(UnawaitedFlag);
OP_ADD(WrappedRoom);
OP_ADD(ZeroCores);

}  // namespace ops
