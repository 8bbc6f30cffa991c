#include "worker/image.h"

#include <link.h>

#include <algorithm>
#include <cstdint>
#include <map>

#include "base/round_up.h"
#include "machine/mapping.h"

namespace tilewright::worker {
namespace {

struct Search {
  uintptr_t address;
  std::span<std::byte> image;
};

int look_at(dl_phdr_info* library, size_t /*size*/, void* state) {
  Search& search = *static_cast<Search*>(state);
  int64_t bytes = 0;
  for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
    if (segment.p_type != PT_LOAD) continue;
    bytes = std::max(bytes, static_cast<int64_t>(segment.p_vaddr + segment.p_memsz));
  }
  if (search.address - library->dlpi_addr >= static_cast<uintptr_t>(bytes)) return 0;
  search.image = {reinterpret_cast<std::byte*>(library->dlpi_addr),
                  static_cast<size_t>(round_up(bytes, machine::page_bytes()))};
  return 1;
}

}  // namespace

std::span<std::byte> image_around(const void* address) {
  static std::map<const void*, std::span<std::byte>> known;
  std::span<std::byte>& image = known[address];
  if (image.empty()) {
    Search search{reinterpret_cast<uintptr_t>(address)};
    dl_iterate_phdr(look_at, &search);
    image = search.image;
  }
  return image;
}

}  // namespace tilewright::worker
