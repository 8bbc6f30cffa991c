// Whether a write changes what memory holds, which decides how grave an unordered pair of writes
// is.
#pragma once

#include <cstdint>
#include <optional>

#include "sanitize/names.h"

namespace tilewright::sanitize {

/// `Unknown` is for a launch that has no data.
enum class Rewrite : uint8_t { Same, Unknown, Differs };

/// What a copy does to bytes [begin, end) of its destination.
Rewrite rewrite_of(CoreView& core, const Step& step, int64_t begin, int64_t end);
Rewrite rewrite_of(CoreView& core, const ScalarAccess& access);

/// "; the values are equal", and so on.
std::optional<Phrase> remark_on(Rewrite rewrite);

}  // namespace tilewright::sanitize
