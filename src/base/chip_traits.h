// How the generations of chips differ in what their calls do. soc.h has the chips' figures.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/soc.h"
#include "tilewright_abi/types.h"

namespace tilewright {

/// A set of element types.
using Types = uint32_t;

template <class... DTypes>
constexpr Types types_of(DTypes... types) {
  return (Types{0} | ... | (Types{1} << static_cast<unsigned>(types)));
}

constexpr bool contains(Types types, DType type) { return (types & types_of(type)) != 0; }

/// A table's column for each generation: 910, 310P, 310B, A2, 950. One that is left out is empty.
template <class Value>
struct ByArch {
  Value columns[5];

  constexpr const Value& operator[](Arch arch) const { return columns[static_cast<size_t>(arch)]; }
  constexpr Value& operator[](Arch arch) { return columns[static_cast<size_t>(arch)]; }
  constexpr bool operator==(const ByArch&) const = default;
};

inline constexpr std::array kAllArchs{Arch::A910, Arch::A310P, Arch::A310B, Arch::A2, Arch::A950};

/// Each row is one trait. The sources are the pages and the code of the Ascend C 9.1 toolkit.
namespace chip {

// clang-format off
//                                                         910    310P   310B   A2     950
/// Kernels can be run here. The others are for planning only.
inline constexpr ByArch<bool> kRuns                       {true,  true,  true,  true,  false};
/// There are published timings for the time model to rest on.
inline constexpr ByArch<bool> kCalibrated                 {false, false, false, true,  false};

inline constexpr ByArch<bool> kHasCacheFlush              {false, true,  true,  true,  true};
inline constexpr ByArch<bool> kHasSoftSyncAll             {true,  true,  false, true,  true};
inline constexpr ByArch<bool> kHasHardSyncAll             {false, false, false, true,  true};
inline constexpr ByArch<bool> kPipeFlushesCache           {false, true,  false, false, false};
/// The vendor documents which pipes the compiler orders on A2, and has fixed operators for the 310P
/// in which the others raced. The 310B's library orders the same pairs.
inline constexpr ByArch<bool> kPipeRacesAreErrors         {false, true,  true,  true,  false};
/// The bytes at the end of UB that PopStackBuffer leaves out.
inline constexpr ByArch<int>  kStackMarginBytes           {0,     0,     0,     128,   0};

inline constexpr ByArch<bool> kPadsCopiesOf64Bits         {false, false, false, true,  true};
inline constexpr ByArch<bool> kHasPadValue                {false, false, false, true,  true};
inline constexpr ByArch<bool> kHasAtomicExtrema           {false, false, false, true,  true};
/// The vendor's own checks refuse a DataCopy of no bytes.
inline constexpr ByArch<bool> kRefusesEmptyCopy           {true,  true,  false, false, false};
/// The count forms of Gather, ReduceMax and ReduceMin are made of repeat forms.
inline constexpr ByArch<bool> kCountsByRepeats            {true,  true,  false, true,  false};
inline constexpr ByArch<int>  kLeastReduceStride          {1,     0,     0,     0,     0};
/// Broadcast of a column takes only whole blocks of it.
inline constexpr ByArch<bool> kBroadcastsWholeBlocks      {false, true,  false, false, false};
/// A cast from int32 to float16 multiplies by SetDeqScale's scale.
inline constexpr ByArch<bool> kScalesInt32ToHalf          {true,  true,  false, true,  false};
/// The count forms of And and Or count 16-bit lanes, even in tensors of 32-bit elements.
inline constexpr ByArch<bool> kBitCallsCountHalfWords     {false, false, false, true,  false};
/// A comparison into UB honours its mask, and a count that ends inside a repeat.
inline constexpr ByArch<bool> kCompareHonoursMask         {false, false, true,  false, true};
inline constexpr ByArch<bool> kComparesInt32OnlyForEq     {false, false, false, true,  false};
inline constexpr ByArch<bool> kHasSelectTensorMode        {false, true,  true,  true,  true};
/// A reduction writes a result even if none of its lanes is chosen.
inline constexpr ByArch<bool> kReductionsFillGaps         {false, false, true,  false, false};
/// The count form of ReduceSum adds its repeats one by one, with no temporary.
inline constexpr ByArch<bool> kSumsRepeatsInOrder         {false, false, false, true,  false};
/// A bit for each ReduceOrder that WholeReduceMax and WholeReduceMin take.
inline constexpr ByArch<int>  kReduceOrders               {0b1,   0b11,  0b101, 0b1111, 0b1111};
/// In counter mode, GatherMask's count covers all repeats and not each.
inline constexpr ByArch<bool> kGatherMaskCountsAllRepeats {false, true,  false, false, false};
inline constexpr ByArch<bool> kSortsRegionProposals       {false, true,  false, false, false};
inline constexpr ByArch<bool> kTransposeUsesTemporary     {false, false, false, true,  false};

/// Host code can read any tensor. This is not documented, but operators that do so are recorded as
/// passing.
inline constexpr ByArch<bool> kSharesMemoryWithHost       {false, false, true,  false, false};

// Which calls write to the fixed scratch area.
inline constexpr ByArch<bool> kSelectUsesScratch          {false, true,  false, true,  false};
inline constexpr ByArch<bool> kBrcbUsesScratch            {false, true,  false, false, false};
/// SelectWithBytesMask, and the elementwise calls with the trait kScratch.
inline constexpr ByArch<bool> kOtherCallsUseScratch       {false, false, false, true,  false};
// clang-format on

inline constexpr ByArch<Types> kAtomicAddTypes = [] {
  constexpr Types kOn910 = types_of(DType::Float32);
  constexpr Types kOn310P = kOn910 | types_of(DType::Float16, DType::Int16);
  constexpr Types kOn310B = kOn310P | types_of(DType::Int32);
  constexpr Types kOnA2 = kOn310B | types_of(DType::Int8, DType::BFloat16);
  return ByArch<Types>{kOn910, kOn310P, kOn310B, kOnA2, kOnA2};
}();

}  // namespace chip
}  // namespace tilewright
