// What an operator declares about itself.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/dtype.h"
#include "base/fields.h"
#include "base/prose.h"

namespace tilewright {

class SourceSnapshot;
struct Signature;

/// Which operator to build, and how.
struct ProjectOptions {
  std::string dir;
  std::string op;  ///< Chooses among several operators in one folder.
  std::vector<std::string> include_dirs;
  bool debug = false;  ///< Builds without optimisation, and with all that a debugger needs.
  std::vector<std::string> defines;  ///< NAME or NAME=VALUE.
  std::vector<std::string> sources;  ///< Of a host program. Empty for an operator.
  /// Of a program whose run_kernel is called in place of its main.
  std::shared_ptr<Signature> run_kernel;
  std::shared_ptr<SourceSnapshot> snapshot;  ///< Null until a worker has loaded the operator.
  /// Whether the device's compiler orders the pipes. If absent, the project's build files say.
  std::optional<bool> auto_sync;

  TILEWRIGHT_FIELDS(defines, sources, run_kernel, snapshot, dir, op, include_dirs, debug, auto_sync)
};

enum class Presence : uint8_t { Required, Optional, Dynamic };

struct Parameter {
  std::string name;
  Presence presence = Presence::Required;
  std::vector<DType> dtypes;      ///< One for each type combination.
  bool host_reads_value = false;  ///< ValueDepend, or a data dependency.
  std::optional<double> initial;  ///< An output's InitValue.

  TILEWRIGHT_FIELDS(name, presence, dtypes, host_reads_value, initial)
};

using AttrValue =
    std::variant<bool, int64_t, double, std::string, std::vector<bool>, std::vector<int64_t>,
                 std::vector<double>, std::vector<std::vector<int64_t>>>;

struct Attribute {
  std::string name;
  bool required = false;
  AttrValue value;  ///< The default. Its alternative is the attribute's type.

  TILEWRIGHT_FIELDS(name, required, value)
};

struct Signature {
  std::string name;
  std::vector<Parameter> inputs;
  std::vector<Parameter> outputs;
  std::vector<Attribute> attributes;
  std::vector<std::string> families;  ///< From AddConfig.
  int combinations = 0;               ///< The combinations of types that it declares.

  /// The type combinations that a family leaves out, by giving a parameter types of its own.
  std::vector<std::pair<std::string, int>> undeclared;

  [[nodiscard]] bool declares(std::string_view family, int combination) const {
    for (const auto& [its_family, its_combination] : undeclared) {
      if (its_family == family && its_combination == combination) return false;
    }
    return true;
  }

  TILEWRIGHT_FIELDS(name, inputs, outputs, attributes, families, combinations, undeclared)
};

/// Which compilers built an operator, such as "g++ 12".
struct Compilers {
  std::string host;
  std::string kernel;
  Prose note;  ///< Why the kernel's is another. Empty if it is not.

  TILEWRIGHT_FIELDS(host, kernel, note)
};

/// One compilation of the kernel.
struct Variant {
  std::string soc;
  int combination = 0;

  TILEWRIGHT_FIELDS(soc, combination)
};

}  // namespace tilewright
