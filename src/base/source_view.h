// What another tool, such as an editor, needs in order to read an operator's sources as we do.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/fields.h"

namespace tilewright {

/// The host side or the kernel. Paths are absolute.
struct SourceView {
  std::vector<std::string> files;  ///< The user's own, with all that they include.
  std::vector<std::string> search_path;
  std::string prelude;  ///< The text that each file is read after.
  /// Each include, as it is spelled, that only our own rules find, with the file that it leads to.
  std::vector<std::pair<std::string, std::string>> redirects;

  TILEWRIGHT_FIELDS(files, search_path, prelude, redirects)
};

struct SourceViews {
  SourceView host;
  SourceView kernel;

  TILEWRIGHT_FIELDS(host, kernel)
};

}  // namespace tilewright
