#include "worker/value_summary.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "simd/kernels.h"

namespace tilewright::worker {
namespace {

constexpr int64_t kChunk = 2048;

void add_value(ValueSummary& summary, double value) {
  if (std::isnan(value)) {
    ++summary.nans;
  } else if (std::isinf(value)) {
    ++summary.infinities;
  } else {
    summary.least = std::min(value, summary.least.value_or(value));
    summary.greatest = std::max(value, summary.greatest.value_or(value));
  }
}

/// Every run pays for this, so a chunk that is all finite goes through vector registers.
void add_floats(ValueSummary& summary, const float* values, int64_t count) {
  using Floats = float __attribute__((vector_size(16)));
  constexpr int64_t kLanes = 4;
  constexpr int64_t kChains = 4;
  if (count == kChunk) {
    std::array<Floats, kChains> least;
    std::memcpy(least.data(), values, sizeof least);
    std::array<Floats, kChains> greatest = least;
    std::array<Floats, kChains> zero{};  // NaN once a value is not finite.
    for (int64_t at = 0; at < kChunk; at += kLanes * kChains) {
#pragma GCC unroll 4
      for (int64_t i = 0; i < kChains; ++i) {
        Floats next;
        std::memcpy(&next, values + at + i * kLanes, sizeof next);
        least[i] = next < least[i] ? next : least[i];
        greatest[i] = next > greatest[i] ? next : greatest[i];
        zero[i] += next * 0;
      }
    }
    const Floats all = zero[0] + zero[1] + zero[2] + zero[3];
    if (all[0] + all[1] + all[2] + all[3] == 0) {
      for (int64_t i = 0; i < kLanes * kChains; ++i) {
        add_value(summary, least[i / kLanes][i % kLanes]);
        add_value(summary, greatest[i / kLanes][i % kLanes]);
      }
      return;
    }
  }
  for (int64_t i = 0; i < count; ++i) add_value(summary, values[i]);
}

ValueSummary of_floats(DType type, const std::byte* data, int64_t count) {
  ValueSummary summary;
  std::array<float, kChunk> chunk;
  for (int64_t done = 0; done < count; done += kChunk) {
    const int64_t length = std::min(kChunk, count - done);
    simd::convert(DType::Float32, chunk.data(), type, data + done * size_of(type), length);
    add_floats(summary, chunk.data(), length);
  }
  return summary;
}

template <class T>
ValueSummary of_integers(const std::byte* data, int64_t count) {
  T least = std::numeric_limits<T>::max();
  T greatest = std::numeric_limits<T>::min();
  for (int64_t i = 0; i < count; ++i) {
    T value;
    std::memcpy(&value, data + i * sizeof value, sizeof value);
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  return {static_cast<double>(least), static_cast<double>(greatest)};
}

ValueSummary one_by_one(DType type, const std::byte* data, int64_t count) {
  ValueSummary summary;
  for (int64_t i = 0; i < count; ++i) {
    if (type == DType::Int4) {
      const std::byte nibble = data[i / 2] >> (i % 2 * 4);
      add_value(summary, load_element(type, &nibble));
    } else {
      add_value(summary, load_element(type, data + i * size_of(type)));
    }
  }
  return summary;
}

}  // namespace

ValueSummary summarise(DType type, const std::byte* data, int64_t count) {
  if (count == 0) return {};
  switch (type) {
    case DType::Float16:
    case DType::BFloat16:
    case DType::Float32:
      return of_floats(type, data, count);
    case DType::Complex32:
      return of_floats(DType::Float16, data, 2 * count);
    case DType::Complex64:
      return of_floats(DType::Float32, data, 2 * count);
    case DType::Complex128:
      return one_by_one(DType::Float64, data, 2 * count);
    case DType::Bool:
    case DType::UInt8:
      return of_integers<uint8_t>(data, count);
    case DType::Int8:
      return of_integers<int8_t>(data, count);
    case DType::Int16:
      return of_integers<int16_t>(data, count);
    case DType::Int32:
      return of_integers<int32_t>(data, count);
    case DType::Int64:
      return of_integers<int64_t>(data, count);
    default:
      return one_by_one(type, data, count);
  }
}

}  // namespace tilewright::worker
