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

/// `pattern` with each of `names` as its {0}, and `extra` as its {1}.
Lines each(const Lines& names, std::string_view pattern, const std::string& extra = "");
Lines operator+(Lines first, const Lines& second);
Lines only_if(bool condition, const Lines& lines);
Lines indented(Lines lines);

/// `@name@` stands for a value. A line that holds only one is repeated for each of the value's
/// lines, and dropped if there are none.
std::string fill(std::string_view text, const Values& values);

/// As `fill`, for a value of another template.
Lines fill_lines(std::string_view text, const Values& values);

/// Breaks long lines of C++ after a comma, and long comments at a space. A comment that ends a
/// long line moves above it.
std::string fold_cpp(std::string_view text);

}  // namespace tilewright::generate
