// An element of a tensor, as users write it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/case.h"
#include "base/outcome.h"

namespace tilewright {

/// Its index in Outcome::tensors.
std::optional<int> output_named(const Outcome& outcome, std::string_view name);

/// "y[777]" or "y[3,9]", among the tensors of a case that ran. Throws BadInput.
ElementRef parse_element(const std::string& text, const Outcome& outcome);

}  // namespace tilewright
