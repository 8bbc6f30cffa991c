// Describes one side's sources for an editor.
#pragma once

#include <string>

#include "base/source_view.h"
#include "compile/sources.h"

namespace tilewright::compile {

/// `preamble` is what the build puts between our prelude and the user's first line.
SourceView view_of(const Sources& sources, const IncludeSet& code, const std::string& preamble);

}  // namespace tilewright::compile
