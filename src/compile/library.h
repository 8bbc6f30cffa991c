// Loads what was built into this process.
#pragma once

#include <string>

namespace tilewright::compile {

/// Libraries stay loaded for the life of the process. Throws NoVerdict if this one does not load.
void* load_library(const std::string& path);

}  // namespace tilewright::compile
