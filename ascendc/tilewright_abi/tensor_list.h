// What the kernel's pointer to a dynamic input or output leads to.
#pragma once

#include <cstdint>

namespace tilewright::abi {

struct ListedTensor {
  uint8_t* data;
  uint64_t rank;
  const int64_t* dims;
};

struct TensorList {
  uint64_t size;
  const ListedTensor* tensors;
};

}  // namespace tilewright::abi
