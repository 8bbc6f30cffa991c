// What an operator's own build files tell the device's compiler.
#pragma once

#include <string>
#include <string_view>

namespace tilewright::compile {

/// False if a CMakeLists.txt of the operator in `dir`, or its repository's ascendc_config.json,
/// turns automatic synchronisation off for this family of chips. CMake's conditions are not
/// evaluated.
bool synchronises_automatically(const std::string& dir, std::string_view op,
                                std::string_view family);

}  // namespace tilewright::compile
