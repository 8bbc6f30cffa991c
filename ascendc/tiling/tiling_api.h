// The host's companions of the high-level calls: their temporary space, and their tiling data.
#pragma once

#include "register/tilingdata_base.h"
#include "tilewright_host/call_tilings.h"
#include "tilewright_host/temporary_sizes.h"
#include "tiling/platform/platform_ascendc.h"
