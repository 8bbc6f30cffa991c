// The macros that the vendor's build defines for a kernel. Each always has its true value.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/soc.h"
#include "compile/declaration.h"

namespace tilewright::compile {

std::string define(std::string_view name, std::string_view value);

/// DT_FLOAT, FORMAT_ND and so on. They are macros, since kernels compare with them in `#if`.
const std::vector<std::pair<std::string, int>>& numbered_macros();

/// __CCE_AICORE__, __NPU_ARCH__ and __DAV_*.
std::string chip_macros(const Soc& soc);

/// DTYPE_X, ORIG_DTYPE_X and FORMAT_X, for each input and output.
std::string type_macros(const Declaration& declaration, int combination);

/// TILING_KEY_VAR, and the tests of it as constants.
std::string key_macros(uint64_t key);

}  // namespace tilewright::compile
