// The operations of Family::Arrange and Family::Compound.
//
// In both, operand 4 is the temporary of a high-level call, and scalars[1] its size in bytes.
#pragma once

#include <cstdint>

namespace tilewright::abi {

enum class ArrangeOp : uint16_t {
  /// Operand 2 holds byte offsets, to which scalars[0] is added.
  Gather,
  Scatter,
  Gatherb,
  /// `mode` is a fixed pattern from 1 to 7, or 0 for the bits in operand 2. Form::Count is the
  /// counter mode. Returns the number of elements kept.
  GatherMask,
  /// Returns that number again.
  KeptCount,
  Brcb,
  /// `repeats` matrices of mask[0] rows and `count` columns. `mode` is 1 for a change of layout
  /// between NCHW and NHWC, whose temporary holds mask[1] tiles, and 0 for a square of 16-bit
  /// elements.
  Transpose,
  /// `extra` is a BlockLists, and `mode` holds the kHighHalf flags.
  TransDataTo5HD,
  /// The result has `repeats` rows of `count` elements, and the source has mask[0] rows of mask[1].
  Broadcast,
  /// `repeats` rows of `count` elements. Operand 2 is the mask, with rows of mask[0] elements. A
  /// lane takes scalars[0] if its mask element's truth equals `mode`.
  SelectWithBytesMask,

  // A sorted element is a pair of 8 bytes: its score, and its index in the upper four. These take
  // `repeats` groups of 32 elements.
  /// Operand 2 holds the indices.
  Sort32,
  /// As Sort32, but if `mode` is 1 it sorts all groups as one.
  Sort,
  /// It moves nothing on the chips whose pairs are modelled.
  Concat,
  /// Operand 0 takes the scores of operand 1, and operand 2 the indices.
  Extract,
  /// Merges operands 1 to 4, whose lengths are the 16-bit fields of mask[0], `repeats` times. If
  /// `mode` is 1 it stops when a list runs out. Returns how much of each it took, packed likewise.
  MrgSort,
  /// Returns those counts again.
  MergedCounts,
};

/// Where the 16 blocks of each side start in UB.
struct BlockLists {
  int64_t dst[16];
  int64_t src[16];
};

constexpr uint32_t kDstHighHalf = 1;
constexpr uint32_t kSrcHighHalf = 2;

/// Operand 1 is a matrix of `repeats` rows that start mask[0] elements apart, of which the first
/// `count` elements are data.
enum class CompoundOp : uint16_t {
  // One result for each row, or with kAlongColumns for each column.
  Sum,
  Mean,
  ReduceSum,
  ReduceMean,
  ReduceMax,
  ReduceMin,
  ReduceProd,
  ReduceAny,
  ReduceAll,
  /// Operand 2, if present, takes the last sum of each row, or of each column.
  CumSum,
  // Operands 2 and 3 have one block for each row, which holds the sum and the maximum.
  SoftMax,
  LogSoftMax,
  SimpleSoftMax,
  /// Operand 2 is the gradient. If `mode` is 1, the result is one block of sums for each row.
  SoftmaxGrad,
  // scalars[0] is epsilon, as a float.
  /// Operand 0 takes each row's mean, and operand 2 its variance, or if `mode` is 1 the reciprocal
  /// of its standard deviation.
  Moments,
  /// Operands 2 and 3, if present, are gamma and beta.
  LayerNorm,
  RmsNorm,
  /// The first mask[1] elements of each row in sorted order, and in operand 2 their positions, or
  /// their entries in operand 3 if that is present.
  TopK,
};

constexpr uint32_t kAlongColumns = 1;
/// The call may leave junk in its source.
constexpr uint32_t kReusesSource = 2;
constexpr uint32_t kSumsInFloat = 4;
constexpr uint32_t kAscending = 8;
/// TopK's rows of results are not padded to blocks, and each row has its own indices.
constexpr uint32_t kPackedRows = 16;

}  // namespace tilewright::abi
