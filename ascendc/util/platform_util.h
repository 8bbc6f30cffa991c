// The open repositories' short ways to ask about the chip.
#pragma once

#include <cstdint>

#include "log/log.h"
#include "tiling/platform/platform_ascendc.h"

namespace Ops::Base {

#define TILEWRIGHT_FIGURE(Name, figure)              \
  template <class Context>                           \
  uint32_t Name([[maybe_unused]] Context* context) { \
    return static_cast<uint32_t>(figure);            \
  }
TILEWRIGHT_FIGURE(GetAivCoreNum, context->GetPlatformInfo()->chip.cores)
TILEWRIGHT_FIGURE(GetAicCoreNum, context->GetPlatformInfo()->chip.cube_cores)
TILEWRIGHT_FIGURE(GetUbSize, context->GetPlatformInfo()->chip.ub_bytes)
TILEWRIGHT_FIGURE(GetWorkspaceSize, context->GetPlatformInfo()->chip.system_workspace)
TILEWRIGHT_FIGURE(GetUbBlockSize, 32)
TILEWRIGHT_FIGURE(GetVRegSize, 256)
TILEWRIGHT_FIGURE(GetCacheLineSize, 256)
#undef TILEWRIGHT_FIGURE

}  // namespace Ops::Base
