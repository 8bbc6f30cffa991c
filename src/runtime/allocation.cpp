#include "runtime/allocation.h"

#include <unistd.h>

#include <new>
#include <utility>

#include "base/round_up.h"
#include "machine/junk.h"

namespace tilewright::runtime {
namespace {

using machine::Mapping;

constexpr int64_t kAllocatorAlignment = 64;
/// No launch has this epoch, so what an earlier one wrote races with nothing.
constexpr int kEarlierEpoch = -1;

}  // namespace

Allocation::Allocation(Memory kind, int64_t size, const Soc& soc, int64_t margin, bool with_data)
    : memory(kind), bytes(size), has_data(with_data) {
  static const int64_t physical = sysconf(_SC_PHYS_PAGES) * machine::page_bytes();
  constexpr int64_t kLargest = int64_t{1} << 44;
  if (size < 0 || size > (with_data ? physical / 2 : kLargest)) throw std::bad_alloc();
  allocated_ = size == 0 ? 0 : round_up(size, kBlockBytes) + soc.malloc_pad_bytes;
  const int64_t extent = round_up(allocated_, kAllocatorAlignment);
  const int64_t pages = round_up(extent, machine::page_bytes());
  // A limit on the address space, or a sanitizer, may leave room only for narrower surroundings.
  for (; space_.data() == nullptr; margin >>= 7) {
    if (margin < machine::page_bytes()) throw std::bad_alloc();
    space_ = Mapping(pages + 2 * margin);
    first_page_ = space_.data() + margin;
  }
  end_ = first_page_ + pages;
  base = end_ - extent;
  open();
  if (has_data && memory != Memory::Host) machine::fill_junk(base, extent);
  close();
}

bool Allocation::is_around(const void* address) const {
  const auto distance =
      reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(space_.data());
  return distance < static_cast<uintptr_t>(space_.size());
}

void Allocation::open() const {
  if (has_data && !freed_at) Mapping::open(first_page_, end_);
}

void Allocation::close() const {
  if (memory == Memory::Device || (awaited_copy && awaited_whole))
    Mapping::close(first_page_, end_);
}

void Allocation::free(Site at) {
  freed_at = at;
  Mapping::close(first_page_, end_);
  Mapping::release(first_page_, end_);
  written.clear();
}

machine::Region Allocation::region() const {
  // Reads of an input need no record, and it is far quicker to keep none.
  const Written* whole = written.covering(0, bytes);
  const bool input = whole != nullptr && whole->launch == 0 && last_writes.empty();
  return {.name = name,
          .role = input ? machine::Role::Input : machine::Role::Output,
          .dtype = dtype == DType::None ? DType::UInt8 : dtype,
          .bytes = freed_at ? 0 : bytes,
          .allocated = freed_at ? 0 : allocated_,
          .base = base,
          .has_data = has_data && !freed_at,
          .surroundings = {space_.data(), static_cast<size_t>(space_.size())}};
}

void Allocation::describe_to(sanitize::RegionShadow& shadow) const {
  written.each(0, bytes, [&](int64_t from, int64_t to, const Written* by) {
    if (by == nullptr) return;
    const sanitize::Accessor writer{by->core, kEarlierEpoch, by->site};
    shadow.writes.assign(from, to, writer);
    if (by->taint.clean()) return;
    shadow.junk.assign(from, to, {by->taint, writer});
    shadow.has_junk = true;
  });
}

void Allocation::learn_from(const sanitize::RegionShadow& shadow, int number) {
  shadow.writes.each(0, bytes, [&](int64_t from, int64_t to, const sanitize::Accessor* by) {
    if (by != nullptr && by->epoch != kEarlierEpoch) {
      written.assign(from, to, {number, by->core, by->site});
      if (!first_store) first_store = Written{number, by->core, by->site};
    }
  });
  shadow.junk.each(0, bytes, [&](int64_t from, int64_t to, const sanitize::StoredJunk* junk) {
    if (junk != nullptr && junk->writer.epoch != kEarlierEpoch) {
      written.assign(from, to, {number, junk->writer.core, junk->writer.site, junk->taint});
    }
  });
  has_atomics = has_atomics || shadow.has_atomics;
  if (const sanitize::Accessor& store = shadow.first_store; store.site.file != nullptr) {
    first_store = Written{number, store.core, store.site};
  }
}

void Allocation::learn_from_bytes() {
  constexpr int kWordBytes = 4;  // Data is most unlikely to look like junk for so long.
  std::vector<std::pair<int64_t, int64_t>> found;
  written.each(0, bytes, [&](int64_t from, int64_t to, const Written* by) {
    if (by != nullptr) return;
    int64_t start = from;
    machine::each_junk_span(base, from, to, kWordBytes, [&](int64_t begin, int64_t end) {
      found.emplace_back(std::exchange(start, end), begin);
    });
    found.emplace_back(start, to);
  });
  for (const auto& [from, to] : found) written.assign(from, to, {});
}

}  // namespace tilewright::runtime
