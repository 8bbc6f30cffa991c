// The vector unit's arithmetic: elementwise calls, reductions and registers.
#pragma once

#include "tilewright_kernel/vector_arithmetic.h"
#include "tilewright_kernel/vector_math.h"
#include "tilewright_kernel/vector_operators.h"
#include "tilewright_kernel/vector_reduce.h"
#include "tilewright_kernel/vector_registers.h"
#include "tilewright_kernel/vector_select.h"
