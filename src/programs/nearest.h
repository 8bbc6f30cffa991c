// What to tell a user who gave a path that is neither an operator nor a program.
#pragma once

#include <string>
#include <string_view>

#include "base/error.h"

namespace tilewright::programs {

/// Names the nearest thing that `command` can take: a folder above the path, or what is below it.
BadInput nothing_to_run(const std::string& path, std::string_view command);

}  // namespace tilewright::programs
