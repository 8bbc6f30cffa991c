// Decodes Family::Arrange: gathers, transposes, broadcasts and sorts.
#include <iterator>

#include "base/rules.h"
#include "machine/vector/arrange_moves.h"
#include "machine/vector/arrange_sorts.h"
#include "machine/vector/decoders.h"
#include "machine/vector/row_calls.h"
#include "tilewright_abi/arrange_ops.h"

namespace tilewright::machine {
namespace {

using abi::ArrangeOp;

// A call that only moves bits takes any type of a width that it has.
constexpr Types k8 = types_of(DType::Int8, DType::UInt8, DType::Bool);
constexpr Types k16 = types_of(DType::Int16, DType::UInt16, DType::Float16, DType::BFloat16);
constexpr Types k32 = types_of(DType::Int32, DType::UInt32, DType::Float32);
constexpr Types k64 = types_of(DType::Int64, DType::UInt64);
constexpr Types kWide = k16 | k32;
constexpr Types kAll = k8 | k16 | k32;
constexpr Types kRegister = types_of(DType::None);

void read_kept_count(RunList& runs) {
  runs.step.result = runs.unit.registers.reserved_count;
  runs.step.scalar_waits = true;
}

void read_merged_counts(RunList& runs) {
  runs.step.result = runs.unit.registers.merged_counts;
  runs.step.scalar_waits = true;
}

constexpr Severity kError = Severity::Error;
constexpr Severity kWarning = Severity::Warning;

// clang-format off
constexpr RowCall kCalls[] = {
  //                                                                   910       310P     310B     A2
  {"Gather",         describe_gather,           move_runs,   kError,   {0,        kWide,   kAll,    kWide}},
  {"Scatter",        describe_scatter,          move_runs,   kError,   {0,        kWide,   kAll,    0}},
  {"Gatherb",        describe_gather_blocks,    move_runs,   kError,   {0,        0,       kAll | k64, kWide}},
  {"GatherMask",     describe_gather_mask,      move_runs,   kError,   {0,        kWide,   kWide,   kWide}},
  {"GetGatherMaskRemainCount", read_kept_count, nullptr,     kError,   {0,        kRegister, kRegister, kRegister}},
  {"Brcb",           describe_brcb,             move_runs,   kWarning, {0,        kWide,   0,       kWide}},
  {"Transpose",      describe_transpose,        move_runs,   kWarning, {k16,      kAll,    k16,     kAll}},
  {"TransDataTo5HD", describe_transpose_blocks, move_runs,   kError,   {k8 | k16, kAll,    kAll,    kAll}},
  {"Broadcast",      describe_broadcast,        move_runs,   kWarning, {0,        kAll,    0,       kAll}},
  {"SelectWithBytesMask", describe_select_by_bytes, move_runs, kWarning, {0,      kFloats, 0,       kFloats}},
  {"Sort32",         describe_sort,             sort_pairs,  kError,   {0,        0,       kFloats, kFloats}},
  {"Sort",           describe_sort,             sort_pairs,  kWarning, {0,        0,       0,       kFloats}, kSortsPairs},
  {"Concat",         nullptr,                   nullptr,     kWarning, {0,        0,       0,       kFloats}, kSortsPairs},
  {"Extract",        describe_extract,          move_runs,   kWarning, {0,        0,       0,       kFloats}, kSortsPairs},
  {"MrgSort",        describe_merge,            merge_pairs, kError,   {0,        0,       kFloats, kFloats}, kSortsPairs},
  {"GetMrgSortResult", read_merged_counts,      nullptr,     kError,   {0,        0,       kRegister, kRegister}, kSortsPairs},
};
// clang-format on
static_assert(std::size(kCalls) == static_cast<size_t>(ArrangeOp::MergedCounts) + 1);

}  // namespace

std::span<const RowCall> arrange_calls() { return kCalls; }

void decode_arrange(Step& step, VectorUnit& unit) {
  const Instruction& instruction = *step.instruction;
  const RowCall& call = kCalls[instruction.op];
  step.name = call.name;
  if (call.has(kSortsPairs) && chip::kSortsRegionProposals[unit.soc->arch]) {
    unit.not_modelled(PhraseId::RegionProposals);
  }
  const DType type = instruction.operands[0].type;
  require_support(step, *unit.soc, call.support, type, call.if_unsupported);
  if (type == DType::Int4) unit.not_modelled(PhraseId::MovingInt4);
  RunList runs(step, unit);
  if (call.describe != nullptr) call.describe(runs);
  step.routine = call.routine;
  step.reads_first = call.routine == move_runs;
}

}  // namespace tilewright::machine
