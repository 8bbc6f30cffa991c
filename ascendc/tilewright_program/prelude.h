// What every file of a host program sees before its first line: its kernels and its host code share
// files. It is precompiled once, for all programs.
#pragma once

#define TILEWRIGHT_PROGRAM

// The vendor's headers bring some of these in, and most programs include the others.
#include <algorithm>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "kernel_operator.h"
#include "kernel_tiling/kernel_tiling.h"
#include "tikicpulib.h"
#include "tilewright_entry/tiling_macros.h"
#include "tilewright_program/launch.h"

using namespace AscendC::tiling;

#undef assert
#define assert(condition, ...)                                                                 \
  ((condition) ? void()                                                                        \
               : ::tilewright::program::fail_assertion(::tilewright::Site::here(), #condition, \
                                                       ##__VA_ARGS__))

// Tiling data lies in memory of the program's own, and its definition is the host's.
#undef TILEWRIGHT_READ_TILING
#define TILEWRIGHT_READ_TILING(name, from) __builtin_memcpy((void*)&name, from, sizeof name);
#undef GET_TILING_DATA
#define GET_TILING_DATA(name, tiling) \
  GET_TILING_DATA_WITH_STRUCT(TilewrightDefaultTiling, name, tiling)
#undef BEGIN_TILING_DATA_DEF
#undef END_TILING_DATA_DEF
#undef TILING_DATA_FIELD_DEF
#undef TILING_DATA_FIELD_DEF_ARR
#undef TILING_DATA_FIELD_DEF_STRUCT
#undef REGISTER_TILING_DATA_CLASS

#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel
#define __launch_bounds__(...)
#define __kfc_workspace__
