// The narrow waist: every kernel API call that moves or computes data becomes one Instruction.
#pragma once

#include "tilewright_abi/arrange_ops.h"
#include "tilewright_abi/copy_ops.h"
#include "tilewright_abi/types.h"
#include "tilewright_abi/vector_ops.h"

namespace tilewright::abi {

enum class Pipe : uint8_t { Scalar, Vector, Load, Store, All };  // S, V, MTE2, MTE3
enum class Space : uint8_t { None, Ub, Gm };

/// Names one buffer that InitBuffer made. 0 is a tensor that came from no buffer.
using BufferId = uint32_t;

/// The start of a tensor, and how the call walks it. Aggregate; zero is "absent".
struct Operand {
  int64_t address;  ///< A byte offset in UB, or a host address in GM.
  BufferId buffer;
  Space space;
  DType type;
  uint16_t block_stride;  ///< Vector calls: blocks from one block's start to the next one's.
  /// Vector calls: blocks from repeat to repeat. Copies: bytes of gap between rows.
  int64_t stride;
};

/// Each family has its own table of operations, and its own decoder in the machine.
enum class Family : uint8_t {
  Copy,      ///< copy_ops.h: DataCopy and DataCopyPad.
  Lanewise,  ///< Lane i of the result depends on lane i of the sources.
  Reduce,    ///< Sums, maxima and minima.
  Register,  ///< The mask register and the vector unit's other state.
  Arrange,   ///< Gathers, transposes, broadcasts and sorts.
  Compound,  ///< High-level calls that work on whole rows.
};

/// How a vector call chooses its lanes.
enum class Form : uint8_t {
  Count,     ///< The first `count` lanes.
  Prefix,    ///< `repeats` repeats, and the first `count` lanes of each.
  Bits,      ///< `repeats` repeats, and the lanes whose bit in `lane_mask` is set.
  Register,  ///< `repeats` repeats under the mask register.
};

constexpr int kMaxOperands = 5;
/// The operand that is a call's temporary space.
constexpr int kTemporary = 4;

/// Operand 0 is the destination, and the sources follow.
struct Instruction {
  Site site;
  Family family;
  Form form;
  uint16_t op;
  uint32_t temporary_bytes;
  const char* name;  ///< As the user wrote it. If it is null, the machine's table has the name.
  int64_t count;
  int64_t repeats;  ///< As the caller passed it, before the device narrows it.
  uint64_t lane_mask[2];
  uint64_t scalar;  ///< The bits of the call's scalar operand, in the low bytes.

  /// What only one family has, or only one of the operations that rearrange.
  union {
    LaneFields lanewise;
    CopyFields copy;
    ReduceFields reduce;
    RegisterFields setting;
    GatherMaskFields gather_mask;
    TransposeFields transpose;
    BlockTransposeFields block_transpose;
    BroadcastFields broadcast;
    ByteSelectFields byte_select;
    SortFields sort;
    MergeFields merge;
    RowFields rows;
  };

  Operand operands[kMaxOperands];
};

}  // namespace tilewright::abi

/// Runs one instruction on the calling core. Returns the register that it reads, if any.
extern "C" TILEWRIGHT_EXPORT uint64_t tw_issue(const tilewright::abi::Instruction* instruction);
