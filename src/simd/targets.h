// Limits Highway to AVX-512, AVX2, NEON and the portable baseline. Include it before Highway.
#pragma once

// Each further target costs compile time, and the kernels take vector lengths as constants.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
