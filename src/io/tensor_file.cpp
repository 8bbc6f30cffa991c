// Tensors in files: .npy, or raw bytes.
#include "io/tensor_file.h"

#include <utility>

#include "base/error.h"
#include "base/rule_table.h"
#include "base/text.h"
#include "io/npy.h"

namespace tilewright {
namespace {

struct Foreign {
  std::string_view extension;
  Wording what;
};

constexpr Wording kPyTorch = {"a PyTorch file", "PyTorch 文件"};
constexpr Wording kText = {"a text file", "文本文件"};

/// Read as raw bytes, these could pass for numbers.
constexpr Foreign kForeign[] = {
    {".npz", {"a NumPy archive", "NumPy 归档文件"}},
    {".pt", kPyTorch},
    {".pth", kPyTorch},
    {".pkl", {"a pickle", "pickle 文件"}},
    {".csv", kText},
    {".txt", kText},
    {".json", kText},
    {".gz", {"compressed", "gzip 压缩文件"}},
    {".safetensors", {"a safetensors file", "safetensors 文件"}},
};

bool is_npy(const std::string& path) { return lower_case(path).ends_with(".npy"); }

}  // namespace

Tensor read_tensor(const std::string& path) {
  std::vector<std::byte> file = read_bytes(path);
  try {
    if (is_npy(path) || has_npy_magic(file)) return parse_npy(std::move(file));
    for (const auto& [extension, what] : kForeign) {
      if (lower_case(path).ends_with(extension)) {
        throw BadInput(tr("it is {0}; give a .npy file or a raw .bin file",
                          "不支持这种文件（{1}）；请提供 .npy 文件或 .bin 裸数据文件", what.english,
                          what.chinese));
      }
    }
  } catch (const BadInput& error) {
    throw BadInput(tr("cannot read '{}': {}", "无法读取“{}”：{}", path, error.message()));
  }
  return {DType::None, {}, std::move(file)};
}

void interpret_raw(Tensor& raw, DType dtype, const Shape& shape, const std::string& path) {
  const int64_t needed = byte_count(dtype, shape);
  if (needed != std::ssize(raw.data)) {
    throw BadInput(
        tr("'{}' holds {}, but {} of shape {} needs {}; the file is cut, or --shape or --dtype is "
           "wrong",
           "“{}”有 {}，但类型为 {}、形状为 {} 的张量需要 {} 字节；可能是文件被截断，或 "
           "--shape、--dtype 有误",
           path, count_of(std::ssize(raw.data), "byte", "字节"), name_of(dtype), to_text(shape),
           needed));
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
