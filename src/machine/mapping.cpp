#include "machine/mapping.h"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

#include "base/round_up.h"

namespace tilewright::machine {

int64_t page_bytes() {
  static const int64_t bytes = sysconf(_SC_PAGESIZE);
  return bytes;
}

Mapping::Mapping(int64_t bytes) {
  void* at = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (at == MAP_FAILED) return;
  data_ = static_cast<std::byte*>(at);
  size_ = bytes;
}

Mapping::~Mapping() {
  if (data_ != nullptr) munmap(data_, size_);
}

Mapping Mapping::guarded(int64_t bytes) {
  const int64_t page = page_bytes();
  Mapping mapping(round_up(bytes, page) + 2 * page);
  if (mapping.data() == nullptr) throw std::bad_alloc();
  open(mapping.data() + page, mapping.data() + mapping.size() - page);
  return mapping;
}

void Mapping::open(std::byte* from, std::byte* to) {
  if (mprotect(from, to - from, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  constexpr int64_t kWorthHugePages = 4 << 20;
  if (to - from >= kWorthHugePages) madvise(from, to - from, MADV_HUGEPAGE);
}

void Mapping::close(std::byte* from, std::byte* to) { mprotect(from, to - from, PROT_NONE); }

void Mapping::release(std::byte* from, std::byte* to) { madvise(from, to - from, MADV_DONTNEED); }

}  // namespace tilewright::machine
