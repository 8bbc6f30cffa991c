// Plain questions about a case and its outcome.
#pragma once

#include <cstdint>

#include "base/case.h"
#include "base/outcome.h"

namespace tilewright {

/// The elements of the largest tensor whose size is known beforehand.
int64_t largest_tensor(const Case& one);

/// What a case needs at Depth::Data, taking an inferred output to be as large as any tensor.
int64_t data_bytes(const Signature& signature, const Case& one);

/// Far more calls than any sound kernel makes on a tensor of this size.
int64_t generous_limit(int64_t elements);

bool has_error(const Outcome& outcome);
bool is_clean(const Outcome& outcome);
bool same_tiling(const Outcome& a, const Outcome& b);

/// Whether it ended for want of work or memory, or never began.
bool is_unfinished(Status status);

}  // namespace tilewright
