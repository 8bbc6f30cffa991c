// The tiling data that Softmax's host side hands to its kernel.
#ifndef SOFTMAX_TILING_H_
#define SOFTMAX_TILING_H_

#include <tilewright/row_planner.h>

constexpr uint32_t kSoftmaxBuffers = 2;  // In each queue, so that copies overlap the arithmetic.

struct SoftmaxTilingData {
  tilewright::RowPlan plan;
};

#endif  // SOFTMAX_TILING_H_
