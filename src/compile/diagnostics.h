// Turns what the compiler, the linker or the loader says into a few lines about the user's code.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/location.h"

namespace tilewright::compile {

/// The `FILE:LINE` that a tool's line starts with. Its line is 0 unless FILE is one of `own_files`.
Location position_in(std::string_view line, std::span<const std::string> own_files);

/// "op_kernel/add.cpp:12", for a file below `dir`.
std::string place_of(const Location& location, const std::string& dir);

/// The first errors, each at the nearest line of one of `own_files`, with paths relative to `dir`.
/// Something out of scope, or a name that is not declared, is one line.
Failure describe_failure(std::string_view output, const std::string& dir,
                         std::span<const std::string> own_files);

/// For the text of dlerror.
Failure describe_load_failure(std::string_view error);

}  // namespace tilewright::compile
