// The open repositories keep the code that several operators share in a folder beside theirs.
#pragma once

#include <string>
#include <vector>

#include "base/source_snapshot.h"

namespace tilewright::compile {

/// The folders beside the operator in `dir` that its CMakeLists.txt lists after DEPENDENCIES, and
/// those named after their parent, as foreach/foreach_utils and norm/norm_common are.
std::vector<std::string> shared_folders(const std::string& dir, SourceSnapshot& snapshot);

}  // namespace tilewright::compile
