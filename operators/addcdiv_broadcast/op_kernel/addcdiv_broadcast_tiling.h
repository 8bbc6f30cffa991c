// The tiling data that AddcdivBroadcast's host side hands to its kernel.
#ifndef ADDCDIV_BROADCAST_TILING_H_
#define ADDCDIV_BROADCAST_TILING_H_

#include <tilewright/broadcast.h>

// In each queue, so that copies overlap the arithmetic.
constexpr uint32_t kAddcdivBroadcastBuffers = 2;

struct AddcdivBroadcastStrides {
  tilewright::Strides input_data;
  tilewright::Strides x1;
  tilewright::Strides x2;
  tilewright::Strides y;
};

struct AddcdivBroadcastTilingData {
  tilewright::RowPlan plan;
  AddcdivBroadcastStrides strides;
  float value;
};

#endif  // ADDCDIV_BROADCAST_TILING_H_
