#include "machine/global_memory.h"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <new>

#include "base/round_up.h"
#include "machine/junk.h"

namespace tilewright::machine {
namespace {

constexpr int64_t kHugePage = 2 << 20;
constexpr int64_t kAllocatorAlignment = 64;

int64_t allocation_of(const Region& region, const Soc& soc) {
  if (region.bytes == 0) return 0;
  return round_up(region.bytes, kBlockBytes) + soc.malloc_pad_bytes;
}

/// Wide margins for a thousand tensors would take the whole address space.
int64_t margin_of(size_t region) {
  constexpr size_t kRegionsWithWideMargins = 256;
  return int64_t{1} << (region < kRegionsWithWideMargins ? 36 : 32);
}

}  // namespace

void GlobalMemory::Slot::reserve(int64_t bytes, int64_t widest_margin) {
  if (bytes <= capacity) return;
  *this = Slot();
  const int64_t wanted = std::max<int64_t>(kHugePage, std::bit_ceil<uint64_t>(bytes));
  // A limit on the address space, or a sanitizer, may leave room only for narrower surroundings.
  for (int64_t margin = widest_margin; margin >= 2 * kHugePage; margin >>= 7) {
    space = Mapping(wanted + 2 * margin);
    if (space.data() == nullptr) continue;
    const auto start = reinterpret_cast<int64_t>(space.data());
    end = space.data() + (round_up(start + margin, kHugePage) - start) + wanted;
    capacity = wanted;
    return;
  }
  throw std::bad_alloc();
}

void GlobalMemory::Slot::resize(int64_t bytes) {
  const int64_t wanted = round_up(bytes, page_bytes());
  if (wanted > open) Mapping::open(end - wanted, end - open);
  if (wanted < open) Mapping::close(end - open, end - wanted);
  open = wanted;
  resident = std::max(resident, open);
  constexpr int64_t kWorthKeeping = 32 << 20;
  if (resident - open > kWorthKeeping) {
    Mapping::release(end - resident, end - open);
    resident = open;
    junk = std::min(junk, open);
  }
}

void GlobalMemory::place(Launch& launch) {
  static const int64_t physical = sysconf(_SC_PHYS_PAGES) * page_bytes();
  constexpr int64_t kLargestRegion = int64_t{1} << 44;
  int64_t total = 0;
  for (const Region& region : launch.regions) {
    if (region.bytes > kLargestRegion) throw std::bad_alloc();
    total += region.has_data ? region.bytes : 0;
  }
  const bool over_limit = launch.data_limit > 0 && total > launch.data_limit;
  if (over_limit || total > physical / 2) throw std::bad_alloc();

  slots_.resize(std::max(slots_.size(), launch.regions.size()));
  surroundings_.clear();
  workspace_ = nullptr;
  for (size_t index = 0; index < launch.regions.size(); ++index) {
    Region& region = launch.regions[index];
    Slot& slot = slots_[index];
    const auto surround = [&](std::span<const std::byte> space) {
      const auto begin = reinterpret_cast<uint64_t>(space.data());
      if (!space.empty())
        surroundings_.push_back({begin, begin + space.size(), static_cast<int>(index)});
    };
    if (region.role == Role::Constants) {
      region.allocated = region.bytes;
      surround({region.base, static_cast<size_t>(region.bytes)});
      continue;
    }
    if (region.outlasts_launch()) {
      surround(region.surroundings);
      continue;
    }
    region.allocated = allocation_of(region, launch.soc);
    const int64_t extent = round_up(region.allocated, kAllocatorAlignment);
    slot.reserve(extent + 1, margin_of(index));
    slot.resize(region.has_data ? extent : 0);
    region.base = slot.end - extent;
    surround({slot.space.data(), static_cast<size_t>(slot.space.size())});
    if (region.role == Role::Workspace && region.has_data) workspace_ = &slot;
  }
  std::ranges::sort(surroundings_, {}, &Surroundings::begin);
}

void GlobalMemory::load(const Launch& launch) {
  for (size_t index = 0; index < launch.regions.size(); ++index) {
    const Region& region = launch.regions[index];
    Slot& slot = slots_[index];
    if (!region.has_data || region.role == Role::Constants || region.outlasts_launch()) continue;
    const int64_t filled = region.contents.empty() ? 0 : region.bytes;
    fill_repeating(region.base, filled, region.contents);
    // Operators often ask for megabytes of workspace and touch none of it.
    constexpr int64_t kCheapToFill = 64 << 10;
    const int64_t extent = slot.end - region.base;
    if (&slot != workspace_ || extent <= kCheapToFill) slot.junk = 0;
    fill_junk(region.base + filled, extent - filled - slot.junk);
    if (&slot == workspace_) slot.junk = extent;
  }
}

void GlobalMemory::clean_workspace(int64_t begin, int64_t end) {
  if (workspace_ == nullptr || begin >= end) return;
  // Between `load` and the next `place`, `junk` is the whole extent of the workspace.
  fill_junk(workspace_->end - workspace_->junk + begin, end - begin);
}

}  // namespace tilewright::machine
