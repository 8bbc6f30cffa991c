// Fills in a template, and folds its long lines as a formatter would.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tilewright::generate {

constexpr size_t kColumns = 100;

using Lines = std::vector<std::string>;

/// Each value is a list: of lines where it stands alone, and else of items that commas join.
using Values = std::map<std::string, Lines, std::less<>>;

std::string fill(std::string_view text, const Values& values);

/// Breaks long lines of C++ after a comma, and long comments at a space.
std::string fold_cpp(std::string_view text);

}  // namespace tilewright::generate
