// IMPL_OP_OPTILING and its kin, which attach functions to an operator by its name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "tilewright_abi/types.h"
#include "tilewright_host/context.h"

namespace tilewright::host {

struct Functions {
  ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
  ge::graphStatus (*infer_shape)(gert::InferShapeContext*) = nullptr;
  ge::graphStatus (*infer_type)(gert::InferDataTypeContext*) = nullptr;
  ge::graphStatus (*tiling_parse)(gert::TilingParseContext*) = nullptr;
  void* (*new_compile_info)() = nullptr;
  size_t tiling_capacity = 0;
  uint64_t inputs_read = 0;  ///< A bit for each input whose value the host reads.
};

/// The functions of operator `op` in the library that is being loaded.
TILEWRIGHT_EXPORT Functions& functions_of(const char* op);

}  // namespace tilewright::host

namespace gert {

enum class TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
 public:
  using TilingKernelFunc = ge::graphStatus (*)(TilingContext*);
  using TilingParseFunc = ge::graphStatus (*)(TilingParseContext*);
  using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext*);
  using InferShapeRangeKernelFunc = ge::graphStatus (*)(InferShapeRangeContext*);
  using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext*);

  explicit OpImplRegisterV2(const char* op) : functions_(&tilewright::host::functions_of(op)) {}

  OpImplRegisterV2& Tiling(TilingKernelFunc tiling, size_t capacity = 0) {
    functions_->tiling = tiling;
    functions_->tiling_capacity = capacity;
    return *this;
  }
  template <class CompileInfo>
  OpImplRegisterV2& TilingParse(TilingParseFunc parse) {
    functions_->tiling_parse = parse;
    functions_->new_compile_info = []() -> void* { return new CompileInfo(); };
    return *this;
  }
  OpImplRegisterV2& InferShape(InferShapeKernelFunc infer) {
    functions_->infer_shape = infer;
    return *this;
  }
  OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc infer) {
    functions_->infer_type = infer;
    return *this;
  }
  OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> inputs) {
    for (const int32_t input : inputs) {
      if (input >= 0 && input < 64) functions_->inputs_read |= uint64_t{1} << input;
    }
    return *this;
  }
  OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> inputs,
                                               std::initializer_list<TilingPlacement> /*on*/ = {}) {
    return InputsDataDependency(inputs);
  }

  // These serve the graph compiler. A case has its types and shapes already.
  OpImplRegisterV2& InferShapeRange(InferShapeRangeKernelFunc /*infer*/) { return *this; }

  OpImplRegisterV2& InferOutDataTypeSameWithFirstInput() { return *this; }
  OpImplRegisterV2& OutputShapeDependOnCompute(std::initializer_list<int32_t> /*outputs*/) {
    return *this;
  }
  OpImplRegisterV2& HostInputs(std::initializer_list<int32_t> /*inputs*/) { return *this; }
  template <class... Default>
  OpImplRegisterV2& PrivateAttr(const char* /*name*/, const Default&... /*value*/) {
    return *this;
  }

 private:
  tilewright::host::Functions* functions_;
};

using OpImplKernelRegistry = OpImplRegisterV2;

}  // namespace gert

#define TILEWRIGHT_JOIN_NOW(a, b) a##b
#define TILEWRIGHT_JOIN(a, b) TILEWRIGHT_JOIN_NOW(a, b)
#define TILEWRIGHT_UNIQUE_NAME TILEWRIGHT_JOIN(tilewright_registration_, __COUNTER__)

/// It marks functions that the vendor looks up by name.
#define ASCENDC_EXTERN_C

#define IMPL_OP(op) \
  static ::gert::OpImplRegisterV2 TILEWRIGHT_UNIQUE_NAME = ::gert::OpImplRegisterV2(#op)
#define IMPL_OP_OPTILING(op) IMPL_OP(op)
#define IMPL_OP_INFERSHAPE(op) IMPL_OP(op)
#define DEVICE_IMPL_OP_OPTILING(op) IMPL_OP(op)
