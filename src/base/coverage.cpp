#include "base/coverage.h"

#include <utility>

namespace tilewright {

void Coverage::add(NewLines& lines) {
  if (failure.empty()) failure = lines.failure;
  for (const Location& line : std::exchange(lines.compiled, {}))
    files[line.file].try_emplace(line.line, false);
  std::erase_if(lines.reached, [&](const Location& line) {
    return std::exchange(files[line.file][line.line], true);
  });
}

int64_t Coverage::compiled() const {
  int64_t count = 0;
  for (const auto& [file, lines] : files) count += std::ssize(lines);
  return count;
}

int64_t Coverage::reached() const {
  int64_t count = 0;
  for (const auto& [file, lines] : files) {
    for (const auto& [line, ran] : lines) count += ran ? 1 : 0;
  }
  return count;
}

}  // namespace tilewright
