// The high-level calls that normalise rows: the SoftMax family, LayerNorm and RmsNorm.
//
// Their tiling only says how the device walks the rows, so no more than the shape is read from it.
#pragma once

#include "tilewright_kernel/row_reduce.h"

namespace AscendC {

struct SoftMaxShapeInfo {
  SoftMaxShapeInfo() = default;
  constexpr SoftMaxShapeInfo(uint32_t rows, uint32_t pitch, uint32_t data_rows, uint32_t columns)
      : srcM(rows), srcK(pitch), oriSrcM(data_rows), oriSrcK(columns) {}

  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

enum class SoftmaxMode : uint8_t { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
  bool isCheckTiling = true;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};

inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG{};

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;
};

inline constexpr LayerNormConfig LNCFG_NORM{};

struct LayerNormPara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};

}  // namespace AscendC

namespace tilewright::abi {

/// The shape that was passed, or else the one that the source carries.
inline Matrix softmax_matrix(const AscendC::SoftMaxShapeInfo& shape, const Shaped& src, bool nz,
                             Site site) {
  if (nz) tw_feature_not_modelled(Feature::NzSoftMax, site);
  if (shape.srcM != 0 && shape.srcK != 0) {
    return {shape.srcM, shape.oriSrcK != 0 ? shape.oriSrcK : shape.srcK, shape.srcK};
  }
  const AscendC::ShapeInfo info = src.GetShapeInfo();
  if (info.shapeDim == 0 || info.shape[info.shapeDim - 1] == 0) return {};
  const uint32_t pitch = info.shape[info.shapeDim - 1];
  return {GetShapeSize(info) / pitch,
          info.originalShapeDim != 0 ? info.originalShape[info.originalShapeDim - 1] : pitch,
          pitch};
}

template <class Tiling>
Matrix norm_matrix(const Tiling& tiling) {
  return {tiling.bLength * tiling.sLength, tiling.originalHLength, tiling.hLength};
}

inline void layer_norm(const Matrix& matrix, const Operand (&results)[3],
                       const Operand (&sources)[3], bool reciprocal, float epsilon,
                       const AscendC::LocalTensor<uint8_t>& temporary, Site site) {
  matrix_call(CompoundOp::Moments, matrix, temporary, site, results[1], sources[0], results[2])
      .with(&RowFields::reciprocal_deviation, reciprocal)
      .with_scalar(bits_of_value(epsilon))
      .issue();
  matrix_call(CompoundOp::LayerNorm, matrix, temporary, site, results[0], sources[0], sources[1],
              sources[2])
      .with_scalar(bits_of_value(epsilon))
      .issue();
}

}  // namespace tilewright::abi

namespace AscendC {

#define TILEWRIGHT_SOFTMAX(Name)                                                                 \
  template <class T, bool kReuseSource = false, bool kBasicBlock = false, bool kNz = false,      \
            const SoftmaxConfig& = SOFTMAX_DEFAULT_CFG, class U, class Tiling>                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima, \
            const LocalTensor<T>& src, const LocalTensor<uint8_t>& temporary,                    \
            const Tiling& /*tiling*/, const SoftMaxShapeInfo& shape = {}, TW_HERE) {             \
    using namespace tilewright::abi;                                                             \
    matrix_call(CompoundOp::Name, softmax_matrix(shape, src, kNz, site), temporary, site,        \
                operand_of(dst), operand_of(src), operand_of(sums), operand_of(maxima))          \
        .issue();                                                                                \
  }                                                                                              \
  template <class T, bool kReuseSource = false, bool kBasicBlock = false, bool kNz = false,      \
            const SoftmaxConfig& = SOFTMAX_DEFAULT_CFG, class U, class Tiling>                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& sums, const LocalTensor<U>& maxima, \
            const LocalTensor<T>& src, const Tiling& tiling, const SoftMaxShapeInfo& shape = {}, \
            TW_HERE) {                                                                           \
    Name<T, kReuseSource, kBasicBlock, kNz>(                                                     \
        dst, sums, maxima, src, tilewright::abi::stack_tensor(site), tiling, shape, site);       \
  }

TILEWRIGHT_SOFTMAX(SoftMax)
TILEWRIGHT_SOFTMAX(SimpleSoftMax)
#undef TILEWRIGHT_SOFTMAX

template <class T, bool kReuseSource = false, bool kBasicBlock = false,
          const SoftmaxConfig& = SOFTMAX_DEFAULT_CFG, class Tiling>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint8_t>& temporary, const Tiling& /*tiling*/,
             const SoftMaxShapeInfo& shape = {}, TW_HERE) {
  using namespace tilewright::abi;
  matrix_call(CompoundOp::SoftMax, softmax_matrix(shape, src, false, site), temporary, site,
              operand_of(dst), operand_of(src))
      .issue();
}

template <class T, bool kReuseSource = false, bool kBasicBlock = false,
          const SoftmaxConfig& = SOFTMAX_DEFAULT_CFG, class Tiling>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Tiling& tiling,
             const SoftMaxShapeInfo& shape = {}, TW_HERE) {
  SoftMax(dst, src, tilewright::abi::stack_tensor(site), tiling, shape, site);
}

template <class T, bool kReuseSource = false, bool kNz = false, class Tiling>
void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sums, const LocalTensor<T>& maxima,
                const LocalTensor<T>& src, const LocalTensor<uint8_t>& temporary,
                const Tiling& /*tiling*/, const SoftMaxShapeInfo& shape = {}, TW_HERE) {
  using namespace tilewright::abi;
  matrix_call(CompoundOp::LogSoftMax, softmax_matrix(shape, src, kNz, site), temporary, site,
              operand_of(dst), operand_of(src), operand_of(sums), operand_of(maxima))
      .issue();
}

template <class T, bool kReuseSource = false, bool kNz = false, class Tiling>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& gradient,
                 const LocalTensor<T>& src, const LocalTensor<uint8_t>& temporary,
                 const Tiling& /*tiling*/, bool sums_only = false,
                 const SoftMaxShapeInfo& shape = {}, TW_HERE) {
  using namespace tilewright::abi;
  matrix_call(CompoundOp::SoftmaxGrad, softmax_matrix(shape, src, kNz, site), temporary, site,
              operand_of(dst), operand_of(src), operand_of(gradient))
      .with(&RowFields::sums_only, sums_only)
      .issue();
}

template <class T, bool kReuseSource = false, bool kNz = false, class Tiling>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& gradient,
                 const LocalTensor<T>& src, const Tiling& tiling, bool sums_only = false,
                 const SoftMaxShapeInfo& shape = {}, TW_HERE) {
  SoftmaxGrad<T, kReuseSource, kNz>(dst, gradient, src, tilewright::abi::stack_tensor(site), tiling,
                                    sums_only, shape, site);
}

template <class T, bool kBasicBlock = false, bool kNz = false, class Tiling>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& gradient,
                      const LocalTensor<T>& src, const LocalTensor<uint8_t>& temporary,
                      const Tiling& tiling, const SoftMaxShapeInfo& shape = {}, TW_HERE) {
  SoftmaxGrad<T, false, kNz>(dst, gradient, src, temporary, tiling, true, shape, site);
}

template <class T, bool kBasicBlock = false, bool kNz = false, class Tiling>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& gradient,
                      const LocalTensor<T>& src, const Tiling& tiling,
                      const SoftMaxShapeInfo& shape = {}, TW_HERE) {
  SoftmaxGrad<T, false, kNz>(dst, gradient, src, tiling, true, shape, site);
}

template <class T, bool kReuseSource = false, class Tiling>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<T>& means,
               const LocalTensor<T>& variances, const LocalTensor<T>& src,
               const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<uint8_t>& temporary, tilewright::abi::Converted<T> epsilon,
               const Tiling& tiling, TW_HERE) {
  using namespace tilewright::abi;
  layer_norm(norm_matrix(tiling), {operand_of(dst), operand_of(means), operand_of(variances)},
             {operand_of(src), operand_of(gamma), operand_of(beta)}, false, epsilon, temporary,
             site);
}

template <class T, bool kReuseSource = false, class Tiling>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<T>& means,
               const LocalTensor<T>& variances, const LocalTensor<T>& src,
               const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               tilewright::abi::Converted<T> epsilon, const Tiling& tiling, TW_HERE) {
  LayerNorm(dst, means, variances, src, gamma, beta, tilewright::abi::stack_tensor(site), epsilon,
            tiling, site);
}

template <class U, class T, bool kReuseSource = false, const LayerNormConfig& kConfig = LNCFG_NORM,
          class Tiling>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<float>& means,
               const LocalTensor<float>& spreads, const LocalTensor<T>& src,
               const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const LocalTensor<uint8_t>& temporary, const LayerNormPara& shape,
               const Tiling& /*tiling*/, TW_HERE) {
  using namespace tilewright::abi;
  layer_norm({shape.aLength, shape.rLength, shape.rLengthWithPadding},
             {operand_of(dst), operand_of(means), operand_of(spreads)},
             {operand_of(src), kConfig.isNoGamma ? Operand{} : operand_of(gamma),
              kConfig.isNoBeta ? Operand{} : operand_of(beta)},
             kConfig.isOutputRstd, epsilon, temporary, site);
}

template <class U, class T, bool kReuseSource = false, const LayerNormConfig& kConfig = LNCFG_NORM,
          class Tiling>
void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<float>& means,
               const LocalTensor<float>& spreads, const LocalTensor<T>& src,
               const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
               const LayerNormPara& shape, const Tiling& tiling, TW_HERE) {
  LayerNorm<U, T, kReuseSource, kConfig>(dst, means, spreads, src, gamma, beta, epsilon,
                                         tilewright::abi::stack_tensor(site), shape, tiling, site);
}

template <class T, bool kBasicBlock = false, class Tiling>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             const LocalTensor<uint8_t>& temporary, tilewright::abi::Converted<T> epsilon,
             const Tiling& tiling, TW_HERE) {
  using namespace tilewright::abi;
  matrix_call(CompoundOp::RmsNorm, norm_matrix(tiling), temporary, site, operand_of(dst),
              operand_of(src), operand_of(gamma))
      .with_scalar(bits_of_value(static_cast<float>(epsilon)))
      .issue();
}

template <class T, bool kBasicBlock = false, class Tiling>
void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
             tilewright::abi::Converted<T> epsilon, const Tiling& tiling, TW_HERE) {
  RmsNorm(dst, src, gamma, tilewright::abi::stack_tensor(site), epsilon, tiling, site);
}

}  // namespace AscendC
