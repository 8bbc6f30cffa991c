// The tiling data of LayerNorm.
#pragma once

#include <cstdint>

struct Rows {
  int64_t count;
  int64_t width;
  float epsilon;
  bool in_place;  // x receives the result too.
};
