// NumPy's .npy format.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/tensor.h"

namespace tilewright {

bool has_npy_magic(const std::vector<std::byte>& file);

/// Takes versions 1 to 3, either order and either endianness. A two-byte void type is bfloat16,
/// which is how NumPy saves it. Throws BadInput.
Tensor parse_npy(std::vector<std::byte> file);

/// What precedes the data. Throws BadInput for a type that NumPy lacks.
std::string npy_header(DType dtype, const Shape& shape);

}  // namespace tilewright
