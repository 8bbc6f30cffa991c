// The open repositories' helpers for shapes, and their ready-made shape inference.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "log/log.h"
#include "register/op_impl_registry.h"

namespace Ops::Base {

inline bool IsUnknownRank(const gert::Shape& shape) {
  return shape.GetDimNum() == 1 && shape[0] == ge::UNKNOWN_DIM_NUM;
}
inline bool IsUnknownShape(const gert::Shape& shape) {
  return std::count(&shape[0], &shape[0] + shape.GetDimNum(), ge::UNKNOWN_DIM) != 0;
}
inline ge::graphStatus SetUnknownRank(gert::Shape& shape) {
  shape = {ge::UNKNOWN_DIM_NUM};
  return ge::GRAPH_SUCCESS;
}
inline ge::graphStatus SetUnknownShape(int64_t rank, gert::Shape& shape) {
  shape = {};
  for (int64_t i = 0; i < rank; ++i) shape.AppendDim(ge::UNKNOWN_DIM);
  return ge::GRAPH_SUCCESS;
}

template <class T>
void GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape) {
  shape = {};
  for (int64_t i = 0; i < tensor->GetShapeSize(); ++i) shape.AppendDim(tensor->GetData<T>()[i]);
}

/// The values of an integer input that the host reads.
template <class Context>
bool GetConstIntToShape(Context* context, int64_t input, gert::Shape& shape) {
  const gert::Tensor* tensor = context->GetInputTensor(input);
  if (!tensor || !tensor->GetAddr()) return false;
  const ge::DataType type = tensor->GetDataType();
  if (type == ge::DT_INT32 || type == ge::DT_UINT32) {
    GetValueToShape<int32_t>(tensor, shape);
  } else if (type == ge::DT_INT64 || type == ge::DT_UINT64) {
    GetValueToShape<int64_t>(tensor, shape);
  } else {
    return false;
  }
  return true;
}

template <class Context, class T>
bool GetConstInt(Context* context, int64_t input, T& value) {
  gert::Shape values;
  if (!GetConstIntToShape(context, input, values) || values.IsScalar()) return false;
  value = static_cast<T>(values[0]);
  return true;
}

inline bool BroadcastShape(const gert::Shape* a, const gert::Shape* b, gert::Shape* result) {
  if (a->GetDimNum() < b->GetDimNum()) std::swap(a, b);
  gert::Shape wide = *a;
  const size_t skipped = a->GetDimNum() - b->GetDimNum();
  for (size_t i = 0; i < b->GetDimNum(); ++i) {
    int64_t& dim = wide[skipped + i];
    if (dim == 1) dim = (*b)[i];
    if ((*b)[i] != 1 && (*b)[i] != dim) return false;
  }
  *result = wide;
  return true;
}

inline bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
  gert::Shape wide;
  for (const gert::Shape* shape : shapes) {
    if (!shape || !BroadcastShape(&wide, shape, &wide)) return false;
  }
  *result = wide;
  return true;
}

inline ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
  OP_CHECK_NULL_WITH_CONTEXT(context, context->GetInputShape(0));
  for (size_t i = 0; context->GetOutputShape(i); ++i)
    *context->GetOutputShape(i) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs) {
  std::vector<const gert::Shape*> shapes(inputs);
  for (size_t i = 0; i < inputs; ++i) shapes[i] = context->GetInputShape(i);
  return BroadcastShape(shapes, context->GetOutputShape(0)) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}
inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
  return InferShape4Broadcast(context, 2);
}

template <class T>
ge::graphStatus ReduceDims(const gert::Shape* shape, const T* axes, int32_t count, bool keep,
                           gert::Shape* result) {
  const auto rank = static_cast<T>(shape->GetDimNum());
  if (std::any_of(axes, axes + count, [&](T axis) { return axis < -rank || axis >= rank; }))
    return ge::GRAPH_FAILED;
  gert::Shape reduced;
  for (T i = 0; i < rank; ++i) {
    const bool folded =
        std::any_of(axes, axes + count, [&](T axis) { return axis == i || axis == i - rank; });
    if (keep || !folded) reduced.AppendDim(folded ? 1 : (*shape)[i]);
  }
  *result = reduced;
  return ge::GRAPH_SUCCESS;
}
template <class T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* shape, const T* axes, int32_t count,
                                       gert::Shape* result) {
  return ReduceDims(shape, axes, count, true, result);
}
template <class T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* shape, const T* axes, int32_t count,
                                          gert::Shape* result) {
  return ReduceDims(shape, axes, count, false, result);
}

/// Input 1 holds the axes, and attribute 0 says whether they stay.
inline ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
  gert::Shape axes;
  const bool* keep = context->GetAttrs()->GetBool(0);
  if (!keep || !GetConstIntToShape(context, 1, axes)) return ge::GRAPH_FAILED;
  return ReduceDims(context->GetInputShape(0), &axes[0], static_cast<int32_t>(axes.GetDimNum()),
                    *keep, context->GetOutputShape(0));
}

}  // namespace Ops::Base
