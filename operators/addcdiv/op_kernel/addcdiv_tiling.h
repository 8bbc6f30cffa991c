// The tiling data that Addcdiv's host side hands to its kernel.
#ifndef ADDCDIV_TILING_H_
#define ADDCDIV_TILING_H_

#include <tilewright/planner.h>

constexpr uint32_t kAddcdivBuffers = 2;  // In each queue, so that copies overlap the arithmetic.

struct AddcdivTilingData {
  tilewright::Plan plan;
  float value;
};

#endif  // ADDCDIV_TILING_H_
