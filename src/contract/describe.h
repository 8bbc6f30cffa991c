// A contract in words, and as a settings file.
#pragma once

#include <string>
#include <vector>

#include "contract/contract.h"

namespace tilewright {

/// What was assumed beyond the `given` settings, as the flags that would state it. Empty if nothing
/// was, or only that the inputs are vectors of one length.
std::vector<Prose> assumptions_of(const Contract& contract, const Settings& given);

/// A tilewright.toml with the first form, and the others in comments.
std::string settings_file_of(const Contract& contract, const Settings& given);

}  // namespace tilewright
