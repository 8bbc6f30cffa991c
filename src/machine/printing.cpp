// The kernel's own printing: printf and DumpTensor.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <string_view>
#include <utility>

#include "base/prose.h"
#include "machine/core.h"
#include "machine/junk.h"

using tilewright::machine::Core;

// An endless loop would otherwise print gigabytes before it is stopped.
constexpr size_t kMostPrintedBytes = size_t{16} << 20;
constexpr size_t kLeastBytesOfCall = 16;

bool tw_printing() {
  Core& core = Core::current();
  const auto& attempt = core.attempt();
  if (attempt.printed_bytes > kMostPrintedBytes) return false;
  if (!attempt.prints || attempt.program.print_core.value_or(core.index) != core.index)
    return false;
  core.need_one_thread();
  return true;
}

/// Each line starts with the number of its core.
void tw_print(const char* text) {
  if (!tw_printing()) return;
  static int unfinished_by = -1;  // Only one thread prints.
  const int core = Core::current().index;
  for (std::string_view rest = text; !rest.empty();) {
    if (unfinished_by != core)
      std::fprintf(stderr, "%s[core %d] ", unfinished_by < 0 ? "" : "\n", core);
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    std::fwrite(line.data(), 1, line.size(), stderr);
    unfinished_by = line.ends_with('\n') ? -1 : core;
    rest.remove_prefix(line.size());
  }
  size_t& printed = Core::current().attempt().printed_bytes;
  printed += std::max(std::strlen(text), kLeastBytesOfCall);
  if (printed <= kMostPrintedBytes) return;
  const tilewright::Prose note =
      tilewright::tr("note: the kernel has printed too much, so further printing is left out",
                     "说明：核函数的打印内容过多，后续打印已省略");
  std::fprintf(stderr, "%s%s\n", std::exchange(unfinished_by, -1) < 0 ? "" : "\n",
               note.in(tilewright::language_for(std::nullopt)).c_str());
}

bool tw_is_junk(const void* elements, int64_t count, int64_t index, tilewright::DType type) {
  using tilewright::machine::holds_junk;
  const int size = size_of(type);
  const auto* bytes = static_cast<const std::byte*>(elements);
  const int64_t at = index * size;
  if (size >= 4 || is_floating(type)) return holds_junk(bytes + at, size);
  // A narrow integer may equal the pattern by chance, but four bytes in a row hardly do.
  for (int64_t from = std::max<int64_t>(at + size - 4, 0); from <= at && from + 4 <= count * size;
       ++from) {
    if (holds_junk(bytes + from, 4)) return true;
  }
  return false;
}
