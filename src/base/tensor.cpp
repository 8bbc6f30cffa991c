// Shapes, and tensors in host memory.
#include "base/tensor.h"

#include <algorithm>

#include "base/error.h"

namespace tilewright {

int64_t element_count(const Shape& shape) {
  if (std::ranges::any_of(shape, [](int64_t dim) { return dim < 0; })) {
    throw BadInput(tr("shape {} has a negative dimension", "形状 {} 含有负的维度", to_text(shape)));
  }
  if (std::ranges::count(shape, 0) > 0) return 0;
  int64_t count = 1;
  for (const int64_t dim : shape) {
    if (__builtin_mul_overflow(count, dim, &count)) {
      throw BadInput(tr("shape {} overflows: it has more than 2^63 - 1 elements",
                        "形状 {} 溢出：超过了 2^63 - 1 个元素", to_text(shape)));
    }
  }
  return count;
}

int64_t byte_count(DType type, const Shape& shape) {
  const int64_t count = element_count(shape);
  if (type == DType::Int4) return count / 2 + count % 2;
  int64_t bytes = 0;
  if (__builtin_mul_overflow(count, int64_t{size_of(type)}, &bytes)) {
    throw BadInput(tr("shape {} overflows: it has more than 2^63 - 1 bytes",
                      "形状 {} 溢出：超过了 2^63 - 1 字节", to_text(shape)));
  }
  return bytes;
}

std::string to_text(const Shape& shape) {
  if (shape.empty()) return "[]";
  std::string text;
  for (const int64_t dim : shape) text.append(text.empty() ? "" : ",").append(std::to_string(dim));
  return text;
}

}  // namespace tilewright
