#pragma once

#include <cstdint>

struct SoftmaxTiling {
  uint32_t rows;
  uint32_t length;
};
