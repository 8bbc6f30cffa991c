// The `__global__` functions of preprocessed code.
#pragma once

#include <vector>

#include "compile/sources.h"

namespace tilewright::compile {

/// The name in each declaration or definition.
std::vector<TokenRef> entries_in(const IncludeSet& code);

bool is_definition(const TokenRef& entry);

/// What lies between the angle brackets of an entry's `template <...>`. Empty if it is no template.
Tokens template_parameters(const TokenRef& entry);

}  // namespace tilewright::compile
