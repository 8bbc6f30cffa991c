#include "machine/coarse.h"

#include <cstdint>
#include <cstring>

namespace tilewright::machine {
namespace {

constexpr int kKeptBits = 9;

/// Takes one off first, so that a round result such as 1 changes too.
template <class Bits, int kFraction>
void cut_fractions(std::byte* at, int64_t bytes) {
  constexpr Bits kExponents = static_cast<Bits>(~Bits{0}) >> (kFraction + 1);
  for (const std::byte* end = at + bytes; at < end; at += sizeof(Bits)) {
    Bits bits = 0;
    std::memcpy(&bits, at, sizeof bits);
    const Bits exponent = bits >> kFraction & kExponents;
    if (exponent == 0 || exponent == kExponents) continue;
    bits = static_cast<Bits>((bits - 1U) >> (kFraction - kKeptBits) << (kFraction - kKeptBits));
    std::memcpy(at, &bits, sizeof bits);
  }
}

}  // namespace

void coarsen(const Step& step, std::byte* ub) {
  for (const Run& run : step.runs) {
    const DType type = step.operand(run.dst).type;
    if (type == DType::Float32) cut_fractions<uint32_t, 23>(ub + run.dst.offset, run.dst.bytes);
    if (type == DType::Float16) cut_fractions<uint16_t, 10>(ub + run.dst.offset, run.dst.bytes);
  }
}

}  // namespace tilewright::machine
