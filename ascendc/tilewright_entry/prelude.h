// What every kernel sees before its first line. It is precompiled once, for all chips and types.
#pragma once

#include <cfloat>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "ascendc/host_api/tiling/template_argument.h"
#include "kernel_operator.h"
#include "kernel_tiling/kernel_tiling.h"
#include "tilewright_entry/instances.h"
#include "tilewright_entry/tiling_macros.h"
#include "tilewright_entry/unset.h"

using namespace AscendC::tiling;
