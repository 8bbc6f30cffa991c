// The calls of the vendor's CPU mode, in which the host and the kernels share their memory.
#pragma once

#include <cstddef>

#include "tilewright_abi/program.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

using ::KernelMode;

inline void* GmAlloc(size_t bytes) { return tw_shared_alloc(bytes); }
inline void GmFree(void* memory) { tw_shared_free(memory); }

/// Every core is a vector core. Code for the Cube unit is refused where it is reached.
inline void SetKernelMode(KernelMode /*mode*/) {}

}  // namespace AscendC

#define ICPU_SET_TILING_KEY(key) tw_set_tiling_key(key)

#define ICPU_RUN_KF(kernel, blocks, ...)                                 \
  do {                                                                   \
    tw_called_at(::tilewright::Site::here(), nullptr);                   \
    tw_configure(::tilewright::abi::LaunchForm::Cpu, (blocks), nullptr); \
    kernel(__VA_ARGS__);                                                 \
  } while (false)
