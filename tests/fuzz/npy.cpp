// Whatever is read from a .npy file is whole, and survives being written and read again.
#include "io/npy.h"

#include <string>

#include "fuzz.h"

namespace tilewright {
namespace {

std::vector<std::byte> bytes_of(std::string_view text) {
  const auto* start = reinterpret_cast<const std::byte*>(text.data());
  return {start, start + text.size()};
}

}  // namespace

void fuzz(std::string_view input) {
  const Tensor tensor = parse_npy(bytes_of(input));
  require(std::ssize(tensor.data) == byte_count(tensor.dtype, tensor.shape));
  std::vector<std::byte> file = bytes_of(npy_header(tensor.dtype, tensor.shape));
  file.insert(file.end(), tensor.data.begin(), tensor.data.end());
  const Tensor again = parse_npy(file);
  require(again.dtype == tensor.dtype && again.shape == tensor.shape && again.data == tensor.data);
}

}  // namespace tilewright
