// The table of chips.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fields.h"
#include "base/prose.h"

namespace tilewright {

constexpr int64_t kBlockBytes = 32;
constexpr int64_t kRepeatBytes = 256;

/// `A2` is the 910B and 910_93 families. chip_traits.h says how they differ.
enum class Arch : uint8_t { A910, A310P, A310B, A2, A950 };

struct Soc {
  std::string_view name;    ///< "Ascend910B1"
  std::string_view family;  ///< As in AddConfig: "ascend910b".
  Arch arch;
  int cores;           ///< GetCoreNumAiv and GetCoreNum.
  int cube_cores;      ///< GetCoreNumAic.
  int extra_cores;     ///< GetCoreNumVector.
  int64_t ub_bytes;    ///< What GetCoreMemSize reports.
  int64_t ub_limit;    ///< What TPipe may hand out.
  int64_t ub_scratch;  ///< Where the fixed scratch area starts.
  int64_t l2_bytes;
  int clock_mhz;
  int cce_aicore;  ///< The value of __CCE_AICORE__.
  int npu_arch;    ///< The value of __NPU_ARCH__.
  bool has_copy_pad;
  bool has_bfloat16;
  bool saturates_half;       ///< Overflow gives 65504, and NaN gives 0.
  int64_t system_workspace;  ///< GetLibApiWorkSpaceSize.
  int64_t workspace_offset;  ///< Where the kernel finds the user's part.
  int event_ids;             ///< For each pair of pipes.
  int malloc_pad_bytes;      ///< The allocator's spare bytes after a tensor's last block.

  /// Whether kernels can be run on it here. The others are for planning only.
  [[nodiscard]] bool runs() const;
  /// Whether there are published timings for the time model to rest on.
  [[nodiscard]] bool calibrated() const;

  bool operator==(const Soc&) const = default;
};

std::span<const Soc> all_socs();

/// Ignores case and takes aliases such as "910b". Throws BadInput, with the nearest name.
const Soc& find_soc(std::string_view name);

/// What to tell a user who gave this name, if it may not mean the chip they think. Else empty.
Prose spelling_note(std::string_view name);

/// The chips of these AddConfig names, family by family, each family's usual chip first. Unknown
/// names are left out.
std::vector<const Soc*> socs_of(std::span<const std::string> families);

/// The chip for an operator with these AddConfig names: Ascend910B1 if it is among them or there
/// are none, else the first that runs. Null if none runs.
const Soc* default_soc(std::span<const std::string> families);

/// A chip, and what its platform is to report in place of its own figures.
struct Platform {
  std::string soc = "Ascend910B1";
  int cores = 0;         ///< 0 is the chip's own.
  int64_t ub_bytes = 0;  ///< 0 is the chip's own.

  /// The chip with those figures. Its other UB figures move by as much as `ub_bytes` does.
  [[nodiscard]] Soc resolve() const;

  bool operator==(const Platform&) const = default;
  TILEWRIGHT_FIELDS(soc, cores, ub_bytes)
};

}  // namespace tilewright
