// The temporary space of the elementwise high-level calls, for the machine and for the host's
// GetXxxMaxMinTmpSize and GetXxxTmpBufferFactorSize.
#pragma once

#include <cstdint>

#include "tilewright_abi/vector_ops.h"

namespace tilewright::abi {

/// The least that a call with a temporary works in: one repeat.
constexpr uint32_t kLeastTemporaryBytes = 256;

inline constexpr uint8_t kTemporaryCopies[][2] = {
#define TW_BASIC_CALL(...) {0, 0},
#define TW_HIGH_LEVEL_CALL(op, name, declaration, sources, traits, narrow, wide, ...) \
  {narrow, wide},
#include "tilewright_abi/lane_calls.def"
};

/// How many times the size of its source a call can use.
constexpr uint32_t temporary_copies(LaneOp op, uint32_t type_size) {
  return kTemporaryCopies[static_cast<int>(op)][type_size == 2 ? 0 : 1];
}

}  // namespace tilewright::abi
