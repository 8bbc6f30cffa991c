// A line of the user's source.
#pragma once

#include <string>

#include "base/fields.h"

namespace tilewright {

struct Location {
  std::string file;  ///< As the compiler was given it: an absolute path. Empty if unknown.
  int line = 0;

  bool operator==(const Location&) const = default;
  TILEWRIGHT_FIELDS(file, line)
};

}  // namespace tilewright
