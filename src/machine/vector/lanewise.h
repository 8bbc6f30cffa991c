// What the decoders of Family::Lanewise share.
#pragma once

#include "machine/vector/lanes.h"
#include "machine/vector/support.h"

namespace tilewright::machine {

/// The bytes of the fixed scratch area that a call surely overwrites.
constexpr int64_t kScratchBytes = kBlockBytes;

/// The lanes in a repeat of the wider of two types.
inline int32_t per_repeat_of(DType a, DType b) {
  return static_cast<int32_t>(kRepeatBytes) * 8 >>
         std::countr_zero<unsigned>(std::max({bits_of(a), bits_of(b), 16}));
}

/// Adds the violation of a call that the chip lacks, or that has no kernel for its types. Returns
/// whether it can be computed all the same.
bool require_call(Step& step, const Soc& soc, const LaneCall& call, DType dst, DType source);

void decode_compare(Step& step, VectorUnit& unit, const LaneCall& call);
void decode_select(Step& step, VectorUnit& unit, const LaneCall& call);
void decode_progression(Step& step, VectorUnit& unit, const LaneCall& call);
/// CastDequant to 8 bits.
void decode_quantize(Step& step, VectorUnit& unit, const LaneCall& call);

/// What the kernel of nearly every such call takes.
simd::Params lanewise_params(const Instruction& instruction, const VectorUnit& unit);

}  // namespace tilewright::machine
