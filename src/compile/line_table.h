// Where the code of each of the user's source lines lies in a built library.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/location.h"

namespace tilewright::compile {

struct LineTable {
  /// An instruction that starts some code of a line. Inlined code also belongs to its callers.
  struct Start {
    uintptr_t offset = 0;  ///< In the library.
    int line = 0;          ///< Indexes `lines`.
  };

  std::vector<Location> lines;
  std::vector<Start> starts;  ///< Sorted by offset.
};

/// Asks binutils, once for each library of the cache. Throws NoVerdict if they fail.
LineTable read_line_table(const std::string& library, std::span<const std::string> own_files);

}  // namespace tilewright::compile
