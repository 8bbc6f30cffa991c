// What the host side declares, and so what a kernel is built for.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/signature.h"
#include "compile/tiling_struct.h"
#include "graph/types.h"

namespace tilewright::compile {

/// One element type, in the words of each side.
struct TypeNames {
  DType dtype;
  ge::DataType host;
  std::string_view kernel;
};

const TypeNames& names_of(DType type);

/// None if the type is not modelled.
DType dtype_of(ge::DataType type);

struct Declaration {
  Signature signature;
  /// For each type combination, the format of each input and then of each output.
  std::vector<std::vector<ge::Format>> formats;
  /// For each output, the input whose shape it follows.
  std::vector<std::optional<int>> shape_sources;
  bool shapes_from_kernel = false;  ///< OutputShapeDependOnCompute.
  MacroStructs structs;
};

}  // namespace tilewright::compile
