// Transpose and TransDataTo5HD.
#pragma once

#include "tilewright_kernel/arrange.h"

namespace AscendC {

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_ND2ND_B16 = 10,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
};

struct TransposeParamsExt {
  TransposeParamsExt() = default;
  constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

struct TransDataTo5HDParams {
  TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(bool dst_high, bool src_high, uint8_t repeats, uint16_t dst_stride,
                                 uint16_t src_stride)
      : dstHighHalf(dst_high),
        srcHighHalf(src_high),
        repeatTimes(repeats),
        dstRepStride(dst_stride),
        srcRepStride(src_stride) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
};

}  // namespace AscendC

namespace tilewright::abi {

/// Lists where 16 tensors start. The operand stands for all of them: it has their buffer if they
/// share one, and a misaligned address if any has.
template <class TensorAt>
Operand list_blocks(int64_t (&starts)[16], uint16_t stride, TensorAt tensor_at) {
  Operand all{};
  for (int i = 0; i < 16; ++i) {
    const Operand one = operand_of(tensor_at(i), 1, stride);
    starts[i] = one.address;
    if (i == 0) all = one;
    if (one.buffer != all.buffer) all.buffer = 0;
    if (one.address % 32 != 0) all.address = one.address;
  }
  return all;
}

template <class DstAt, class SrcAt>
void transpose_blocks(DstAt dst_at, SrcAt src_at, const AscendC::TransDataTo5HDParams& params,
                      Site site) {
  BlockLists lists;
  Call call(ArrangeOp::TransDataTo5HD, site, params.repeatTimes, 0,
            list_blocks(lists.dst, params.dstRepStride, dst_at),
            list_blocks(lists.src, params.srcRepStride, src_at));
  call.with(BlockTransposeFields{&lists, params.dstHighHalf, params.srcHighHalf}).issue();
}

template <class T>
AscendC::LocalTensor<T> tensor_at(uint64_t address) {
  return tensor_at<T>(reinterpret_cast<const void*>(address));
}

}  // namespace tilewright::abi

namespace AscendC {

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, TW_HERE) {
  using namespace tilewright::abi;
  Call(ArrangeOp::Transpose, site, 1, 16, operand_of(dst), operand_of(src))
      .with(TransposeFields{16, 0})
      .issue();
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<uint8_t>& temporary, const TransposeParamsExt& params, TW_HERE) {
  using namespace tilewright::abi;
  if (params.transposeType == TransposeType::TRANSPOSE_TYPE_NONE) return;
  if (params.transposeType == TransposeType::TRANSPOSE_ND2ND_B16) return Transpose(dst, src, site);
  const bool channels_first = params.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC;
  const uint32_t channels = params.cSize;
  const uint32_t plane = uint32_t{params.hSize} * params.wSize;
  require_range("Transpose", "cSize", channels, 0, 4095, site);
  require_range("Transpose", "hSize * wSize", plane, 0, 4095, site);
  require_multiple("Transpose", "hSize * wSize", plane, count_of<T>(32), site);
  Call(ArrangeOp::Transpose, site, params.nSize, channels_first ? plane : channels, operand_of(dst),
       operand_of(src))
      .with(channels_first ? TransposeFields{channels, channels + 2}
                           : TransposeFields{plane, channels * 2 + 1})
      .with_temporary(temporary)
      .issue();
}

template <class T>
void TransDataTo5HD(const LocalTensor<T> (&dst)[16], const LocalTensor<T> (&src)[16],
                    const TransDataTo5HDParams& params, TW_HERE) {
  tilewright::abi::transpose_blocks([&](int i) { return dst[i]; }, [&](int i) { return src[i]; },
                                    params, site);
}

/// The lists hold results of GetPhyAddr.
template <class T>
void TransDataTo5HD(const uint64_t* dst, const uint64_t* src, const TransDataTo5HDParams& params,
                    TW_HERE) {
  using namespace tilewright::abi;
  transpose_blocks([&](int i) { return tensor_at<T>(dst[i]); },
                   [&](int i) { return tensor_at<T>(src[i]); }, params, site);
}

template <class T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& params, TW_HERE) {
  using namespace tilewright::abi;
  transpose_blocks([&](int i) { return tensor_at<T>(dst.GetValue(i, site)); },
                   [&](int i) { return tensor_at<T>(src.GetValue(i, site)); }, params, site);
}

}  // namespace AscendC
