// Limits Highway to AVX-512, AVX2, NEON and the portable baseline. Include it before Highway.
#pragma once

// Each further target costs compile time, and the kernels take vector lengths as constants.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
