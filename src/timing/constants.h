// Every constant of the time model, with its basis and its source. The sources are public; none of
// these was measured here.
//
//   ADD, COPY, BANK  cannmirror/asc-devkit (0da921b91), examples/01_simd_cpp_api/05_best_practices:
//                    the README of add_high_performance, data_copy and bank_conflict_ub
//   PEAK             the same repository's table of the vector instructions' peak rates
//   KPP              Ascend/mskpp (065b75c), csrc/prof_data/resource910b.cpp
//   ATT              hicann/ge (74573e24c), the automatic tiler's perf_param_v1.cpp
//   LOG              marak999459/ascend-operator-competition (053c9f94f, bbd46c4fb), code1.md, on a
//   910B3 LAB              Kirrito-k423/ascend-kernel-lab, reports/a3-20260915 (d4116873f),
//                    datacopy-a3-ten-points (78caead1e) and datacopy-a3-capacity (468a2a147), on an
//                    Ascend910_9382
#pragma once

#include <cstdint>
#include <string_view>

namespace tilewright::timing {

enum class Basis : uint8_t { Published, Fitted, Assumed };

struct Constant {
  double value;
  Basis basis;
  const char* source;
};

/// A vector call takes `call` cycles, and more for each repeat of 256 bytes.
struct VectorCost {
  double call;
  double narrow_repeat;  ///< With lanes of 16 bits or fewer.
  double wide_repeat;
  Basis basis;
  const char* source;
};

// A rate of 1000 bytes per microsecond is 1 GB/s.
// clang-format off
constexpr Constant kLaunchLeastUs       {1.2,    Basis::Published, "LOG: an empty kernel on 1 to 4 cores"};
constexpr Constant kLaunchBaseUs        {0.9,    Basis::Fitted,    "LOG: an empty kernel on 8 to 40 cores"};
constexpr Constant kLaunchPerCoreUs     {0.075,  Basis::Fitted,    "LOG: an empty kernel on 8 to 40 cores"};
constexpr Constant kKernelStartUs       {0.1,    Basis::Fitted,    "LOG: the 96 KB sweeps, less the empty kernel"};

constexpr Constant kIssueCycles         {3,      Basis::Fitted,    "ADD: scalar time on one core, over its calls"};
constexpr Constant kScalarAccessCycles  {11.3,   Basis::Fitted,    "ADD: the scalar loop, three accesses an element"};
constexpr Constant kScalarLineBytes     {64,     Basis::Assumed,   "A scalar access to a new line of GM waits as a load does"};
constexpr Constant kBankConflictCycles  {1,      Basis::Published, "ADD, BANK: for each repeat, unless two sources lie 256 B apart modulo 512"};
constexpr Constant kSyncAllUs           {1,      Basis::Assumed,   "About a launch on a few cores"};

constexpr Constant kLoadLatencyUs       {0.105,  Basis::Fitted,    "LAB: one short load; LOG: a barrier after each load"};
constexpr Constant kLoadEventUs         {0.04,   Basis::Fitted,    "LOG: time for each row of a sum; ADD: one core. For a load that a pipe other than the scalar one waits for"};
constexpr Constant kStoreLatencyUs      {0.087,  Basis::Fitted,    "LOG: two and eight stores of 512 B between barriers"};
constexpr Constant kLoadCallUs          {0.0095, Basis::Published, "COPY: loads of 128 B with no waits, less their bytes"};
constexpr Constant kStoreCallUs         {0.031,  Basis::Fitted,    "LOG: two and eight stores of 512 B between barriers"};
constexpr Constant kCoreLoadRate        {83e3,   Basis::Published, "KPP: one core of a 910B1, 32 KiB and more"};
constexpr Constant kCoreStoreRate       {118e3,  Basis::Published, "KPP: one core of a 910B1, 32 KiB and more"};
constexpr Constant kPeakLoadRate        {230e3,  Basis::Published, "LAB: one core, from L2. KPP's curve for the 910B3 agrees"};
constexpr Constant kPeakStoreRate       {200e3,  Basis::Published, "LAB: one core, to L2"};
constexpr std::string_view kPartsWithPeakRates[] {"Ascend910_93", "Ascend910B3"};  // By the start of their names.
constexpr Constant kLineBytes           {512,    Basis::Fitted,    "LAB: rows of 32 and 480 B with gaps. What is left of a row moves in parts of 256, 128, 64 and 32 B, and each takes a line's time"};

constexpr Constant kGmLoadRate          {1.49e6, Basis::Published, "COPY: 48 cores that only load"};
constexpr Constant kGmStoreRate         {1.8e6,  Basis::Published, "ADD: the peak of GM"};
constexpr Constant kGmRateOf40Cores     {1.03e6, Basis::Fitted,    "LOG: two kernels over 1 GB; assumed for the other 40-core parts"};
constexpr Constant kGmBurstUs           {0.0015, Basis::Fitted,    "ADD: tiles of 8 against 32 KiB; for each run of copies between waits"};
constexpr Constant kL2RatePerCore       {108e3,  Basis::Published, "COPY: 5.2 TB/s for 48 cores; assumed to follow the chip's core count"};

constexpr VectorCost kPlainCost         {22,  1,  1,  Basis::Published, "PEAK, ATT, ADD"};
constexpr VectorCost kSlowCost          {29,  4,  2,  Basis::Published, "PEAK, ATT: Exp, Ln, Sqrt and Div"};
constexpr VectorCost kReduceCost        {34,  7,  7,  Basis::Published, "PEAK, ATT"};
constexpr VectorCost kSigmoidCost       {116, 13, 8,  Basis::Published, "ATT"};
constexpr VectorCost kTanhCost          {170, 25, 10, Basis::Published, "ATT"};
constexpr VectorCost kErfCost           {470, 90, 39, Basis::Published, "ATT"};
constexpr VectorCost kLikePlainCost     {22,  1,  1,  Basis::Assumed,   "Other basic calls, as Add"};
constexpr VectorCost kLikeReduceCost    {34,  7,  7,  Basis::Assumed,   "Gathers, transposes, sorts and rounding, as a sum"};
constexpr VectorCost kLikeTanhCost      {170, 25, 10, Basis::Assumed,   "Other high-level calls, as Tanh"};
// clang-format on

}  // namespace tilewright::timing
