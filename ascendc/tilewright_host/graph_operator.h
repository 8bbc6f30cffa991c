// The graph compiler's view of an operator. Functions that take it are compiled but never called.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "graph/types.h"

namespace ge {

class Shape {
 public:
  Shape() = default;
  explicit Shape(std::vector<int64_t> dims) : dims_(std::move(dims)) {}
  size_t GetDimNum() const { return dims_.size(); }
  int64_t GetDim(size_t index) const { return index < dims_.size() ? dims_[index] : 0; }
  std::vector<int64_t> GetDims() const { return dims_; }
  int64_t GetShapeSize() const {
    int64_t size = dims_.empty() ? 0 : 1;
    for (const int64_t dim : dims_) size *= dim;
    return size;
  }

 private:
  std::vector<int64_t> dims_;
};

class TensorDesc {
 public:
  Shape GetShape() const { return {}; }
  Shape GetOriginShape() const { return {}; }
  Format GetFormat() const { return FORMAT_ND; }
  Format GetOriginFormat() const { return FORMAT_ND; }
  DataType GetDataType() const { return DT_UNDEFINED; }
};

class Tensor {
 public:
  TensorDesc GetTensorDesc() const { return {}; }
  const uint8_t* GetData() const { return nullptr; }
  size_t GetSize() const { return 0; }
};

class Operator {
 public:
  graphStatus GetInputConstData(const char* /*name*/, Tensor& /*data*/) const {
    return GRAPH_FAILED;
  }
  graphStatus GetName(AscendString& /*name*/) const { return GRAPH_FAILED; }
  graphStatus GetOpType(AscendString& /*type*/) const { return GRAPH_FAILED; }
  size_t GetInputsSize() const { return 0; }
  size_t GetOutputsSize() const { return 0; }
  TensorDesc GetInputDesc(uint32_t /*index*/) const { return {}; }
  TensorDesc GetOutputDesc(uint32_t /*index*/) const { return {}; }
  TensorDesc GetInputDescByName(const char* /*name*/) const { return {}; }
  TensorDesc GetOutputDescByName(const char* /*name*/) const { return {}; }
  template <class Name, class T>
  graphStatus GetAttr(const Name& /*name*/, T& /*value*/) const {
    return GRAPH_FAILED;
  }
};

}  // namespace ge

namespace optiling {

using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);
using PARAM_GENERALIZE_FUNC = ge::graphStatus (*)(const ge::Operator&, const ge::AscendString&,
                                                  ge::AscendString&);

}  // namespace optiling
