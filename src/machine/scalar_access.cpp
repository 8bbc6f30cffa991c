// A core's GetValue and SetValue.

#include <cstring>
#include <utility>

#include "machine/core.h"
#include "machine/junk.h"
#include "machine/own_call.h"

namespace tilewright::machine {
namespace {

/// Copies one element, of a size that is known only now, without a call.
[[gnu::always_inline]] inline void copy_element(void* to, const void* from, int size) {
  switch (size) {
    case 1:
      return void(std::memcpy(to, from, 1));
    case 2:
      return void(std::memcpy(to, from, 2));
    case 4:
      return void(std::memcpy(to, from, 4));
    default:
      return void(std::memcpy(to, from, 8));
  }
}

/// The same into a register. A narrow store and a wide load of it would stall the CPU.
[[gnu::always_inline]] inline uint64_t element_bits(const void* from, int size) {
  const auto load = [&](auto bits) -> uint64_t {
    std::memcpy(&bits, from, sizeof bits);
    return bits;
  };
  if (size == 4) return load(uint32_t{});
  if (size == 2) return load(uint16_t{});
  return size == 1 ? load(uint8_t{}) : load(uint64_t{});
}

}  // namespace

/// The shortcut takes UB in a launch with data, and reads of GM that nothing writes.
inline void Core::prepare_scalar(const ScalarAccess& access) {
  tick(access.site);
  if (!shortcut.following() && !shortcut.recording()) return allocator.check_overflow();
  if (access.region == kUb && !launch->addresses_only) return allocator.check_overflow();
  if (access.region == kUb || access.write || !skippable_->is_ordinary(access.region, false) ||
      access.offset < 0 ||
      access.offset + size_of(access.type) > launch->regions[access.region].bytes) {
    shortcut.leave();
  }
  own_call(*this, access.site, [](Core& core, Site /*site*/) { core.allocator.check_overflow(); });
}

/// Shows the access to the observers. Gives the quiet range around it, if one is wanted.
inline ByteRange Core::show(const ScalarAccess& access, bool wants_range) {
  for (CoreObserver* observer : observers_) observer->scalar(access);
  return wants_range ? skippable_->quiet_range(access) : ByteRange{};
}

inline void Core::observe(const ScalarAccess& access) {
  // A range would not outlive a lone access, and takes time to find.
  const bool in_loop = quiet_.are_current(counters.instructions - 1);
  const bool wants_range = in_loop && attempt_->takes_shortcuts && skippable_ != nullptr;
  if (!in_loop) quiet_.drop_all();
  ByteRange range{};
  if (access.region != kUb || (!shortcut.following() && !shortcut.recording())) {
    range = show(access, wants_range);
  } else {
    // A replay shows another value, which matters only after a read of junk, and none is recorded.
    accessed_value_ = access.value;
    const auto perform = [](Core& core, Site site, int64_t offset, abi::BufferId buffer, DType type,
                            bool write, bool wanted) {
      return core.show({site, offset, core.accessed_value_, kUb, buffer, type, write}, wanted);
    };
    range = own_call(*this, access.site, perform, access.offset, access.buffer, access.type,
                     access.write, wants_range);
  }
  if (wants_range)
    quiet_.add(QuietRanges::use_of(access.region, access.buffer, access.write), range);
  quiet_.note_access(counters.instructions);
}

/// Counts the access if it lies in a quiet range.
[[gnu::always_inline]] inline bool Core::pass_quietly(QuietRanges::Use use, int64_t offset,
                                                      int size, Site site) {
  if (!quiet_.are_current(counters.instructions) || !quiet_.hold(use, offset, size)) return false;
  tick(site);
  quiet_.note_access(counters.instructions);
  return true;
}

/// Null if the element is out of bounds.
[[gnu::always_inline]] inline const std::byte* Core::element_to_read(int region, int64_t offset,
                                                                     int size) {
  counters.read_data = true;
  if (region != kUb) note_load(region);
  counters.fingerprint += region == kUb ? offset : 0;
  counters.is_special = counters.is_special || (region == kUb && launch->addresses_only);
  const std::optional<uint64_t>& made_up = launch->made_up_value;
  return data.readable(region, offset, size, made_up ? &*made_up : nullptr);
}

uint64_t Core::get(int region, int64_t offset, abi::BufferId buffer, DType type, Site site) {
  const int size = size_of(type);
  if (!pass_quietly(QuietRanges::use_of(region, buffer, false), offset, size, site))
    return get_in_full({site, offset, 0, region, buffer, type, false});
  const std::byte* at = element_to_read(region, offset, size);
  if (at == nullptr) out_of_bounds(region, offset, size, site);
  if (region != kUb) skippable_->repeat_load(region, offset + size);
  return element_bits(at, size);
}

uint64_t Core::get_in_full(ScalarAccess access) {
  prepare_scalar(access);
  const int size = size_of(access.type);
  const std::byte* at = element_to_read(access.region, access.offset, size);
  access.value = element_bits(at != nullptr ? static_cast<const void*>(at) : &kJunk, size);
  observe(access);
  if (at == nullptr) out_of_bounds(access.region, access.offset, size, access.site);
  return access.value;
}

void Core::set(int region, int64_t offset, abi::BufferId buffer, DType type, uint64_t value,
               Site site) {
  const int size = size_of(type);
  if (!pass_quietly(QuietRanges::use_of(region, buffer, true), offset, size, site)) {
    const ScalarAccess access{site, offset, value, region, buffer, type, true};
    prepare_scalar(access);
    if (region != kUb) {
      note_store(1);
      // The checks join an element to the one before it at little cost.
      const int64_t place = reinterpret_cast<int64_t>(launch->regions[region].base) + offset;
      counters.steps += std::exchange(after_last_set_, place + size) != place ? 1 : 0;
      counters.is_special = true;
    }
    observe(access);
  }
  if (std::byte* at = data.writable(region, offset, size)) {
    copy_element(at, &value, size);
    for (size_t i = 0; follows_up_ && i < observers_.size(); ++i) observers_[i]->executed();
  } else if (region < 0 || offset < 0 || offset + size > launch->regions[region].allocated) {
    out_of_bounds(region, offset, size, site);
  }
}

}  // namespace tilewright::machine
