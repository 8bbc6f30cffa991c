// Writes compile_commands.json, with which clangd reads an operator's sources.
#pragma once

#include <string>

#include "base/source_view.h"

namespace tilewright::commands {

/// The headers that the commands name go into .cache/tilewright beside `path`, as clangd keeps its
/// own index in .cache/clangd. Throws BadInput.
void write_compile_commands(const std::string& path, const std::string& name,
                            const SourceViews& views);

}  // namespace tilewright::commands
