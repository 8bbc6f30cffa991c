#include "compile/locator.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "compile/diagnostics.h"

namespace tilewright::compile {

std::optional<Location> Locator::look_up(const char* address) const {
  Dl_info library{};
  // Only the cache's libraries have a checksum beside them.
  if (dladdr(address, &library) == 0 || !is_file(std::string(library.dli_fname) + ".sum"))
    return {};
  const std::string offset =
      fmt::format("{:#x}", address - static_cast<const char*>(library.dli_fbase));
  const char* program = find_program("addr2line").empty() ? "llvm-addr2line" : "addr2line";
  const Finished lines = run_program({program, "-i", "-e", library.dli_fname, offset});
  for (const std::string_view line : split(lines.output, '\n')) {
    if (Location position = position_in(line, own_files_); position.line != 0) return position;
  }
  return {};
}

std::optional<Location> Locator::locate(std::span<void* const> frames) {
  for (size_t i = 0; i < frames.size(); ++i) {
    if (frames[i] == nullptr) continue;
    const char* address = static_cast<const char*>(frames[i]) - (i == 0 ? 0 : 1);
    const auto [known, is_new] = known_.try_emplace(address);
    if (is_new) known->second = look_up(address);
    if (known->second) return known->second;
  }
  return {};
}

}  // namespace tilewright::compile
