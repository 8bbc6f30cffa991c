// The tiling data that BEGIN_TILING_DATA_DEF defines, laid out as on the device.
#pragma once

#include "compile/tiling_struct.h"
#include "register/tilingdata_base.h"

namespace tilewright::hostapi {

compile::TilingStruct macro_struct(const optiling::TilingDef& sample);

}  // namespace tilewright::hostapi
