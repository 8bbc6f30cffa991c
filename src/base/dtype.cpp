// Element types by name, and single elements as numbers.
#include "base/dtype.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "tilewright_abi/narrow_float.h"

namespace tilewright {
namespace {

/// In the order of DType. The first name is ours, and the rest are aliases.
constexpr std::array<std::string_view, 4> kNames[] = {
    {"none"},
    {"float16", "fp16", "half", "f16"},
    {"bfloat16", "bf16"},
    {"float32", "fp32", "float", "f32"},
    {"float64", "fp64", "double", "f64"},
    {"int4", "int4b"},
    {"int8", "i8", "s8"},
    {"int16", "i16", "s16", "short"},
    {"int32", "i32", "s32", "int"},
    {"int64", "i64", "s64", "long"},
    {"uint8", "u8"},
    {"uint16", "u16"},
    {"uint32", "u32"},
    {"uint64", "u64"},
    {"bool"},
    {"complex32"},
    {"complex64"},
    {"complex128"},
    {"bit"},
};
static_assert(std::size(kNames) == std::size(kDTypeBits));

template <class T>
T load(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

template <class T>
void store(T value, std::byte* at) {
  std::memcpy(at, &value, sizeof value);
}

using Half = abi::NarrowFloat<5>;
using BFloat16 = abi::NarrowFloat<8>;

template <class T>
T saturate(double value) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(value)) return 0;
  value = std::nearbyint(value);
  if (value <= static_cast<double>(Limits::min())) return Limits::min();
  if (value >= static_cast<double>(Limits::max())) return Limits::max();
  return static_cast<T>(value);
}

}  // namespace

std::string_view name_of(DType type) { return kNames[static_cast<int>(type)][0]; }

DType parse_dtype(std::string_view name) {
  std::string wanted = lower_case(name);
  for (const std::string_view prefix : {"ge::", "dt_", "torch.", "numpy.", "np."}) {
    if (wanted.starts_with(prefix)) wanted.erase(0, prefix.size());
  }
  if (wanted.ends_with("_t")) wanted.resize(wanted.size() - 2);
  std::vector<std::string> known;
  for (int type = 1; type < static_cast<int>(DType::Bit); ++type) {
    const auto& names = kNames[type];
    if (!wanted.empty() && std::ranges::count(names, wanted) > 0) return static_cast<DType>(type);
    known.emplace_back(names[0]);
  }
  throw BadInput(unknown_name(tr("type", "数据类型"), name, known));
}

double load_element(DType type, const std::byte* at) {
  switch (type) {
    case DType::Float16:
    case DType::Complex32:
      return load<Half>(at);
    case DType::BFloat16:
      return load<BFloat16>(at);
    case DType::Float32:
    case DType::Complex64:
      return load<float>(at);
    case DType::Float64:
    case DType::Complex128:
      return load<double>(at);
    case DType::Int4:
      return ((load<uint8_t>(at) & 15) ^ 8) - 8;
    case DType::Int8:
      return load<int8_t>(at);
    case DType::Int16:
      return load<int16_t>(at);
    case DType::Int32:
      return load<int32_t>(at);
    case DType::Int64:
      return static_cast<double>(load<int64_t>(at));
    case DType::UInt8:
    case DType::Bool:
    case DType::Bit:
      return load<uint8_t>(at);
    case DType::UInt16:
      return load<uint16_t>(at);
    case DType::UInt32:
      return load<uint32_t>(at);
    case DType::UInt64:
      return static_cast<double>(load<uint64_t>(at));
    case DType::None:
      break;
  }
  return 0;
}

void store_element(DType type, double value, std::byte* at) {
  switch (type) {
    case DType::Float16:
      return store(Half::narrow(value), at);
    case DType::BFloat16:
      return store(BFloat16::narrow(value), at);
    case DType::Float32:
      return store(static_cast<float>(value), at);
    case DType::Float64:
      return store(value, at);
    case DType::Int4:
      return store(static_cast<uint8_t>(saturate<int8_t>(std::clamp(value, -8.0, 7.0)) & 15), at);
    case DType::Int8:
      return store(saturate<int8_t>(value), at);
    case DType::Int16:
      return store(saturate<int16_t>(value), at);
    case DType::Int32:
      return store(saturate<int32_t>(value), at);
    case DType::Int64:
      return store(saturate<int64_t>(value), at);
    case DType::UInt8:
      return store(saturate<uint8_t>(value), at);
    case DType::UInt16:
      return store(saturate<uint16_t>(value), at);
    case DType::UInt32:
      return store(saturate<uint32_t>(value), at);
    case DType::UInt64:
      return store(saturate<uint64_t>(value), at);
    case DType::Bool:
    case DType::Bit:
      return store(static_cast<uint8_t>(value != 0), at);
    case DType::Complex32:
      return store(std::array<uint16_t, 2>{Half::narrow(value), 0}, at);
    case DType::Complex64:
      return store(std::array<float, 2>{static_cast<float>(value), 0}, at);
    case DType::Complex128:
      return store(std::array<double, 2>{value, 0}, at);
    case DType::None:
      return;
  }
}

}  // namespace tilewright
