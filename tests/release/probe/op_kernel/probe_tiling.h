#pragma once

#include <cstdint>

struct ProbeTiling {
  int64_t bytes;
  int64_t mistake;
};
