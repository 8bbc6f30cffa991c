// The tiling classes where the older repositories have them, in namespace optiling.
#pragma once

#include "op_host/tiling_base.h"

namespace optiling {
TILEWRIGHT_TILING_CLASSES
}
