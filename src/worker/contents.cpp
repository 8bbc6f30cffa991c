#include "worker/contents.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

namespace tilewright::worker {
namespace {

/// A prime, so that no tiling's stride lines up with the repetition.
constexpr int64_t kSeededElements = 65521;

/// The type that holds one part of a complex number, or two int4 elements.
DType storage_of(DType type) {
  switch (type) {
    case DType::Complex32:
      return DType::Float16;
    case DType::Complex64:
      return DType::Float32;
    case DType::Complex128:
      return DType::Float64;
    case DType::Int4:
      return DType::Int8;
    default:
      return type;
  }
}

std::vector<std::byte> make_pattern(int position, DType type, double low, double high) {
  const DType storage = storage_of(type);
  const size_t size = size_of(storage);
  const bool constant = position < 0;
  std::vector<std::byte> bytes(size_of(type) * (constant ? 1 : kSeededElements));
  // The standard fixes this engine's output, unlike that of its distributions.
  std::mt19937_64 engine(position + 1);
  const auto draw = [&] {
    const double unit = static_cast<double>(engine() >> 11) * 0x1p-53;
    if (constant) return low;
    if (is_floating(storage)) return low + unit * (high - low);
    return std::min(high,
                    std::ceil(low) + std::floor(unit * (std::floor(high) - std::ceil(low) + 1)));
  };
  for (size_t at = 0; at < (constant ? size : bytes.size()); at += size) {
    store_element(storage, draw(), &bytes[at]);
    if (type != DType::Int4) continue;
    bytes[at] =
        (bytes[at] & std::byte{0xF}) | static_cast<std::byte>(static_cast<int>(draw()) << 4);
  }
  return bytes;
}

}  // namespace

std::span<const std::byte> Contents::of_input(const Argument& input, int position, DType type) {
  if (input.data) return *input.data;
  if (input.fill) return constant(*input.fill, type);
  if (input.range) return pattern(position, type, input.range->first, input.range->second);
  if (type == DType::Bool) return pattern(position, type, 0, 1);
  return is_floating(storage_of(type)) ? pattern(position, type, 0.5, 2)
                                       : pattern(position, type, 1, 4);
}

std::span<const std::byte> Contents::constant(double value, DType type) {
  return pattern(-1, type, value, value);
}

std::span<const std::byte> Contents::pattern(int position, DType type, double low, double high) {
  auto& bytes =
      patterns_[{position, type, std::bit_cast<uint64_t>(low), std::bit_cast<uint64_t>(high)}];
  if (bytes.empty()) bytes = make_pattern(position, type, low, high);
  return bytes;
}

void Contents::trim() {
  constexpr size_t kMostPatterns = 256;
  if (patterns_.size() > kMostPatterns) patterns_.clear();
}

}  // namespace tilewright::worker
