// The sizes and names of element types and formats.
#pragma once

#include <cstdint>
#include <string>

#include "graph/types.h"

namespace ge {

class TypeUtils {
 public:
  static bool GetDataTypeLength(DataType type, uint32_t& length) {
    const int size = GetSizeByDataType(type);
    if (size > 0) length = static_cast<uint32_t>(size);
    return size > 0;
  }

  static std::string DataTypeToSerialString(DataType type) {
#define TILEWRIGHT_ROW(name, number, bits) \
  case number:                             \
    return "DT_" #name;
    switch (static_cast<int>(type)) {
      TILEWRIGHT_DATA_TYPES(TILEWRIGHT_ROW)
      default:
        return "UNDEFINED";
    }
#undef TILEWRIGHT_ROW
  }

  static std::string FormatToSerialString(Format format) { return GetFormatName(format); }
  static AscendString DataTypeToAscendString(DataType type) {
    return DataTypeToSerialString(type).c_str();
  }
  static AscendString FormatToAscendString(Format format) { return GetFormatName(format); }
};

}  // namespace ge
