// Element types, formats and status codes, as the host side names them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "graph/c_types.h"

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;
using graphStatus = uint32_t;
using Status = uint32_t;

constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
constexpr graphStatus GRAPH_NOT_CHANGED = 1343242304;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
constexpr graphStatus GRAPH_NODE_WITHOUT_CONST_INPUT = 50331648;
constexpr graphStatus GRAPH_NODE_NEED_REPASS = 50331647;
constexpr graphStatus GRAPH_INVALID_IR_DEF = 50331646;
constexpr graphStatus GRAPH_PARAM_OUT_OF_RANGE = 50331644;
constexpr graphStatus GRAPH_MEM_OPERATE_FAILED = 50331539;
constexpr graphStatus GRAPH_NULL_PTR = 50331538;
constexpr graphStatus GRAPH_MEMCPY_FAILED = 50331537;
constexpr graphStatus GRAPH_MEMSET_FAILED = 50331536;
constexpr graphStatus GRAPH_MATH_CAL_FAILED = 50331429;
constexpr graphStatus GRAPH_ADD_OVERFLOW = 50331428;
constexpr graphStatus GRAPH_MUL_OVERFLOW = 50331427;
constexpr graphStatus GRAPH_RoundUp_Overflow = 50331426;
constexpr graphStatus OP_WITHOUT_IR_DATATYPE_INFER_RULE = 50331645;
constexpr Status SUCCESS = 0;
constexpr Status FAILED = 0xFFFFFFFF;
constexpr Status PARAM_INVALID = 1343225857;

constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;
/// The size of a type narrower than a byte is this, plus its bits.
constexpr int32_t kDataTypeSizeBitOffset = 1000;

#define TILEWRIGHT_ROW(name, number, bits) DT_##name = (number),
enum DataType { TILEWRIGHT_DATA_TYPES(TILEWRIGHT_ROW) };
#undef TILEWRIGHT_ROW

#define TILEWRIGHT_ROW(name) FORMAT_##name,
enum Format { TILEWRIGHT_FORMATS(TILEWRIGHT_ROW) FORMAT_MAX = 0xFF };
#undef TILEWRIGHT_ROW

/// -1 for a type with no fixed size.
inline int GetSizeByDataType(DataType type) {
#define TILEWRIGHT_ROW(name, number, bits) {DT_##name, bits},
  static const int kBits[][2] = {TILEWRIGHT_DATA_TYPES(TILEWRIGHT_ROW)};
#undef TILEWRIGHT_ROW
  for (const auto& row : kBits) {
    if (row[0] != type || row[1] == 0) continue;
    return row[1] < 8 ? kDataTypeSizeBitOffset + row[1] : row[1] / 8;
  }
  return -1;
}

inline int64_t GetSizeInBytes(int64_t count, DataType type) {
  const int size = GetSizeByDataType(type);
  if (count < 0 || size < 0) return -1;
  return size > kDataTypeSizeBitOffset ? (count * (size - kDataTypeSizeBitOffset) + 7) / 8
                                       : count * size;
}

inline const char* GetFormatName(Format format) {
#define TILEWRIGHT_ROW(name) #name,
  static const char* const kNames[] = {TILEWRIGHT_FORMATS(TILEWRIGHT_ROW)};
#undef TILEWRIGHT_ROW
  return format <= FORMAT_END ? kNames[format] : "UNKNOWN";
}

inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }
inline int32_t GetSubFormat(int32_t format) { return (format >> 8) & 0xFFFF; }
inline bool HasSubFormat(int32_t format) { return GetSubFormat(format) > 0; }

class AscendString {
 public:
  AscendString() = default;
  AscendString(const char* text) : text_(text ? text : "") {}
  AscendString(const char* text, size_t length) : text_(text, length) {}
  const char* GetString() const { return text_.c_str(); }
  size_t GetLength() const { return text_.size(); }
  bool operator==(const AscendString& other) const { return text_ == other.text_; }
  bool operator!=(const AscendString& other) const { return text_ != other.text_; }
  bool operator<(const AscendString& other) const { return text_ < other.text_; }

 private:
  std::string text_;
};

}  // namespace ge
