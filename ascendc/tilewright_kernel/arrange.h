// The vector calls that move elements about: gathers, transposes and broadcasts.
#pragma once

#include "tilewright_abi/arrange_ops.h"
#include "tilewright_kernel/constants.h"
#include "tilewright_kernel/pipe.h"

namespace tilewright::abi {

/// An instruction of Family::Arrange or Family::Compound, under construction.
struct Call : Instruction {
  template <class... Operands>
  Call(ArrangeOp what, Site at, int64_t times, int64_t length, Operands... all)
      : Instruction{at,          Family::Arrange,
                    Form::Count, static_cast<uint16_t>(what),
                    0,           nullptr,
                    length,      times,
                    {},          0,
                    {},          {all...}} {}

  template <class... Operands>
  Call(CompoundOp what, Site at, int64_t times, int64_t length, Operands... all)
      : Call(static_cast<ArrangeOp>(what), at, times, length, all...) {
    family = Family::Compound;
  }

  /// Sets the fields that only this operation has.
  Call& with(GatherMaskFields fields) { return gather_mask = fields, *this; }
  Call& with(TransposeFields fields) { return transpose = fields, *this; }
  Call& with(BlockTransposeFields fields) { return block_transpose = fields, *this; }
  Call& with(BroadcastFields fields) { return broadcast = fields, *this; }
  Call& with(ByteSelectFields fields) { return byte_select = fields, *this; }
  Call& with(SortFields fields) { return sort = fields, *this; }
  Call& with(MergeFields fields) { return merge = fields, *this; }
  Call& with(RowFields fields) { return rows = fields, *this; }
  Call& with(bool RowFields::*flag, bool on) { return rows.*flag = on, *this; }

  Call& with_scalar(uint64_t bits) { return scalar = bits, *this; }

  template <class T>
  Call& with_temporary(const AscendC::LocalTensor<T>& temporary) {
    operands[kTemporary] = operand_of(temporary);
    temporary_bytes = temporary.GetLength();
    return *this;
  }

  Call& masked(uint64_t lanes) {
    form = Form::Prefix;
    count = static_cast<int64_t>(lanes);
    return *this;
  }

  Call& masked(const uint64_t* bits) {
    form = Form::Bits;
    lane_mask[0] = bits[0];
    lane_mask[1] = bits_of(operands[0].type) > 16 ? 0 : bits[1];
    return *this;
  }

  uint64_t issue() const { return tw_issue(this); }
};

/// The tensor that a result of GetPhyAddr points into.
template <class T>
AscendC::LocalTensor<T> tensor_at(const void* pointer) {
  return AscendC::LocalTensor<T>(tw_ub_view(pointer));
}

}  // namespace tilewright::abi

namespace AscendC {

struct GatherRepeatParams {
  GatherRepeatParams() = default;
  constexpr GatherRepeatParams(uint8_t block_stride, uint8_t repeat_stride)
      : dstBlkStride(block_stride), dstRepStride(repeat_stride) {}

  uint8_t dstBlkStride = 1;
  uint16_t dstRepStride = 8;
};

struct BrcbRepeatParams {
  BrcbRepeatParams() = default;
  constexpr BrcbRepeatParams(uint16_t block_stride, uint16_t repeat_stride)
      : dstBlkStride(block_stride), dstRepStride(repeat_stride) {}

  uint16_t dstBlkStride = 1;
  uint16_t dstRepStride = 8;
};

struct GatherMaskParams {
  GatherMaskParams() = default;
  constexpr GatherMaskParams(uint8_t block_stride, uint16_t repeats, uint16_t repeat_stride,
                             uint8_t pattern_stride)
      : src0BlockStride(block_stride),
        repeatTimes(repeats),
        src0RepeatStride(repeat_stride),
        src1RepeatStride(pattern_stride) {}

  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = 8;
  uint8_t src1RepeatStride = 8;
};

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<uint32_t>& offsets, uint32_t base, uint32_t count, TW_HERE) {
  using namespace tilewright::abi;
  Call(ArrangeOp::Gather, site, 1, count, operand_of(dst), operand_of(src), operand_of(offsets))
      .with_scalar(base)
      .issue();
}

/// `mask` is a count of lanes, or an array of bits.
template <class T, class Mask>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<uint32_t>& offsets, uint32_t base, Mask mask, uint8_t repeats,
            uint16_t dst_stride, TW_HERE) {
  using namespace tilewright::abi;
  Call(ArrangeOp::Gather, site, repeats, 0, operand_of(dst, 1, dst_stride), operand_of(src),
       operand_of(offsets))
      .with_scalar(base)
      .masked(mask)
      .issue();
}

template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offsets, uint32_t base, uint32_t count, TW_HERE) {
  using namespace tilewright::abi;
  Call(ArrangeOp::Scatter, site, 1, count, operand_of(dst), operand_of(src), operand_of(offsets))
      .with_scalar(base)
      .issue();
}

template <class T, class Mask>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offsets, uint32_t base, Mask mask, uint8_t repeats,
             uint8_t src_stride, TW_HERE) {
  using namespace tilewright::abi;
  Call(ArrangeOp::Scatter, site, repeats, 0, operand_of(dst), operand_of(src, 1, src_stride),
       operand_of(offsets))
      .with_scalar(base)
      .masked(mask)
      .issue();
}

template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offsets, uint8_t repeats,
             const GatherRepeatParams& params, TW_HERE) {
  using namespace tilewright::abi;
  Call(ArrangeOp::Gatherb, site, repeats, 0,
       operand_of(dst, params.dstBlkStride, params.dstRepStride), operand_of(src),
       operand_of(offsets))
      .issue();
}

template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeats,
          const BrcbRepeatParams& params, TW_HERE) {
  using namespace tilewright::abi;
  Call(ArrangeOp::Brcb, site, repeats, 0, operand_of(dst, params.dstBlkStride, params.dstRepStride),
       operand_of(src))
      .issue();
}

template <class T, class U, GatherMaskMode = GatherMaskMode::VERSION_V2>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& pattern,
                bool counter_mode, uint32_t count, const GatherMaskParams& params, uint64_t& kept,
                TW_HERE) {
  using namespace tilewright::abi;
  Call call(ArrangeOp::GatherMask, site, params.repeatTimes, count, operand_of(dst),
            operand_of(src, params.src0BlockStride, params.src0RepeatStride),
            operand_of(pattern, 1, params.src1RepeatStride));
  kept = (counter_mode ? call : call.masked(count_of<T>(ONE_REPEAT_BYTE_SIZE))).issue();
}

template <class T, GatherMaskMode = GatherMaskMode::VERSION_V2>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern,
                bool counter_mode, uint32_t count, const GatherMaskParams& params, uint64_t& kept,
                TW_HERE) {
  using namespace tilewright::abi;
  Call call(ArrangeOp::GatherMask, site, params.repeatTimes, count, operand_of(dst),
            operand_of(src, params.src0BlockStride, params.src0RepeatStride));
  call.with(GatherMaskFields{pattern});
  kept = (counter_mode ? call : call.masked(count_of<T>(ONE_REPEAT_BYTE_SIZE))).issue();
}

inline int64_t GetGatherMaskRemainCount(TW_HERE) {
  using namespace tilewright::abi;
  return static_cast<int64_t>(Call(ArrangeOp::KeptCount, site, 0, 0).issue());
}

template <class T, int32_t kRank, int32_t kAxis, bool kReuseSource = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dst_shape,
               const uint32_t* src_shape, const LocalTensor<uint8_t>& temporary, TW_HERE) {
  static_assert(kRank == 1 || kRank == 2, "Broadcast takes one or two dimensions");
  using namespace tilewright::abi;
  Call(ArrangeOp::Broadcast, site, kRank == 2 ? dst_shape[0] : 1, dst_shape[kRank - 1],
       operand_of(dst), operand_of(src))
      .with(BroadcastFields{kRank == 2 ? src_shape[0] : 1, src_shape[kRank - 1],
                            kRank == 2 ? kAxis : 1})
      .with_temporary(temporary)
      .issue();
}

template <class T, int32_t kRank, int32_t kAxis, bool kReuseSource = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dst_shape,
               const uint32_t* src_shape, TW_HERE) {
  Broadcast<T, kRank, kAxis>(dst, src, dst_shape, src_shape, tilewright::abi::stack_tensor(site),
                             site);
}

// Its name before CANN 8.1.

template <class T, int32_t kRank, int32_t kAxis, bool kReuseSource = false>
void BroadCast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dst_shape,
               const uint32_t* src_shape, const LocalTensor<uint8_t>& temporary, TW_HERE) {
  Broadcast<T, kRank, kAxis>(dst, src, dst_shape, src_shape, temporary, site);
}

template <class T, int32_t kRank, int32_t kAxis, bool kReuseSource = false>
void BroadCast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dst_shape,
               const uint32_t* src_shape, TW_HERE) {
  Broadcast<T, kRank, kAxis>(dst, src, dst_shape, src_shape, site);
}

struct SelectWithBytesMaskShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

}  // namespace AscendC

namespace tilewright::abi {

template <class T, class U>
void select_by_bytes(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                     T scalar, bool scalar_if, const AscendC::LocalTensor<U>& mask,
                     const AscendC::LocalTensor<uint8_t>& temporary,
                     const AscendC::SelectWithBytesMaskShapeInfo& shape, Site site) {
  Call(ArrangeOp::SelectWithBytesMask, site, shape.firstAxis, shape.srcLastAxis, operand_of(dst),
       operand_of(src), operand_of(mask))
      .with_scalar(bits_of_value(scalar))
      .with(ByteSelectFields{shape.maskLastAxis, scalar_if})
      .with_temporary(temporary)
      .issue();
}

}  // namespace tilewright::abi

namespace AscendC {

#define TILEWRIGHT_SELECT_BY_BYTES(Name)                                                          \
  template <class T, class U, bool kReuseMask = true>                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& if_clear,                            \
            tilewright::abi::Converted<T> if_set, const LocalTensor<U>& mask,                     \
            const LocalTensor<uint8_t>& temporary, const SelectWithBytesMaskShapeInfo& shape,     \
            TW_HERE) {                                                                            \
    tilewright::abi::select_by_bytes(dst, if_clear, if_set, true, mask, temporary, shape, site);  \
  }                                                                                               \
  template <class T, class U, bool kReuseMask = true>                                             \
  void Name(const LocalTensor<T>& dst, tilewright::abi::Converted<T> if_clear,                    \
            const LocalTensor<T>& if_set, const LocalTensor<U>& mask,                             \
            const LocalTensor<uint8_t>& temporary, const SelectWithBytesMaskShapeInfo& shape,     \
            TW_HERE) {                                                                            \
    tilewright::abi::select_by_bytes(dst, if_set, if_clear, false, mask, temporary, shape, site); \
  }

TILEWRIGHT_SELECT_BY_BYTES(Select)
TILEWRIGHT_SELECT_BY_BYTES(SelectWithBytesMask)
#undef TILEWRIGHT_SELECT_BY_BYTES

}  // namespace AscendC
