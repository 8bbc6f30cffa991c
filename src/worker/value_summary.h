// The range of a tensor's values.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/outcome.h"

namespace tilewright::worker {

/// Of a complex number, it takes both parts.
ValueSummary summarise(DType type, const std::byte* data, int64_t count);

}  // namespace tilewright::worker
