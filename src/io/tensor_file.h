// Tensors in files: .npy, or raw bytes. Failures throw BadInput, with the path and the cause.
#pragma once

#include <string>

#include "base/file.h"
#include "base/tensor.h"

namespace tilewright {

/// A raw file says nothing of itself, so its tensor has the type None and no shape.
Tensor read_tensor(const std::string& path);

/// Gives the tensor of a raw file its type and shape, which must account for its size.
void interpret_raw(Tensor& raw, DType dtype, const Shape& shape, const std::string& path);

/// What precedes the data: a .npy header if `path` ends so, and otherwise nothing.
std::string header_for(const std::string& path, DType dtype, const Shape& shape);

/// Commit the result to replace the file.
PendingFile stage_tensor(const std::string& path, const Tensor& tensor);

}  // namespace tilewright
