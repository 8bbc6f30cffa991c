// Plain scalar arithmetic to hold the kernels against, and a way to run them on every target.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "simd/kernels.h"

namespace tilewright::simd::reference {

/// Holds every value of every element type exactly.
using Real = long double;

Real value_of(DType type, uint64_t bits);

/// `value` must be one that the type has. An integer wraps.
uint64_t bits_of(DType type, Real value);

Real to_whole(Real value, abi::Rounding mode);

/// The value of `type` that `mode` chooses. An integer saturates.
Real round_to(DType type, Real value, abi::Rounding mode = abi::Rounding::Rint);

/// The same number with the same sign, or both NaN.
bool same(Real a, Real b);

/// Every fourth is an extreme of the type, every fourth is any bits, and the rest are moderate.
std::vector<uint64_t> sample(DType type, size_t count, std::mt19937_64& random);

using Bytes = std::vector<std::byte>;

Bytes pack(DType type, const std::vector<uint64_t>& lanes);
std::vector<uint64_t> unpack(DType type, const Bytes& bytes, size_t lanes);

/// Runs the current target's kernel on lanes given as bits. Every source has the type `source`.
std::vector<uint64_t> run(abi::LaneOp op, DType dst, DType source,
                          const std::vector<std::vector<uint64_t>>& sources, const Params& params);

/// Calls `test` with each SIMD target of this build that the processor has, the best first.
void on_each_target(const std::function<void()>& test);

}  // namespace tilewright::simd::reference
