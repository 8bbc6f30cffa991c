// The parts of CMake's language that build files use plainly.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tilewright {

using Variables = std::map<std::string, std::string, std::less<>>;

struct CmakeArgument {
  std::string text;
  bool quoted = false;
};

struct CmakeCommand {
  std::string name;  ///< In lower case.
  std::vector<CmakeArgument> arguments;
};

std::vector<CmakeCommand> parse_cmake(std::string_view text);

/// Replaces each `${NAME}` with what `value_of` gives.
std::string expand_variables(std::string text,
                             const std::function<std::string(const std::string&)>& value_of);

/// Replaces each `$<...>`. One that is not known is empty.
std::string expand_generator_expressions(std::string text);

/// The value of `if(...)`, whose arguments are expanded. A test that is not known is false.
bool cmake_condition(std::span<const CmakeArgument> arguments, const Variables& variables);

}  // namespace tilewright
