// Refuses two definitions of one thing, as a backup of a source file makes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "compile/sources.h"

namespace tilewright::compile {

BadInput defined_twice(std::string_view name, const Location& first, const Location& second,
                       const std::string& dir);

/// Takes the preprocessed host files. Throws BadInput if two of them register the same part of
/// `op`, or give one function different bodies. The linker would silently take the first.
void require_single_definitions(const std::vector<const SourceFile*>& files, const std::string& op,
                                const std::string& dir);

}  // namespace tilewright::compile
