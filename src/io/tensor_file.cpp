// Tensors in files: .npy, or raw bytes.
#include "io/tensor_file.h"

#include <fmt/core.h>

#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "io/npy.h"

namespace tilewright {
namespace {

struct Foreign {
  std::string_view extension;
  std::string_view what;
};

/// Read as raw bytes, these could pass for numbers.
constexpr Foreign kForeign[] = {
    {".npz", "a NumPy archive"}, {".pt", "a PyTorch file"}, {".pth", "a PyTorch file"},
    {".pkl", "a pickle"},        {".csv", "a text file"},   {".txt", "a text file"},
    {".json", "a text file"},    {".gz", "compressed"},     {".safetensors", "a safetensors file"},
};

bool is_npy(const std::string& path) { return lower_case(path).ends_with(".npy"); }

}  // namespace

Tensor read_tensor(const std::string& path) {
  std::vector<std::byte> file = read_bytes(path);
  try {
    if (is_npy(path) || has_npy_magic(file)) return parse_npy(std::move(file));
    for (const auto& [extension, what] : kForeign) {
      if (lower_case(path).ends_with(extension)) {
        throw BadInput(fmt::format("it is {}; give a .npy file or a raw .bin file", what));
      }
    }
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("cannot read '{}': {}", path, error.what()));
  }
  return {DType::None, {}, std::move(file)};
}

void interpret_raw(Tensor& raw, DType dtype, const Shape& shape, const std::string& path) {
  const int64_t needed = byte_count(dtype, shape);
  if (needed != std::ssize(raw.data)) {
    throw BadInput(fmt::format(
        "'{}' holds {}, but {} of shape {} needs {}; the file is cut, or --shape or --dtype is "
        "wrong",
        path, count_of(std::ssize(raw.data), "byte"), name_of(dtype), to_text(shape), needed));
  }
  raw.dtype = dtype;
  raw.shape = shape;
}

std::string header_for(const std::string& path, DType dtype, const Shape& shape) {
  return is_npy(path) ? npy_header(dtype, shape) : "";
}

PendingFile stage_tensor(const std::string& path, const Tensor& tensor) {
  const std::string header = header_for(path, tensor.dtype, tensor.shape);
  return {path, {header, {reinterpret_cast<const char*>(tensor.data.data()), tensor.data.size()}}};
}

}  // namespace tilewright
