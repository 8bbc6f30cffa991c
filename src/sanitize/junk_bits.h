// Which bits of a call's result depend on the junk bits of one source. Kernels pack comparisons
// into words and work on those, and the bits past a tail are junk that no result may need.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "sanitize/names.h"

namespace tilewright::sanitize {

/// [begin, end), in bits from the start of a run's piece.
using BitRange = std::pair<int64_t, int64_t>;

/// Appends the bits of the destination that depend on `junk`, in this source of a Flow::Lanes run.
void spread_junk(const Step& step, const Run& run, int source, BitRange junk,
                 std::vector<BitRange>& results);

/// Whether the call is And or Or, in which one source's bit may decide the result alone.
bool masks_bits(const Step& step);

/// For And and Or: appends the bits of `junk` that the other source does not decide. `other` is its
/// bytes, from the start of its piece.
void mask_junk(const Step& step, const Run& run, BitRange junk, const std::byte* other,
               std::vector<BitRange>& results);

}  // namespace tilewright::sanitize
