// The forms of DataCopy that change a layout on the way. Each is a series of plain copies.
#pragma once

#include "tilewright_kernel/copy.h"

namespace AscendC {

/// One dimension of a slice, innermost first. `burstLen` is in blocks, and the rest in elements.
struct SliceInfo {
  SliceInfo() = default;
  constexpr SliceInfo(uint32_t start, uint32_t end, uint32_t gap, uint32_t blocks,
                      uint32_t extent = 0)
      : startIndex(start), endIndex(end), stride(gap), burstLen(blocks), shapeValue(extent) {}

  uint32_t startIndex = 0;
  uint32_t endIndex = 31;
  uint32_t stride = 0;
  uint32_t burstLen = 1;
  uint32_t shapeValue = 0;
};

struct Nd2NzParams {
  uint16_t ndNum = 0;
  uint16_t nValue = 0;
  uint16_t dValue = 0;
  uint16_t srcNdMatrixStride = 0;
  uint16_t srcDValue = 0;
  uint16_t dstNzC0Stride = 0;
  uint16_t dstNzNStride = 0;
  uint16_t dstNzMatrixStride = 0;
};

struct Nz2NdParamsFull {
  uint16_t ndNum = 1;
  uint16_t nValue = 0;
  uint16_t dValue = 0;
  uint16_t srcNdMatrixStride = 1;
  uint16_t srcNStride = 0;
  uint16_t dstDStride = 0;
  uint16_t dstNdMatrixStride = 1;
};

}  // namespace AscendC

namespace tilewright::abi {

/// How many pieces of `length` elements the slice selects along its dimension.
inline int64_t pieces_of(const AscendC::SliceInfo& slice, int64_t length) {
  const int64_t span = int64_t{slice.endIndex} - slice.startIndex + 1;
  return length == 0 || span < length ? 0 : (span + slice.stride) / (length + slice.stride);
}

/// The first element of the `row`th row that the slices select.
inline uint64_t row_start(const AscendC::SliceInfo* slices, const AscendC::ShapeInfo& shape,
                          uint32_t rank, int64_t row) {
  uint64_t start = slices[0].startIndex;
  uint64_t pitch = 1;
  for (uint32_t d = 1; d < rank; ++d) {
    const uint32_t extent = slices[d - 1].shapeValue;
    pitch *= extent != 0 ? extent : shape.shape[d - 1];
    const int64_t rows = pieces_of(slices[d], 1);
    if (rows == 0) break;
    start += (slices[d].startIndex + row % rows * (slices[d].stride + uint64_t{1})) * pitch;
    row /= rows;
  }
  return start;
}

template <class Dst, class Src>
void copy_slices(const Dst& dst, const Src& src, const AscendC::SliceInfo* to,
                 const AscendC::SliceInfo* from, uint32_t rank, Site site) {
  using T = typename Dst::PrimType;
  if (rank > AscendC::K_MAX_DIM) tw_feature_not_modelled(Feature::DeepSlice, site);
  require_range("DataCopy", "burstLen", to[0].burstLen, from[0].burstLen, from[0].burstLen, site);
  const int64_t bytes = from[0].burstLen * int64_t{32};
  const Rows pieces{pieces_of(from[0], count_of<T>(bytes)), bytes, bytes_of<T>(from[0].stride),
                    bytes_of<T>(to[0].stride)};
  int64_t rows = 1;
  for (uint32_t d = 1; d < rank; ++d) rows *= pieces_of(from[d], 1);
  for (int64_t row = 0; row < rows; ++row) {
    copy_blocks(dst[row_start(to, dst.GetShapeInfo(), rank, row)],
                src[row_start(from, src.GetShapeInfo(), rank, row)], pieces, site);
  }
}

}  // namespace tilewright::abi

namespace AscendC {

template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo* dst_slices,
              const SliceInfo* src_slices, uint32_t rank = 1, TW_HERE) {
  tilewright::abi::copy_slices(dst, src, dst_slices, src_slices, rank, site);
}

template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo* dst_slices,
              const SliceInfo* src_slices, uint32_t rank = 1, TW_HERE) {
  tilewright::abi::copy_slices(dst, src, dst_slices, src_slices, rank, site);
}

// `Params` is deduced, so that a braced list still means DataCopyParams.

template <class T, class Params, std::enable_if_t<std::is_same_v<Params, Nd2NzParams>, int> = 0>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& p, TW_HERE) {
  constexpr int64_t kSize = sizeof(T);
  constexpr int64_t kLanes = 32 / kSize;
  if (p.dValue % kLanes != 0)
    tw_feature_not_modelled(tilewright::abi::Feature::PartialNzBlock, site);
  tilewright::abi::require_range("DataCopy", "ndNum", p.ndNum, 0, 4095, site);
  tilewright::abi::require_range("DataCopy", "nValue", p.nValue, 0, 16384, site);
  tilewright::abi::require_range("DataCopy", "dstNzC0Stride", p.dstNzC0Stride, 0, 16384, site);
  tilewright::abi::require_range("DataCopy", "dstNzNStride", p.dstNzNStride, 0, 16384, site);
  const tilewright::abi::Rows column{p.nValue, 32, p.srcDValue * kSize - 32,
                                     (p.dstNzNStride - 1) * int64_t{32}};
  for (int64_t m = 0; m < p.ndNum; ++m) {
    for (int64_t c = 0; c < p.dValue / kLanes; ++c) {
      tilewright::abi::copy_blocks(dst[m * p.dstNzMatrixStride + c * p.dstNzC0Stride * kLanes],
                                   src[m * p.srcNdMatrixStride + c * kLanes], column, site);
    }
  }
}

template <class T, class Params, std::enable_if_t<std::is_same_v<Params, Nz2NdParamsFull>, int> = 0>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& p, TW_HERE) {
  constexpr int64_t kSize = sizeof(T);
  constexpr int64_t kLanes = 16;
  tilewright::abi::require_range("DataCopy", "nValue", p.nValue, 0, 8192, site);
  tilewright::abi::require_range("DataCopy", "dValue", p.dValue, 0, 8192, site);
  tilewright::abi::require_range("DataCopy", "srcNStride", p.srcNStride, 0, 4096, site);
  tilewright::abi::require_multiple("DataCopy", "dValue", p.dValue, kLanes, site);
  const tilewright::abi::Rows column{p.nValue, kLanes * kSize, 0, (p.dstDStride - kLanes) * kSize};
  for (int64_t m = 0; m < p.ndNum; ++m) {
    for (int64_t c = 0; c < p.dValue / kLanes; ++c) {
      tilewright::abi::copy_blocks(
          dst[m * p.dstNdMatrixStride + c * kLanes],
          src[(m * p.srcNdMatrixStride * kLanes + c * p.srcNStride) * kLanes], column, site);
    }
  }
}

}  // namespace AscendC
