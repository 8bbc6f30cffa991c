// The tiling data that Lerp's host side hands to its kernel.
#ifndef LERP_TILING_H_
#define LERP_TILING_H_

#include "planner.h"

constexpr uint32_t kLerpBuffers = 2;  // In each queue, so that copies overlap the arithmetic.

struct LerpTilingData {
  tilewright::Plan plan;
  float weight;
};

#endif  // LERP_TILING_H_
