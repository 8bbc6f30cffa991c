// DataCopy and DataCopyPad, and the modes that govern them.
#pragma once

#include "tilewright_kernel/tensor.h"

namespace AscendC {

// The fields are as narrow as the device's, so that a value that is too large wraps as it does
// there.

/// `blockLen` is in blocks for DataCopy, and in bytes for DataCopyPad.
struct DataCopyParams {
  constexpr DataCopyParams() : DataCopyParams(1, 0, 0, 0) {}
  constexpr DataCopyParams(uint16_t rows, uint16_t length, uint16_t src_gap, uint16_t dst_gap)
      : blockCount(rows), blockLen(length), srcStride(src_gap), dstStride(dst_gap) {}

  uint16_t blockCount;
  uint16_t blockLen;
  union {
    uint16_t srcStride;
    uint16_t srcGap;
  };
  union {
    uint16_t dstStride;
    uint16_t dstGap;
  };
};

struct DataCopyExtParams {
  DataCopyExtParams() = default;
  constexpr DataCopyExtParams(uint16_t rows, uint32_t bytes, uint32_t src_gap, uint32_t dst_gap,
                              uint32_t reserved)
      : blockCount(rows), blockLen(bytes), srcStride(src_gap), dstStride(dst_gap), rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  uint32_t srcStride = 0;
  uint32_t dstStride = 0;
  uint32_t rsv = 0;
};

template <class T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() = default;
  constexpr DataCopyPadExtParams(bool pad, uint8_t left, uint8_t right, T value)
      : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  T paddingValue{};
};

/// Its `paddingValue` is the bits of an element.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

}  // namespace AscendC

namespace tilewright::abi {

/// Rows of a copy, with every figure in bytes.
struct Rows {
  int64_t count;
  int64_t bytes;
  int64_t src_gap;
  int64_t dst_gap;
};

template <class T>
bool bypasses_l2(const AscendC::LocalTensor<T>& /*tensor*/) {
  return false;
}

template <class T>
bool bypasses_l2(const AscendC::GlobalTensor<T>& tensor) {
  return tensor.bypasses_l2();
}

template <class Dst, class Src>
Instruction copy_of(CopyOp op, const Dst& dst, const Src& src, const Rows& rows, Site site) {
  Instruction copy{site, Family::Copy, Form::Count, static_cast<uint16_t>(op)};
  copy.count = rows.bytes;
  copy.repeats = rows.count;
  copy.copy = {0, 0, false, bypasses_l2(dst) || bypasses_l2(src)};
  copy.operands[0] = operand_of(dst, 1, rows.dst_gap);
  copy.operands[1] = operand_of(src, 1, rows.src_gap);
  return copy;
}

template <class Dst, class Src>
void copy_blocks(const Dst& dst, const Src& src, const Rows& rows, Site site) {
  const Instruction copy = copy_of(CopyOp::Blocks, dst, src, rows, site);
  tw_issue(&copy);
}

inline Rows rows_of(const AscendC::DataCopyParams& params) {
  constexpr int64_t kBlock = 32;
  return {params.blockCount, params.blockLen * kBlock, params.srcStride * kBlock,
          params.dstStride * kBlock};
}

/// A gap in GM is in bytes, and one in UB is in blocks.
template <class T, class Params, class Pad>
void load_padded(const AscendC::LocalTensor<T>& dst, const AscendC::GlobalTensor<T>& src,
                 const Params& params, const Pad& pad, Site site) {
  const Rows rows{params.blockCount, params.blockLen, params.srcStride,
                  params.dstStride * int64_t{32}};
  Instruction load = copy_of(CopyOp::Padded, dst, src, rows, site);
  load.copy = {pad.leftPadding, pad.rightPadding, pad.isPad, load.copy.bypasses_l2};
  load.scalar = bits_of_value(pad.paddingValue);
  tw_issue(&load);
}

template <class T, class Params>
void store_padded(const AscendC::GlobalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                  const Params& params, Site site) {
  const Rows rows{params.blockCount, params.blockLen, params.srcStride * int64_t{32},
                  params.dstStride};
  const Instruction copy = copy_of(CopyOp::Padded, dst, src, rows, site);
  tw_issue(&copy);
}

}  // namespace tilewright::abi

namespace AscendC {

#define TILEWRIGHT_DATA_COPY(Dst, Src)                                                            \
  template <class T>                                                                              \
  void DataCopy(const Dst<T>& dst, const Src<T>& src, uint32_t count, TW_HERE) {                  \
    tilewright::abi::copy_blocks(dst, src, {1, tilewright::abi::bytes_of<T>(count), 0, 0}, site); \
  }                                                                                               \
  template <class T>                                                                              \
  void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params, TW_HERE) {    \
    tilewright::abi::copy_blocks(dst, src, tilewright::abi::rows_of(params), site);               \
  }

TILEWRIGHT_DATA_COPY(LocalTensor, GlobalTensor)
TILEWRIGHT_DATA_COPY(GlobalTensor, LocalTensor)
TILEWRIGHT_DATA_COPY(LocalTensor, LocalTensor)
#undef TILEWRIGHT_DATA_COPY

template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyExtParams& params, const DataCopyPadExtParams<T>& pad, TW_HERE) {
  tilewright::abi::load_padded(dst, src, params, pad, site);
}

template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyParams& params, const DataCopyPadParams& pad, TW_HERE) {
  tilewright::abi::load_padded(dst, src, params, pad, site);
}

template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyExtParams& params, TW_HERE) {
  tilewright::abi::store_padded(dst, src, params, site);
}

template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyParams& params, TW_HERE) {
  tilewright::abi::store_padded(dst, src, params, site);
}

template <class T, TPosition = TPosition::MAX>
void SetPadValue(T value, TW_HERE) {
  tw_set_pad_value(tilewright::abi::bits_of_value(value), site);
}

template <class T>
void Fill(const GlobalTensor<T>& dst, uint64_t count, tilewright::abi::Converted<T> value,
          TW_HERE) {
  namespace abi = tilewright::abi;
  const abi::Rows row{1, static_cast<int64_t>(count * sizeof(T)), 0, 0};
  abi::Instruction fill = abi::copy_of(abi::CopyOp::Fill, dst, dst, row, site);
  fill.operands[1] = {};
  fill.scalar = abi::bits_of_value(value);
  tw_issue(&fill);
}

template <class T>
void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count,
                      tilewright::abi::Converted<T> value, TW_HERE) {
  Fill(dst, count, value, site);
}

template <class T>
void InitOutput(const GlobalTensor<T>& dst, uint32_t count, tilewright::abi::Converted<T> value = 0,
                TW_HERE) {
  Fill(dst, count, value, site);
}

template <class T>
void SetAtomicAdd(TW_HERE) {
  tw_set_atomic(tilewright::abi::Atomic::Add, tilewright::abi::dtype_of<T>, site);
}

template <class T>
void SetAtomicMax(TW_HERE) {
  tw_set_atomic(tilewright::abi::Atomic::Max, tilewright::abi::dtype_of<T>, site);
}

template <class T>
void SetAtomicMin(TW_HERE) {
  tw_set_atomic(tilewright::abi::Atomic::Min, tilewright::abi::dtype_of<T>, site);
}

template <class T>
void SetAtomicType(TW_HERE) {
  tw_not_modelled("SetAtomicType", site);
}

inline void DisableDmaAtomic(TW_HERE) {
  tw_set_atomic(tilewright::abi::Atomic::None, tilewright::DType::None, site);
}

inline void SetAtomicNone(TW_HERE) { DisableDmaAtomic(site); }

}  // namespace AscendC
