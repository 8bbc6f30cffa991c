// Columns of text for a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tilewright {

using TextRow = std::vector<std::string>;

/// One line for each row, each after `indent`. `alignment` has '<' or '>' for each column.
std::string text_table(const std::vector<TextRow>& rows, std::string_view alignment,
                       std::string_view indent = "  ");

}  // namespace tilewright
