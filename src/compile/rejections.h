// What the device's compiler would reject in a kernel that builds here.
//
// It is learnt from our own compiler's warnings and intermediate code while the kernel is built,
// and is kept at the end of the library, where the loader ignores it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "compile/sources.h"
#include "compile/unit.h"

namespace tilewright::compile {

/// Changes with what `append_rejections` finds, so that the cache does not keep an older verdict.
constexpr std::string_view kRejectionsVersion = "rejections 4";

/// These keep a call such as `fabsf` from becoming an instruction. The precompiled header needs
/// them too, since it decides which functions are built in.
std::vector<std::string> plain_call_flags();

/// In place of -w, these make the compiler say what `append_rejections` reads.
std::vector<std::string> rejection_flags(bool clang, const std::string& scratch);

/// `output` is what the compiler printed when it built `library` from `unit` under those flags.
void append_rejections(const Unit& unit, bool clang, std::string_view output,
                       const std::string& scratch, const std::string& library);

/// Each has its file and line.
std::vector<Finding> device_rejections(const std::string& library);

/// The standard names that the `written` files use without a header, on lines that the preprocessor
/// has `kept`. Our own headers bring them along, and the vendor's do not.
std::vector<Finding> undeclared_names(const IncludeSet& written, const IncludeSet& kept);

/// A finding if only a TILING_KEY_IS whose argument is no number could stand for `key`.
std::vector<Finding> key_rejections(const IncludeSet& code, uint64_t key);

}  // namespace tilewright::compile
