#include "worker/contents.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <numeric>
#include <random>
#include <utility>

#include "machine/junk.h"

namespace tilewright::worker {
namespace {

/// A prime, so that no tiling's stride lines up with the repetition.
constexpr int64_t kSeededElements = 65521;
/// A longer tensor repeats what is made for one case.
constexpr int64_t kMostHeldElements = 1 << 22;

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

/// From 0 up to 1. The standard fixes this engine's output, unlike that of its distributions.
double draw_unit(std::mt19937_64& engine) { return static_cast<double>(engine() >> 11) * 0x1p-53; }

/// An element of an unusual kind, from a uniform `unit`. Each input has its own period, so that
/// their zeros and NaNs meet only now and then.
double unusual_number(Values values, bool floating, double unit, int64_t index, int position) {
  constexpr double kSpecials[] = {NAN, INFINITY, -INFINITY};
  const double sign = unit < 0.5 ? 1 : -1;
  const double size = std::abs(2 * unit - 1);
  const int64_t period = 2 * position + 3;
  if (values == Values::Special) {
    const int64_t apart = 8 * period - 1;
    const int64_t shifted = index + position;
    return shifted % apart == 0 ? kSpecials[shifted / apart % 3] : 0.5 + 1.5 * unit;
  }
  // A run of zeros makes whole rows of them.
  if (values == Values::Zeros && (index % period == 0 || index / 256 % 4 == 1)) return 0;
  if (values != Values::Wide) return sign * (floating ? 2 * size : std::ceil(4 * size));
  // Even a short tensor holds a value near each end, beyond the range of Exp in float32.
  if (floating && index % 61 - 2 * position == 1) return 96 + 32 * size;
  if (floating && index % 61 - 2 * position == 2) return -96 - 32 * size;
  return sign * (floating ? std::exp2(15 * size - 8) : std::floor(std::exp2(7 * size)));
}

/// A large row comes before a small one, so that what is carried over from it shows.
std::vector<double> rows_of_many_scales(const Shape& shape, int position) {
  struct Row {
    double low;
    double high;
  };
  constexpr Row kRows[] = {{-128, -32},      {32, 128}, {-0x1p-5, 0x1p-5}, {-2, -0.5}, {-32, 32},
                           {0x1p-7, 0x1p-5}, {-2, 2}};
  const int64_t length = std::clamp<int64_t>(shape.back(), 1, kMostHeldElements);
  const int64_t period = std::min<int64_t>(9 * std::ssize(kRows) * length, kMostHeldElements);
  std::vector<double> numbers(std::clamp<int64_t>(element_count(shape), 1, period));
  std::mt19937_64 engine(position + 1);
  for (int64_t i = 0; i < std::ssize(numbers); ++i) {
    const Row& row = kRows[(i / length + 3 * position) % std::ssize(kRows)];
    numbers[i] = row.low + draw_unit(engine) * (row.high - row.low);
  }
  return numbers;
}

/// Steps through the range by a stride that shares no factor with its size.
std::vector<double> distinct_numbers(std::pair<double, double> range, int64_t count) {
  const double first = std::ceil(range.first);
  const auto size =
      static_cast<int64_t>(std::clamp(std::floor(range.second) - first + 1, 1.0, 0x1p53));
  int64_t stride = size * 5 / 8 + 1;
  while (std::gcd(stride, size) != 1) ++stride;
  std::vector<double> numbers(std::clamp<int64_t>(count, 1, std::min(size, kMostHeldElements)));
  int64_t at = size - 1;
  for (double& number : numbers) {
    number = first + static_cast<double>(at);
    for (at += stride; at >= size;) at -= size;
  }
  return numbers;
}

std::vector<std::byte> make_pattern(int position, DType type, double low, double high,
                                    Values values) {
  const DType storage = storage_of(type);
  const size_t size = size_of(storage);
  const bool constant = position < 0;
  std::vector<std::byte> bytes(size_of(type) * (constant ? 1 : kSeededElements));
  std::mt19937_64 engine(position + 1);
  int64_t index = 0;
  const auto draw = [&] {
    const double unit = draw_unit(engine);
    if (constant) return low;
    if (values != Values::Usual) {
      return unusual_number(values, is_floating(storage), unit, index++, position);
    }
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

std::span<const std::byte> Contents::of_input(const Argument& input, int position, DType type,
                                              Values values) {
  if (input.data) return *input.data;
  if (input.fill) return constant(*input.fill, type);
  if (!input.list.empty()) return hold(type, {input.list.begin(), input.list.end()});
  if (input.range && input.distinct) {
    return hold(type, distinct_numbers(*input.range, element_count(input.shape.value())));
  }
  if (input.range) return pattern(position, type, input.range->first, input.range->second);
  if (values == Values::Rows) return hold(type, rows_of_many_scales(input.shape.value(), position));
  if (type == DType::Bool) return pattern(position, type, 0, 1);
  return is_floating(storage_of(type)) ? pattern(position, type, 0.5, 2, values)
                                       : pattern(position, type, 1, 4, values);
}

std::span<const std::byte> Contents::constant(double value, DType type) {
  return pattern(-1, type, value, value);
}

std::span<const std::byte> Contents::pattern(int position, DType type, double low, double high,
                                             Values values) {
  ++asked_;
  auto& bytes = patterns_[{position, type, std::bit_cast<uint64_t>(low),
                           std::bit_cast<uint64_t>(high), values}];
  if (bytes.empty()) bytes = make_pattern(position, type, low, high, values);
  return bytes;
}

std::span<const std::byte> Contents::hold(DType type, const std::vector<double>& numbers) {
  std::vector<std::byte>& bytes = held_.emplace_back(numbers.size() * size_of(type));
  for (size_t i = 0; i < numbers.size(); ++i) {
    store_element(storage_of(type), numbers[i], &bytes[i * size_of(type)]);
  }
  return bytes;
}

const std::byte* Contents::filled(size_t position, std::span<const std::byte> pattern,
                                  int64_t bytes) {
  auto& [data, period] = filled_[position];
  const bool holds_it = period == pattern.size() && std::ssize(data) >= bytes &&
                        std::equal(pattern.begin(), pattern.end(), data.begin());
  if (!holds_it) {
    period = pattern.size();
    data.resize(std::max<size_t>({static_cast<size_t>(bytes), period, 1}));
    machine::fill_repeating(data.data(), std::ssize(data), pattern);
  }
  return data.data();
}

void Contents::trim() {
  held_.clear();
  // The next case probably needs as many as the last, in each of a few types.
  constexpr size_t kSparePatterns = 256;
  if (patterns_.size() > kSparePatterns + 8 * std::exchange(asked_, 0)) patterns_.clear();
}

}  // namespace tilewright::worker
