// Which lines of a kernel's source have run.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/fields.h"
#include "base/location.h"
#include "base/prose.h"

namespace tilewright {

/// What one case adds to the coverage of the cases before it.
struct NewLines {
  std::vector<Location> compiled;  ///< Those with code, in a build that it was the first to launch.
  std::vector<Location> reached;
  Prose failure;  ///< Why lines cannot be followed on this computer, if so.

  TILEWRIGHT_FIELDS(compiled, reached, failure)
};

struct Coverage {
  /// For each file, its lines that have code, and whether each ran.
  std::map<std::string, std::map<int, bool>> files;
  Prose failure;

  /// Leaves in `lines.reached` only those that had not run before.
  void add(NewLines& lines);

  [[nodiscard]] int64_t compiled() const;
  [[nodiscard]] int64_t reached() const;
};

}  // namespace tilewright
