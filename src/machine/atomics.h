// Atomic stores into GM.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tilewright_abi/copy_ops.h"
#include "tilewright_abi/types.h"

namespace tilewright::machine {

/// Combines each element of `src` into `dst`. An element of `dst` that still holds junk is
/// replaced, so that an output which the caller is meant to clear gets the values that its author
/// expects.
void store_atomically(abi::Atomic mode, DType type, std::byte* dst, const std::byte* src,
                      int64_t bytes, bool dst_started_as_junk);

}  // namespace tilewright::machine
