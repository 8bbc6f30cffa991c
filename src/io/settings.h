// What the user says about an operator: flags, over the defaults in its tilewright.toml.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/case.h"
#include "base/finding.h"
#include "base/signature.h"
#include "io/shape.h"

namespace tilewright {

/// The values of each option, by its flag: {"--shape", {"x=m,n", "w=n"}}.
using Flags = std::map<std::string, std::vector<std::string>>;

/// NAME=VALUE. The name is empty where the option allows it to be left out.
template <class T>
struct Named {
  std::string name;
  T value;

  bool operator==(const Named&) const = default;
};

/// An end of a range, which may be in letters.
using Bound = std::variant<double, Dimension>;

struct ValueRange {
  Bound low;
  Bound high;
  bool distinct = false;

  bool operator==(const ValueRange&) const = default;
};

/// One number, or a list of whole ones that may be in letters.
using Fill = std::variant<double, std::vector<Dimension>>;

/// Names are not yet checked against the operator: CaseMaker does that.
struct Settings {
  ProjectOptions project;
  Flags flags;  ///< As given, to tell a request from a default.

  std::string soc;       ///< As written. Empty if not given.
  int cores = 0;         ///< 0 if not given.
  int64_t ub_bytes = 0;  ///< 0 if not given.
  std::vector<Named<DType>> dtypes;

  std::vector<Named<ShapePattern>> shapes;           ///< From flags.
  std::vector<Named<ShapePattern>> declared_shapes;  ///< From the file.
  std::map<char, std::vector<DimRange>> dims;        ///< check sweeps all of a letter's ranges.

  std::map<std::string, std::vector<std::string>> attributes;  ///< Several values are swept.
  std::map<std::string, ValueRange> ranges;
  std::map<std::string, Fill> fills;
  std::optional<Values> values;
  std::optional<int64_t> max_elements;  ///< In any one tensor that check tries.
  std::vector<Named<std::string>> input_files;

  std::optional<double> rtol;
  std::optional<double> atol;
  Silenced silenced;
};

/// Reads `dir`/tilewright.toml, if there is one, and lays `flags` over it. Flags that are not
/// settings are ignored. Throws BadInput.
Settings read_settings(const std::string& dir, const Flags& flags);

/// The same, given the file's text.
Settings parse_settings(const std::string& dir, std::string_view file_text, const Flags& flags);

/// Splits "NAME=VALUE". Throws BadInput, which shows `form`: "--output NAME=FILE".
Named<std::string> split_named(std::string_view form, std::string_view text);

}  // namespace tilewright
