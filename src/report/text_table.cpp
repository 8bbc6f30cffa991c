// Columns of text for a terminal.
#include "report/text_table.h"

#include <algorithm>

#include "report/escape.h"

namespace tilewright {

std::string text_table(const std::vector<TextRow>& rows, std::string_view alignment,
                       std::string_view indent) {
  std::vector<int> widths(alignment.size());
  for (const TextRow& row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      widths.at(i) = std::max(widths.at(i), columns_of(row[i]));
  }
  std::string text;
  for (const TextRow& row : rows) {
    std::string line(indent);
    for (size_t i = 0; i < row.size(); ++i) {
      line += alignment[i] == '<' ? pad_right(row[i], widths[i]) : pad_left(row[i], widths[i]);
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

}  // namespace tilewright
