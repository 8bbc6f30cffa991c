// What the tokens of a preprocessed unit say about its device functions.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/location.h"
#include "compile/sources.h"

namespace tilewright::compile {

enum class NumberType : uint8_t { Other, Unsigned, Float, Double };

/// `code` is one preprocessed file, in which `__aicore__`, `__global__` and `__gm__` were kept.
class DeviceCode {
 public:
  explicit DeviceCode(const IncludeSet& code);

  /// Whether the line lies in a function that is declared for the device.
  [[nodiscard]] bool holds(const Location& line) const;
  [[nodiscard]] bool is_own_file(std::string_view path) const { return bodies_.contains(path); }
  /// Whether every function of this name is for the host alone.
  [[nodiscard]] bool is_host_function(std::string_view name) const;

  /// Follows typedefs. One that has several meanings is Other.
  [[nodiscard]] NumberType type_named(std::string_view name, int depth = 0) const;

  /// Whether a `double` literal on the line meets something that is not a constant.
  [[nodiscard]] bool mixes_double_literal(const Location& line) const;

  /// The token that starts at this byte of a line in a device function.
  [[nodiscard]] std::optional<TokenRef> token_at(const Location& line, int column) const;

  /// The pointers into GM that a cast strips of `__gm__`.
  [[nodiscard]] std::vector<TokenRef> casts_dropping_gm() const;

 private:
  struct Function {
    size_t first_token;  ///< Its qualifier.
    size_t last_token;
    int first_line;
    int last_line;
  };

  void add_function(const TokenRef& qualifier);
  [[nodiscard]] const Function* function_at(const Location& line) const;
  [[nodiscard]] bool is_constant(Tokens expression, int depth) const;

  const IncludeSet& code_;
  Tokens tokens_;
  std::map<std::string, std::vector<Function>, std::less<>> bodies_;  ///< For each own file.
  NameSet device_names_;
};

/// Whether this starts an operator that brings its operands to one type, such as `/`, `<` or `*=`.
bool balances_operands(const TokenRef& token);

/// Whether a cast to `float` applies to the value that starts here. `is_computed` if that value is
/// the result of an operator, and not just read.
bool is_cast_to_float(const TokenRef& start, bool is_computed);

/// Whether this is a function of the C library that the device lacks, such as `expf`.
bool is_library_function(std::string_view name);

/// Declares those that the code calls without declaring, so that it builds and can be checked.
std::string library_declarations(const IncludeSet& code);

}  // namespace tilewright::compile
