// Host files for the 950 are not compiled, but the other files may call into them.
#pragma once

#include <span>
#include <string>

#include "compile/builder.h"
#include "compile/sources.h"

namespace tilewright::compile {

/// Loads a stand-in for each function that `library` lacks and that one of `left_out` names. It
/// calls `entry::call_for_other_chip`. Do this before loading the library.
void stand_in_for_other_chip(const Builder& builder, const std::string& library,
                             std::span<const SourceFile* const> left_out);

}  // namespace tilewright::compile
