// An operator's declaration, with its combinations of types spelt out.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/signature.h"
#include "graph/types.h"

namespace tilewright::host {
struct OperatorRecord;
}

namespace tilewright::project {

/// One element type, in the words of each side.
struct TypeNames {
  DType dtype;
  ge::DataType host;
  std::string_view kernel;
};

const TypeNames& names_of(DType type);

struct Declaration {
  Signature signature;
  /// For each column, the format of each input and then of each output.
  std::vector<std::vector<ge::Format>> formats;
  /// For each output, the input whose shape it follows.
  std::vector<std::optional<int>> shape_sources;
  bool shapes_from_kernel = false;  ///< OutputShapeDependOnCompute.
};

/// Leaves out combinations with a type that is not modelled. Throws NoVerdict if none is left.
Declaration declaration_of(const std::string& name, const host::OperatorRecord& record);

}  // namespace tilewright::project
