// Sorting and merging, of pairs of a score and an index.
#pragma once

#include "tilewright_kernel/row_reduce.h"

namespace AscendC {

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second,
                 const LocalTensor<T>& third, const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1;
  LocalTensor<T> src2;
  LocalTensor<T> src3;
  LocalTensor<T> src4;
};

struct MrgSort4Info {
  MrgSort4Info() = default;
  MrgSort4Info(const uint16_t* lengths, bool stop_when_exhausted, uint16_t lists, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stop_when_exhausted),
        validBit(lists),
        repeatTimes(repeats) {}

  uint16_t elementLengths[4] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint8_t repeatTimes = 1;
};

/// The elements of T that `count` pairs fill.
template <class T>
constexpr uint32_t GetSortLen(uint32_t count) {
  return count * (8 / sizeof(T));
}

template <class T>
constexpr uint32_t GetSortOffset(uint32_t index) {
  return GetSortLen<T>(index);
}

template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores,
            const LocalTensor<uint32_t>& indices, int32_t repeats, TW_HERE) {
  using namespace tilewright::abi;
  require_range("Sort32", "repeatTime", repeats, 0, 255, site);
  Call(ArrangeOp::Sort32, site, static_cast<uint8_t>(repeats), 0, operand_of(dst),
       operand_of(scores), operand_of(indices))
      .with(SortFields{false})
      .issue();
}

template <class T, bool kWhole>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores,
          const LocalTensor<uint32_t>& indices, const LocalTensor<T>& temporary, int32_t repeats,
          TW_HERE) {
  using namespace tilewright::abi;
  require_range("Sort", "repeatTime", repeats, 0, 255, site);
  Call(ArrangeOp::Sort, site, repeats, 0, operand_of(dst), operand_of(scores), operand_of(indices))
      .with(SortFields{kWhole})
      .with_temporary(temporary)
      .issue();
}

template <class T>
void Concat(LocalTensor<T>& scores, const LocalTensor<T>& src, const LocalTensor<T>& /*temporary*/,
            int32_t repeats, TW_HERE) {
  using namespace tilewright::abi;
  Call(ArrangeOp::Concat, site, repeats, 0, operand_of(src), operand_of(src)).issue();
  scores = src;
}

template <class T>
void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
             const LocalTensor<T>& sorted, int32_t repeats, TW_HERE) {
  using namespace tilewright::abi;
  require_range("Extract", "repeatTime", repeats, 0, 255, site);
  Call(ArrangeOp::Extract, site, repeats, 0, operand_of(scores), operand_of(sorted),
       operand_of(indices))
      .issue();
}

template <class T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists, const MrgSort4Info& info,
             TW_HERE) {
  using namespace tilewright::abi;
  Call call(ArrangeOp::MrgSort, site, info.repeatTimes, 0, operand_of(dst));
  const LocalTensor<T>* sources[] = {&lists.src1, &lists.src2, &lists.src3, &lists.src4};
  MergeFields fields{{}, info.ifExhaustedSuspension};
  for (int i = 0; i < 4; ++i) {
    if ((info.validBit >> i & 1) == 0) continue;
    call.operands[1 + i] = operand_of(*sources[i]);
    require_range("MrgSort", "elementLengths", info.elementLengths[i], 0, 4095, site);
    fields.lengths[i] = info.elementLengths[i];
  }
  call.with(fields).issue();
}

inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth,
                             TW_HERE) {
  using namespace tilewright::abi;
  uint64_t counts = Call(ArrangeOp::MergedCounts, site, 0, 0).issue();
  uint16_t* const results[] = {&first, &second, &third, &fourth};
  for (uint16_t* result : results) {
    *result = static_cast<uint16_t>(counts);
    counts >>= 16;
  }
}

template <class T, bool kStopWhenExhausted = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists, const uint16_t* lengths,
             uint32_t* taken, uint16_t valid_lists, int32_t repeats, TW_HERE) {
  MrgSort(dst, lists, MrgSort4Info(lengths, kStopWhenExhausted, valid_lists, repeats), site);
  if constexpr (kStopWhenExhausted) {
    uint16_t counts[4];
    GetMrgSortResult(counts[0], counts[1], counts[2], counts[3], site);
    for (int i = 0; i < 4; ++i) taken[i] = counts[i];
  }
}

enum class TopKMode : uint8_t { TOPK_NORMAL, TOPK_NSMALL };

struct TopKInfo {
  int32_t outter = 1;
  int32_t inner = 0;
  int32_t n = 0;
};

template <class T, bool kHasIndices = false, bool kHasFinished = false, bool kReuseSource = false,
          TopKMode kMode = TopKMode::TOPK_NORMAL, class Tiling>
void TopK(const LocalTensor<T>& values, const LocalTensor<int32_t>& indices,
          const LocalTensor<T>& src, const LocalTensor<int32_t>& src_indices,
          const LocalTensor<bool>& finished, const LocalTensor<uint8_t>& temporary, int32_t k,
          const Tiling& /*tiling*/, const TopKInfo& info, bool largest = true, TW_HERE) {
  using namespace tilewright::abi;
  require_multiple("TopK", "inner", info.inner, 32, site);
  require_range("TopK", "inner", info.inner, info.n, kMode == TopKMode::TOPK_NSMALL ? 32 : 4096,
                site);
  Call(CompoundOp::TopK, site, info.outter, info.n, operand_of(values), operand_of(src),
       operand_of(indices), kHasIndices ? operand_of(src_indices) : Operand{})
      .with(RowFields{static_cast<uint32_t>(info.inner), k})
      .with(&RowFields::ascending, !largest)
      .with(&RowFields::packed, kMode == TopKMode::TOPK_NSMALL)
      .with_temporary(temporary)
      .issue();
  for (int32_t row = 0; kHasFinished && row < info.outter; ++row) {
    if (!finished.GetValue(row, site)) continue;
    const uint32_t start = row * padded_matrix<int32_t>(1, k).pitch;
    for (int32_t i = 0; i < k; ++i) indices.SetValue(start + i, info.n, site);
  }
}

template <class T, bool kHasIndices = false, bool kHasFinished = false, bool kReuseSource = false,
          TopKMode kMode = TopKMode::TOPK_NORMAL, class Tiling>
void TopK(const LocalTensor<T>& values, const LocalTensor<int32_t>& indices,
          const LocalTensor<T>& src, const LocalTensor<int32_t>& src_indices,
          const LocalTensor<bool>& finished, int32_t k, const Tiling& tiling, const TopKInfo& info,
          bool largest = true, TW_HERE) {
  TopK<T, kHasIndices, kHasFinished, kReuseSource, kMode>(
      values, indices, src, src_indices, finished, tilewright::abi::stack_tensor(site), k, tiling,
      info, largest, site);
}

// The older chips sort region proposals. These are declared so that an operator for several chips
// builds.

template <class T>
void ProposalConcat(const LocalTensor<T>& /*dst*/, const LocalTensor<T>& /*src*/,
                    int32_t /*repeats*/, int32_t /*field*/, TW_HERE) {
  tw_not_modelled("ProposalConcat", site);
}

template <class T>
void ProposalExtract(const LocalTensor<T>& /*dst*/, const LocalTensor<T>& /*src*/,
                     int32_t /*repeats*/, int32_t /*field*/, TW_HERE) {
  tw_not_modelled("ProposalExtract", site);
}

template <class T>
void RpSort16(const LocalTensor<T>& /*dst*/, const LocalTensor<T>& /*src*/, int32_t /*repeats*/,
              TW_HERE) {
  tw_not_modelled("RpSort16", site);
}

template <class T>
void MrgSort4(const LocalTensor<T>& /*dst*/, const MrgSortSrcList<T>& /*lists*/,
              const MrgSort4Info& /*info*/, TW_HERE) {
  tw_not_modelled("MrgSort4", site);
}

}  // namespace AscendC
