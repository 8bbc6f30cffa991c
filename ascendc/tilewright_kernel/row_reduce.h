// The high-level reductions and running sums over the rows or columns of a matrix.
#pragma once

#include "tilewright_kernel/arrange.h"

namespace AscendC {

/// `outter` rows that start `inner` elements apart, each of `n` elements.
struct SumParams {
  uint32_t outter = 1;
  uint32_t inner = 0;
  uint32_t n = 0;
};

struct MeanParams {
  uint32_t outter = 1;
  uint32_t inner = 0;
  uint32_t n = 0;
};

namespace Pattern::Reduce {

/// Reduces each row.
struct AR {
  static constexpr bool kAlongColumns = false;
};

/// Reduces each column.
struct RA {
  static constexpr bool kAlongColumns = true;
};

}  // namespace Pattern::Reduce

enum class CumSumAlgorithm : uint8_t { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};

inline constexpr CumSumConfig defaultCumSumConfig{true, false, true};

struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};

}  // namespace AscendC

namespace tilewright::abi {

struct Matrix {
  uint32_t rows;
  uint32_t columns;
  uint32_t pitch;
};

template <class... Operands>
Call matrix_call(CompoundOp op, const Matrix& matrix,
                 const AscendC::LocalTensor<uint8_t>& temporary, Site site, Operands... operands) {
  return Call(op, site, matrix.rows, matrix.columns, operands...)
      .with(RowFields{matrix.pitch})
      .with_temporary(temporary);
}

/// A matrix whose rows are padded to whole blocks.
template <class T>
Matrix padded_matrix(uint32_t rows, uint32_t columns) {
  constexpr uint32_t kLanes = 32 / sizeof(T);
  return {rows, columns, (columns + kLanes - 1) / kLanes * kLanes};
}

}  // namespace tilewright::abi

namespace AscendC {

template <class T, int32_t kAxis = -1, bool kReuseSource = false, bool kBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
         const LocalTensor<uint8_t>& temporary, const SumParams& params, TW_HERE) {
  using namespace tilewright::abi;
  matrix_call(CompoundOp::Sum, {params.outter, params.n, params.inner}, temporary, site,
              operand_of(dst), operand_of(src))
      .issue();
}

template <class T, int32_t kAxis = -1, bool kReuseSource = false, bool kBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& params, TW_HERE) {
  Sum(dst, src, tilewright::abi::stack_tensor(site), params, site);
}

template <class T, class Accumulator = T, bool kReuseSource = false, bool kBasicBlock = false,
          int32_t kAxis = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src,
          const LocalTensor<uint8_t>& temporary, const MeanParams& params, TW_HERE) {
  using namespace tilewright::abi;
  matrix_call(CompoundOp::Mean, {params.outter, params.n, params.inner}, temporary, site,
              operand_of(dst), operand_of(src))
      .with(&RowFields::sums_in_float, std::is_same_v<Accumulator, float>)
      .issue();
}

template <class T, class Accumulator = T, bool kReuseSource = false, bool kBasicBlock = false,
          int32_t kAxis = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const MeanParams& params, TW_HERE) {
  Mean<T, Accumulator>(dst, src, tilewright::abi::stack_tensor(site), params, site);
}

#define TILEWRIGHT_PATTERN_REDUCTION(Name)                                                    \
  template <class T, class Axes, bool kReuseSource = false>                                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                             \
            const LocalTensor<uint8_t>& temporary, const uint32_t* shape, bool /*padded*/,    \
            TW_HERE) {                                                                        \
    using namespace tilewright::abi;                                                          \
    matrix_call(CompoundOp::Name, padded_matrix<T>(shape[0], shape[1]), temporary, site,      \
                operand_of(dst), operand_of(src))                                             \
        .with(&RowFields::along_columns, Axes::kAlongColumns)                                 \
        .with(&RowFields::reuses_source, kReuseSource)                                        \
        .issue();                                                                             \
  }                                                                                           \
  template <class T, class Axes, bool kReuseSource = false>                                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape,      \
            bool padded, TW_HERE) {                                                           \
    Name<T, Axes, kReuseSource>(dst, src, tilewright::abi::stack_tensor(site), shape, padded, \
                                site);                                                        \
  }

TILEWRIGHT_PATTERN_REDUCTION(ReduceSum)
TILEWRIGHT_PATTERN_REDUCTION(ReduceMean)
TILEWRIGHT_PATTERN_REDUCTION(ReduceMax)
TILEWRIGHT_PATTERN_REDUCTION(ReduceMin)
TILEWRIGHT_PATTERN_REDUCTION(ReduceProd)
TILEWRIGHT_PATTERN_REDUCTION(ReduceAny)
TILEWRIGHT_PATTERN_REDUCTION(ReduceAll)
#undef TILEWRIGHT_PATTERN_REDUCTION

template <class T, const CumSumConfig& kConfig = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& last, const LocalTensor<T>& src,
            const LocalTensor<uint8_t>& temporary, const CumSumInfo& info, TW_HERE) {
  using namespace tilewright::abi;
  matrix_call(CompoundOp::CumSum, {info.outter, info.inner, info.inner}, temporary, site,
              operand_of(dst), operand_of(src),
              kConfig.outputLastRow ? operand_of(last) : Operand{})
      .with(&RowFields::along_columns, !kConfig.isLastAxis)
      .issue();
}

template <class T, const CumSumConfig& kConfig = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& last, const LocalTensor<T>& src,
            const CumSumInfo& info, TW_HERE) {
  CumSum<T, kConfig>(dst, last, src, tilewright::abi::stack_tensor(site), info, site);
}

}  // namespace AscendC
