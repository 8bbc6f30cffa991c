// Shapes, and tensors in host memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/dtype.h"
#include "base/fields.h"

namespace tilewright {

using Shape = std::vector<int64_t>;

/// The product of the dimensions. Throws BadInput if one is negative or the product overflows.
int64_t element_count(const Shape& shape);

/// Two int4 elements share a byte. Throws as `element_count` does.
int64_t byte_count(DType type, const Shape& shape);

/// "8,2048", as the command line takes it. A shape of rank 0 is "[]".
std::string to_text(const Shape& shape);

/// Row-major and little-endian.
struct Tensor {
  DType dtype = DType::None;
  Shape shape;
  std::vector<std::byte> data;

  TILEWRIGHT_FIELDS(dtype, shape, data)
};

}  // namespace tilewright
