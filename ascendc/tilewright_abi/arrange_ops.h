// The operations of Family::Arrange and Family::Compound.
#pragma once

#include <cstdint>

namespace tilewright::abi {

enum class ArrangeOp : uint16_t {
  /// Operand 2 holds byte offsets, to which `scalar` is added.
  Gather,
  Scatter,
  Gatherb,
  /// Form::Count is the counter mode. Returns the number of elements kept.
  GatherMask,
  /// Returns that number again.
  KeptCount,
  Brcb,
  /// `repeats` matrices of `count` columns.
  Transpose,
  TransDataTo5HD,
  /// The result has `repeats` rows of `count` elements.
  Broadcast,
  /// `repeats` rows of `count` elements. Operand 2 is the mask.
  SelectWithBytesMask,

  // A sorted element is a pair of 8 bytes: its score, and its index in the upper four. These take
  // `repeats` groups of 32 elements.
  /// Operand 2 holds the indices.
  Sort32,
  Sort,
  /// It moves nothing on the chips whose pairs are modelled.
  Concat,
  /// Operand 0 takes the scores of operand 1, and operand 2 the indices.
  Extract,
  /// Merges operands 1 to 4, `repeats` times.
  MrgSort,
  /// Returns how much of each list the last merge took, in 16 bits each.
  MergedCounts,
};

struct GatherMaskFields {
  uint8_t pattern;  ///< A fixed pattern from 1 to 7, unless operand 2 holds the bits.
};

struct TransposeFields {
  uint32_t rows;
  /// What a change of layout between NCHW and NHWC needs. 0 for a square of 16-bit elements.
  uint32_t temporary_tiles;
};

/// Where the 16 blocks of each side start in UB.
struct BlockLists {
  int64_t dst[16];
  int64_t src[16];
};

struct BlockTransposeFields {
  const BlockLists* lists;  ///< Valid during the call.
  bool dst_high_half;
  bool src_high_half;
};

struct BroadcastFields {
  uint32_t source_rows;
  uint32_t source_columns;
  int32_t axis;  ///< A shape of one dimension is one row, and has axis 1.
};

struct ByteSelectFields {
  uint32_t mask_pitch;  ///< The elements from one row of the mask to the next.
  bool scalar_if;       ///< A lane takes `scalar` if its mask element's truth equals this.
};

struct SortFields {
  bool whole;  ///< All the groups are sorted as one.
};

struct MergeFields {
  uint16_t lengths[4];
  bool stops_early;  ///< When a list runs out.
};

/// Operand 1 is a matrix of `repeats` rows, of which the first `count` elements are data.
enum class CompoundOp : uint16_t {
  // One result for each row, or for each column.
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
  /// Operand 2 is the gradient.
  SoftmaxGrad,
  // `scalar` is epsilon, as a float.
  /// Operand 0 takes each row's mean, and operand 2 its variance.
  Moments,
  /// Operands 2 and 3, if present, are gamma and beta.
  LayerNorm,
  RmsNorm,
  /// The first k elements of each row in sorted order, and in operand 2 their positions, or their
  /// entries in operand 3 if that is present.
  TopK,
};

struct RowFields {
  uint32_t pitch;  ///< The elements from one row to the next.
  int32_t k;       ///< Of TopK.
  bool along_columns;
  bool reuses_source;  ///< The call may leave junk in its source.
  bool sums_in_float;
  bool sums_only;             ///< SoftmaxGrad gives one block of sums for each row.
  bool reciprocal_deviation;  ///< Moments gives this in place of the variance.
  bool ascending;
  /// TopK's rows of results are not padded to blocks, and each row has its own indices.
  bool packed;
};

}  // namespace tilewright::abi
