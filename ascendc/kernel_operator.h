// The kernel side of Ascend C. Each call hands an instruction to the machine.
#pragma once

#include "tilewright_kernel/constants.h"
#include "tilewright_kernel/copy.h"
#include "tilewright_kernel/copy_layouts.h"
#include "tilewright_kernel/debug.h"
#include "tilewright_kernel/keywords.h"
#include "tilewright_kernel/number_types.h"
#include "tilewright_kernel/pipe.h"
#include "tilewright_kernel/queues.h"
#include "tilewright_kernel/standard.h"
#include "tilewright_kernel/sync.h"
#include "tilewright_kernel/system.h"
#include "tilewright_kernel/tensor.h"
#if __has_include("tilewright_kernel/vector.h")
#include "tilewright_kernel/scalar.h"
#include "tilewright_kernel/vector.h"
#endif
