// The cases in an operator's own tests and examples. Those files are read, and never run.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/case.h"
#include "base/location.h"
#include "io/settings.h"

namespace tilewright::contract {

struct Example {
  Location origin;
  bool exact =
      true;  ///< It is a call of this very operator, and not of an aclnn function above it.
  std::vector<Argument> inputs;
  std::vector<Argument> outputs;
  std::vector<Named<DType>> dtypes;
  std::map<std::string, std::string> attributes;  ///< As --attr takes them.

  /// Leaves out a tensor whose parameter or shape is unknown. `type` is in any usual spelling.
  void add(const Signature& signature, bool output, size_t parameter,
           const std::optional<Shape>& shape, std::string_view type, const Shape& values = {});
};

/// Those in the folder, and in the AclNNInvocation folders beside it, that give every required
/// input. A file that cannot be read or understood is skipped.
std::vector<Example> read_examples(const std::string& dir, const Signature& signature);

/// Unit tests of the tiling function, and programs that call the operator through aclnn.
std::vector<Example> examples_in_cpp(std::string_view text, const Signature& signature);
/// The cases of msopst and ATK.
std::vector<Example> examples_in_json(std::string_view text, const Signature& signature);
/// The cases of TTK.
std::vector<Example> examples_in_csv(std::string_view text, const Signature& signature);

/// `base` with all that the example states, and the nearest of `combinations` to its types.
Case case_of(const Example& example, const Signature& signature, Case base,
             std::span<const int> combinations);

/// The short strings that the host side's source compares something with.
std::vector<std::string> compared_words(const std::string& dir);

}  // namespace tilewright::contract
