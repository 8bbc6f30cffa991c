// What the host side may ask about the chip.
#pragma once

#include <cstdint>
#include <string>

#include "tilewright_abi/types.h"

enum class NpuArch : uint32_t {
  DAV_1001 = 1001,
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3003 = 3003,
  DAV_3102 = 3102,
  DAV_3113 = 3113,
  DAV_3510 = 3510,
  DAV_5102 = 5102,
  DAV_RESV = 0xFFFF,
};

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };
enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_95 = ASCEND950,
  ASCEND910_93,  ///< Never reported: that family answers ASCEND910B.
  ASCEND910_55,
  AS31XM1,
  ASCEND031,
  ASCEND035,
  ASCEND310,
  ASCEND610,
  KIRINX90,
  KIRIN9030,
  MC62CM12A,
  RESERVED_VERSION = 99999,
};

}  // namespace platform_ascendc

namespace tilewright::host {

struct Chip {
  char name[32];
  char family[32];
  platform_ascendc::SocVersion version;
  NpuArch arch;
  uint32_t cores;
  uint32_t cube_cores;
  uint32_t extra_cores;
  uint32_t system_workspace;
  uint64_t ub_bytes;
  uint64_t l2_bytes;
};

}  // namespace tilewright::host

namespace fe {

using LocalMemType = platform_ascendc::CoreMemType;

class PlatFormInfos {
 public:
  uint32_t GetCoreNum() const { return chip.cores; }
  uint32_t GetCoreNumByType(const std::string& type) const {
    return type == "VectorCore" ? chip.cores : chip.cube_cores;
  }
  /// The memories of the Cube unit, which is not modelled, have size 0.
  void GetLocalMemSize(const LocalMemType& memory, uint64_t& bytes) const {
    bytes = memory == LocalMemType::UB   ? chip.ub_bytes
            : memory == LocalMemType::L2 ? chip.l2_bytes
                                         : 0;
  }
  bool GetPlatformRes(const std::string& /*section*/, const std::string& key,
                      std::string& value) const {
    value = key == "SoC_version"         ? chip.name
            : key == "Short_SoC_version" ? chip.family
            : key == "ai_core_cnt"       ? std::to_string(chip.cube_cores)
            : key == "vector_core_cnt"   ? std::to_string(chip.cores)
            : key == "ub_size"           ? std::to_string(chip.ub_bytes)
            : key == "l2_size"           ? std::to_string(chip.l2_bytes)
            : key == "ubblock_size"      ? "32"
                                         : "";
    return !value.empty();
  }
  bool GetPlatformResWithLock(const std::string& section, const std::string& key,
                              std::string& value) const {
    return GetPlatformRes(section, key, value);
  }

  tilewright::host::Chip chip{};
};

}  // namespace fe

namespace platform_ascendc {

class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos* platform) : platform_(platform) {}

  uint32_t GetCoreNum() const { return platform_->chip.cores; }
  uint32_t GetCoreNumAiv() const { return platform_->chip.cores; }
  uint32_t GetCoreNumAic() const { return platform_->chip.cube_cores; }
  uint32_t GetCoreNumVector() const { return platform_->chip.extra_cores; }
  uint32_t GetLibApiWorkSpaceSize() const { return platform_->chip.system_workspace; }
  SocVersion GetSocVersion() const { return platform_->chip.version; }
  NpuArch GetCurNpuArch() const { return platform_->chip.arch; }
  uint32_t GetVecRegLen() const { return GetCurNpuArch() == NpuArch::DAV_3510 ? 256 : 0; }

  void GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const {
    platform_->GetLocalMemSize(memory, bytes);
    if (memory == CoreMemType::UB) bytes -= reserved_;
  }
  /// In bytes for each cycle, from the platform files. The other memories have no figure there.
  void GetCoreMemBw(const CoreMemType& memory, uint64_t& bytes) const {
    const bool is_310p = GetSocVersion() == SocVersion::ASCEND310P;
    const bool is_310b = GetSocVersion() == SocVersion::ASCEND310B;
    bytes = 0;
    if (memory == CoreMemType::L2) bytes = is_310b ? 256 : is_310p ? 114 : 110;
    if (memory == CoreMemType::HBM) bytes = is_310b || is_310p ? 17 : 32;
    if (memory == CoreMemType::HBM && platform_->chip.name == std::string("Ascend310B4")) bytes = 8;
  }
  void ReserveLocalMemory(ReservedSize size) { reserved_ = 8192U << static_cast<int>(size); }

  /// The block dim that starts `slices` vector cores, where each Cube core leads several.
  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    if (cube_cores == 0 || cube_cores > vector_cores) return slices;
    const uint32_t group = vector_cores / cube_cores;
    const uint32_t blocks = (slices + group - 1) / group;
    // With two vector cores to a Cube core, the toolkit answers 0 for blocks that do not fit.
    return group == 2 && blocks > cube_cores ? 0 : blocks;
  }
  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    return CalcTschNumBlocks(slices, cube_cores, vector_cores);
  }

 private:
  fe::PlatFormInfos* platform_;
  uint32_t reserved_ = 0;
};

/// Answers for the chip of the case that is being tiled.
class TILEWRIGHT_EXPORT PlatformAscendCManager {
 public:
  static PlatformAscendC* GetInstance(const char* soc = nullptr);
};

}  // namespace platform_ascendc
