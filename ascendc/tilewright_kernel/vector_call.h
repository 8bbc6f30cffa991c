// The strides and masks of vector calls, and the builder that makes an instruction of them.
#pragma once

#include "tilewright_abi/vector_ops.h"
#include "tilewright_kernel/constants.h"
#include "tilewright_kernel/tensor.h"

namespace AscendC {

constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

// The strides that are uint32_t here have 8 bits on the device. A call cuts them, and says so.

struct UnaryRepeatParams {
  constexpr UnaryRepeatParams() = default;
  constexpr UnaryRepeatParams(uint16_t dst_block, uint16_t src_block, uint32_t dst_repeat,
                              uint32_t src_repeat, bool half_block = false)
      : dstBlkStride(dst_block),
        srcBlkStride(src_block),
        dstRepStride(dst_repeat),
        srcRepStride(src_repeat),
        halfBlock(half_block) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint16_t dstBlkStride = 1, srcBlkStride = 1;
  uint32_t dstRepStride = 8, srcRepStride = 8;
  bool repeatStrideMode = false, strideSizeMode = false, halfBlock = false;
};

struct BinaryRepeatParams {
  constexpr BinaryRepeatParams() = default;
  constexpr BinaryRepeatParams(uint32_t dst_block, uint32_t src0_block, uint32_t src1_block,
                               uint32_t dst_repeat, uint32_t src0_repeat, uint32_t src1_repeat)
      : dstBlkStride(dst_block),
        src0BlkStride(src0_block),
        src1BlkStride(src1_block),
        dstRepStride(dst_repeat),
        src0RepStride(src0_repeat),
        src1RepStride(src1_repeat) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint32_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
  uint32_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
  bool repeatStrideMode = false, strideSizeMode = false;
};

struct CopyRepeatParams {
  constexpr CopyRepeatParams() = default;
  constexpr CopyRepeatParams(uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat,
                             uint16_t src_repeat)
      : dstStride(dst_block),
        srcStride(src_block),
        dstRepeatSize(dst_repeat),
        srcRepeatSize(src_repeat) {}

  uint16_t dstStride = 1, srcStride = 1, dstRepeatSize = 8, srcRepeatSize = 8;
};

}  // namespace AscendC

namespace tilewright::abi {

/// Either kind of mask, so that one overload serves both: a count of lanes, or an array of bits.
struct MaskArgument {
  template <class N, std::enable_if_t<std::is_convertible_v<N, uint64_t>, int> = 0>
  MaskArgument(const N& lanes) : lanes(static_cast<uint64_t>(lanes)) {}  // NOLINT
  template <class N, std::enable_if_t<std::is_same_v<N, uint64_t>, int> = 0>
  MaskArgument(const N* bits) : bits(bits) {}  // NOLINT

  uint64_t lanes = 0;
  const uint64_t* bits = nullptr;
};

/// Builds one instruction. Its members are set one by one, which is quicker than clearing it all.
class VectorCall {
 public:
  VectorCall(LaneOp op, const char* name, Site site)
      : VectorCall(Family::Lanewise, static_cast<uint16_t>(op), name, site) {}
  VectorCall(ReduceOp op, const char* name, Site site)
      : VectorCall(Family::Reduce, static_cast<uint16_t>(op), name, site) {}
  VectorCall(RegisterOp op, const char* name, Site site)
      : VectorCall(Family::Register, static_cast<uint16_t>(op), name, site) {}

  /// The count form. If the call does not set the mask, the register decides.
  VectorCall& first(uint32_t count, bool sets_mask = true) {
    instruction_.form = sets_mask ? Form::Count : Form::Register;
    instruction_.count = count;
    return *this;
  }

  /// The repeat form. A repeat of wide elements has only the first word of a bit mask.
  VectorCall& repeat(MaskArgument mask, int64_t repeats, bool sets_mask, bool two_words) {
    instruction_.form = !sets_mask ? Form::Register : mask.bits ? Form::Bits : Form::Prefix;
    instruction_.count = static_cast<uint32_t>(mask.lanes);
    instruction_.repeats = repeats;
    return sets_mask && mask.bits ? bits(mask.bits[0], two_words ? mask.bits[1] : 0) : *this;
  }

  VectorCall& bits(uint64_t low, uint64_t high) {
    instruction_.lane_mask[0] = low;
    instruction_.lane_mask[1] = high;
    return *this;
  }

  template <class Mode>
  VectorCall& mode(Mode mode) {
    instruction_.lanewise.mode = static_cast<uint8_t>(mode);
    return *this;
  }

  VectorCall& from_register() {
    instruction_.lanewise.from_register = true;
    return *this;
  }

  VectorCall& dequantizing(bool by_table, bool high_half) {
    instruction_.lanewise.scales_by_table = by_table;
    instruction_.lanewise.fills_high_half = high_half;
    return *this;
  }

  template <class T>
  VectorCall& difference(T value) {
    instruction_.lanewise.difference = bits_of_value(value);
    return *this;
  }

  template <class Type, class Order>
  VectorCall& reducing(Type type, Order order) {
    instruction_.reduce = {static_cast<Fold>(type), static_cast<Report>(order)};
    return *this;
  }

  VectorCall& turning(bool on) {
    instruction_.setting = {on};
    return *this;
  }

  template <class T>
  VectorCall& temporary(const AscendC::LocalTensor<T>& space) {
    instruction_.temporary_bytes = space.GetLength();
    return tensor(kTemporary, space);
  }

  template <class T>
  VectorCall& scalar(T value) {
    instruction_.scalar = bits_of_value(value);
    return *this;
  }

  template <class T>
  VectorCall& tensor(int index, const AscendC::LocalTensor<T>& tensor, uint16_t block_stride = 1,
                     int64_t repeat_stride = 8) {
    instruction_.operands[index] = operand_of(tensor, block_stride, repeat_stride);
    return *this;
  }

  template <class T, class U>
  VectorCall& unary(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src) {
    return tensor(0, dst).tensor(1, src);
  }

  template <class T, class U>
  VectorCall& unary(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src,
                    const AscendC::UnaryRepeatParams& params) {
    return tensor(0, dst, params.dstBlkStride, repeat_stride(params.dstRepStride))
        .tensor(1, src, params.srcBlkStride, repeat_stride(params.srcRepStride));
  }

  /// An operand of a binary call, both of whose strides have 8 bits.
  template <class T>
  VectorCall& strided(int index, const AscendC::LocalTensor<T>& operand, uint32_t block,
                      uint32_t repeat) {
    return tensor(index, operand, narrow_stride(block), repeat_stride(repeat));
  }

  /// The sources are operands `first` and `first + 1`.
  template <class T>
  VectorCall& sources(int first, const AscendC::LocalTensor<T>& src0,
                      const AscendC::LocalTensor<T>& src1,
                      const AscendC::BinaryRepeatParams& params) {
    return strided(first, src0, params.src0BlkStride, params.src0RepStride)
        .strided(first + 1, src1, params.src1BlkStride, params.src1RepStride);
  }

  template <class T>
  VectorCall& into(const AscendC::LocalTensor<T>& dst, const AscendC::BinaryRepeatParams& params) {
    return strided(0, dst, params.dstBlkStride, params.dstRepStride);
  }

  uint64_t issue() const { return tw_issue(&instruction_); }

 private:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
  VectorCall(Family family, uint16_t op, const char* name, Site site) {
    instruction_.site = site;
    instruction_.family = family;
    instruction_.op = op;
    instruction_.repeats = 1;
    instruction_.name = name;
    instruction_.temporary_bytes = 0;
    instruction_.lanewise = {};
    first(0).bits(0, 0).scalar(0);
    for (Operand& operand : instruction_.operands) operand = {};
  }

  uint8_t narrow_stride(uint32_t stride) {
    if (stride > UINT8_MAX) instruction_.lanewise.wide_stride = stride;
    return static_cast<uint8_t>(stride);
  }

  /// With one repeat, nothing depends on the bits that are lost.
  uint8_t repeat_stride(uint32_t stride) {
    return instruction_.repeats > 1 ? narrow_stride(stride) : static_cast<uint8_t>(stride);
  }

  Instruction instruction_;
};

/// Whether a repeat of these types has more than 64 lanes.
template <class... T>
constexpr bool kTwoMaskWords = ((sizeof(T) <= 2) && ...);

}  // namespace tilewright::abi

/// Shorthands for the declarations of vector calls.
#define TW_TENSOR(T) const ::AscendC::LocalTensor<T>&
#define TW_SCALAR(T) ::tilewright::abi::Converted<T>
#define TW_CALL(op, name) ::tilewright::abi::VectorCall(::tilewright::abi::op, #name, site)
/// The device's repeat count has 8 bits. A wide one lets the machine see what is lost.
#define TW_REPEATS ::tilewright::abi::MaskArgument mask, int64_t repeats
#define TW_REPEAT(...) \
  repeat(mask, repeats, isSetMask, ::tilewright::abi::kTwoMaskWords<__VA_ARGS__>)
/// Takes the template parameters of an overload whose scalar S is not its tensors' T. The empty
/// pack keeps it from callers that spell T out, for whom the scalar converts.
#define TW_OTHER_SCALAR(...) \
  template <int&..., __VA_ARGS__, class = ::tilewright::rejected::IfOtherScalar<T, S>>
