#pragma once

#include <cstdint>

struct Shift {
  int32_t amount;
};
