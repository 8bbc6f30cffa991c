// The kernel side of Ascend C. Each call hands an instruction to the machine.
#pragma once

#include "tilewright_kernel/number_types.h"
#include "tilewright_kernel/tensor.h"
#if __has_include("tilewright_kernel/vector.h")
#include "tilewright_kernel/vector.h"
#endif
