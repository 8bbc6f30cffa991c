// The basic reductions, under their present names and their earlier ones.
#pragma once

#include "tilewright_kernel/vector_call.h"

namespace AscendC {

enum class ReduceType : uint8_t { SUM, MAX, MIN };
enum class ReduceOrder : uint8_t {
  ORDER_VALUE_INDEX,
  ORDER_INDEX_VALUE,
  ORDER_ONLY_VALUE,
  ORDER_ONLY_INDEX
};

#define TW_REDUCE_STRIDES uint16_t dstRepStride, uint16_t srcBlkStride, uint16_t srcRepStride
#define TW_REDUCE_PARTS(op, name, type, order)    \
  TW_CALL(ReduceOp::op, name)                     \
      .TW_REPEAT(U)                               \
      .tensor(0, dst, 1, dstRepStride)            \
      .tensor(1, src, srcBlkStride, srcRepStride) \
      .reducing(type, order)                      \
      .issue()

template <ReduceType type, class T, class U, bool isSetMask = true>
void ReducePairElem(TW_TENSOR(T) dst, TW_TENSOR(U) src, TW_REPEATS, TW_REDUCE_STRIDES, TW_HERE) {
  static_assert(type == ReduceType::SUM, "ReducePairElem only adds");
  TW_REDUCE_PARTS(Pair, ReducePairElem, type, ReduceOrder::ORDER_ONLY_VALUE);
}

template <ReduceType type, class T, class U, bool isSetMask = true>
void ReduceDataBlock(TW_TENSOR(T) dst, TW_TENSOR(U) src, TW_REPEATS, TW_REDUCE_STRIDES, TW_HERE) {
  TW_REDUCE_PARTS(Block, ReduceDataBlock, type, ReduceOrder::ORDER_ONLY_VALUE);
}

template <ReduceType type, class T, class U, bool isSetMask = true>
void ReduceRepeat(TW_TENSOR(T) dst, TW_TENSOR(U) src, TW_REPEATS, TW_REDUCE_STRIDES,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, TW_HERE) {
  TW_REDUCE_PARTS(Repeat, ReduceRepeat, type, order);
}

/// These take the repeat count before the mask.
#define TW_PART_REDUCTION(name, op, type)                                       \
  template <class U, bool isSetMask = true>                                     \
  void name(TW_TENSOR(U) dst, TW_TENSOR(U) src, int64_t repeats,                \
            tilewright::abi::MaskArgument mask, TW_REDUCE_STRIDES, TW_HERE) {   \
    TW_REDUCE_PARTS(op, name, ReduceType::type, ReduceOrder::ORDER_ONLY_VALUE); \
  }
TW_PART_REDUCTION(PairReduceSum, Pair, SUM)
TW_PART_REDUCTION(BlockReduceSum, Block, SUM)
TW_PART_REDUCTION(BlockReduceMax, Block, MAX)
TW_PART_REDUCTION(BlockReduceMin, Block, MIN)

#define TW_REPEAT_REDUCTION(name, type)                                        \
  template <class U, bool isSetMask = true>                                    \
  void name(TW_TENSOR(U) dst, TW_TENSOR(U) src, TW_REPEATS, TW_REDUCE_STRIDES, \
            ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, TW_HERE) {     \
    TW_REDUCE_PARTS(Repeat, name, ReduceType::type, order);                    \
  }
TW_REPEAT_REDUCTION(WholeReduceSum, SUM)
TW_REPEAT_REDUCTION(WholeReduceMax, MAX)
TW_REPEAT_REDUCTION(WholeReduceMin, MIN)

template <class U, bool isSetMask = true>
void RepeatReduceSum(TW_TENSOR(U) dst, TW_TENSOR(U) src, int64_t repeats,
                     tilewright::abi::MaskArgument mask, int32_t /*dstBlkStride*/,
                     uint16_t srcBlkStride, uint16_t dstRepStride, uint16_t srcRepStride, TW_HERE) {
  TW_REDUCE_PARTS(Repeat, RepeatReduceSum, ReduceType::SUM, ReduceOrder::ORDER_ONLY_VALUE);
}

#define TW_REDUCE_TENSOR(type, index, srcRepStride)                                       \
  tensor(0, dst)                                                                          \
      .tensor(1, src, 1, srcRepStride)                                                    \
      .temporary(tmp)                                                                     \
      .reducing(ReduceType::type,                                                         \
                (index) ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE) \
      .issue()

template <class T, bool isSetMask = true>
void ReduceSum(TW_TENSOR(T) dst, TW_TENSOR(T) src, TW_TENSOR(T) tmp, int32_t count, TW_HERE) {
  TW_CALL(ReduceOp::Tensor, ReduceSum).first(count, isSetMask).TW_REDUCE_TENSOR(SUM, false, 8);
}

template <class T, bool isSetMask = true>
void ReduceSum(TW_TENSOR(T) dst, TW_TENSOR(T) src, TW_TENSOR(T) tmp, TW_REPEATS,
               uint16_t srcRepStride, TW_HERE) {
  TW_CALL(ReduceOp::Tensor, ReduceSum).TW_REPEAT(T).TW_REDUCE_TENSOR(SUM, false, srcRepStride);
}

#define TW_EXTREMUM(name, type)                                                                  \
  template <class T>                                                                             \
  void name(TW_TENSOR(T) dst, TW_TENSOR(T) src, TW_TENSOR(T) tmp, int32_t count,                 \
            bool calIndex = false, TW_HERE) {                                                    \
    TW_CALL(ReduceOp::Tensor, name).first(count).TW_REDUCE_TENSOR(type, calIndex, 8);            \
  }                                                                                              \
  template <class T, bool isSetMask = true>                                                      \
  void name(TW_TENSOR(T) dst, TW_TENSOR(T) src, TW_TENSOR(T) tmp, TW_REPEATS,                    \
            uint16_t srcRepStride, bool calIndex = false, TW_HERE) {                             \
    TW_CALL(ReduceOp::Tensor, name).TW_REPEAT(T).TW_REDUCE_TENSOR(type, calIndex, srcRepStride); \
  }
TW_EXTREMUM(ReduceMax, MAX)
TW_EXTREMUM(ReduceMin, MIN)

#define TW_REDUCTION_REGISTERS(sum, extremum)                                             \
  template <class T>                                                                      \
  T sum(TW_HERE) {                                                                        \
    return tilewright::abi::value_from_bits<T>(TW_CALL(RegisterOp::GetSum, sum).issue()); \
  }                                                                                       \
  template <class T>                                                                      \
  void extremum(T& value, T& index, TW_HERE) {                                            \
    const uint64_t bits = TW_CALL(RegisterOp::GetExtremum, extremum).issue();             \
    value = tilewright::abi::value_from_bits<T>(bits);                                    \
    index = tilewright::abi::value_from_bits<T>(bits >> 32);                              \
  }                                                                                       \
  template <class T>                                                                      \
  void extremum(T& value, TW_HERE) {                                                      \
    T index;                                                                              \
    extremum(value, index, site);                                                         \
  }
TW_REDUCTION_REGISTERS(GetReduceRepeatSumSpr, GetReduceRepeatMaxMinSpr)
TW_REDUCTION_REGISTERS(GetAccVal, GetReduceMaxMinCount)

/// With no type, the register's bits.
inline int64_t GetAccVal(TW_HERE) { return GetAccVal<int64_t>(site); }

}  // namespace AscendC

// The device compiler's own names for the same registers.
inline int64_t get_acc_val(TW_HERE) { return AscendC::GetAccVal(site); }
inline int64_t get_max_min_cnt(TW_HERE) {
  return static_cast<int64_t>(TW_CALL(RegisterOp::GetExtremum, get_max_min_cnt).issue());
}
