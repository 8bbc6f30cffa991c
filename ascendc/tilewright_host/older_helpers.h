// The helpers of runtime_util.h, op_util.h and error_util.h, which older operators find in `ops`.
#pragma once

#include <string>

#include "log/log.h"
#include "op_host/tiling_util.h"
#include "util/math_util.h"
#include "util/shape_util.h"

// They lie in a namespace of their own, so that an operator's own copy of one comes first.
namespace ops::older {

using Ops::Base::CeilAlign;
using Ops::Base::CeilDiv;
using Ops::Base::EnsureNotScalar;
using Ops::Base::FloorAlign;
using Ops::Base::FloorDiv;
using Ops::Base::GetConstInt;
using Ops::Base::GetConstIntToShape;
using Ops::Base::InferShape4Elewise;
using Ops::Base::ToString;

template <class... Parts>
std::string ConcatString(const Parts&... parts) {
  return tilewright::host::concatenate(parts...);
}

template <class Rank, class Axis>
bool IsDimValid(Rank rank, Axis axis) {
  return static_cast<int64_t>(axis) >= -static_cast<int64_t>(rank) &&
         static_cast<int64_t>(axis) < static_cast<int64_t>(rank);
}

template <class Rank, class Axis>
std::string GenInvalidDimMsg(const std::string& name, Rank rank, Axis axis) {
  return ConcatString(name, " is ", axis, ", which is no axis of a tensor of rank ", rank);
}

}  // namespace ops::older

namespace ops {
using namespace older;
}

namespace optiling {

template <class CompileInfo>
CompileInfo* GetCompileInfoPtr(gert::TilingParseContext* context) {
  return context->GetCompiledInfo<CompileInfo>();
}

}  // namespace optiling
