#include "compile/declaration.h"

#include <algorithm>

namespace tilewright::compile {
namespace {

constexpr TypeNames kTypes[] = {
    {DType::None, ge::DT_UNDEFINED, "void"},
    {DType::Float16, ge::DT_FLOAT16, "half"},
    {DType::BFloat16, ge::DT_BF16, "bfloat16_t"},
    {DType::Float32, ge::DT_FLOAT, "float"},
    {DType::Float64, ge::DT_DOUBLE, "double"},
    {DType::Int4, ge::DT_INT4, "int4b_t"},
    {DType::Int8, ge::DT_INT8, "int8_t"},
    {DType::Int16, ge::DT_INT16, "int16_t"},
    {DType::Int32, ge::DT_INT32, "int32_t"},
    {DType::Int64, ge::DT_INT64, "int64_t"},
    {DType::UInt8, ge::DT_UINT8, "uint8_t"},
    {DType::UInt16, ge::DT_UINT16, "uint16_t"},
    {DType::UInt32, ge::DT_UINT32, "uint32_t"},
    {DType::UInt64, ge::DT_UINT64, "uint64_t"},
    {DType::Bool, ge::DT_BOOL, "bool"},
    {DType::Complex32, ge::DT_COMPLEX32, "AscendC::Complex<half>"},
    {DType::Complex64, ge::DT_COMPLEX64, "AscendC::Complex<float>"},
};

}  // namespace

const TypeNames& names_of(DType type) {
  const auto* row = std::ranges::find(kTypes, type, &TypeNames::dtype);
  return row == std::end(kTypes) ? kTypes[0] : *row;
}

DType dtype_of(ge::DataType type) {
  const auto* row = std::ranges::find(kTypes, type, &TypeNames::host);
  return row == std::end(kTypes) ? DType::None : row->dtype;
}

}  // namespace tilewright::compile
