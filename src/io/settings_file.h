// Reads tilewright.toml as the flags that it stands for, so that both have one parser.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/options.h"

namespace tilewright {

struct FileSetting {
  const Option* option = nullptr;
  std::string value;  ///< "x=m,n"
  int line = 0;
};

/// In the order of their lines. Throws BadInput, which names `path` and the line.
std::vector<FileSetting> parse_settings_file(const std::string& path, std::string_view text);

}  // namespace tilewright
