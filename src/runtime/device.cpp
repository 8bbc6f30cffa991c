#include "runtime/device.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <tuple>
#include <utility>

#include "base/file.h"
#include "base/rules.h"
#include "base/text.h"
#include "machine/finding_log.h"
#include "sanitize/outputs.h"

namespace tilewright::runtime {
namespace {

using machine::location_of;
using machine::placed;

/// So many freed allocations keep their addresses, and so can be named when they are used.
constexpr size_t kMostFreed = 64;

void add_related(Finding& finding, Site site, Phrase label) {
  if (site.file != nullptr) finding.related.push_back({location_of(site), std::move(label)});
}

Finding with_origin(Finding finding, const Allocation& allocation) {
  add_related(finding, allocation.site, phrase<PhraseId::MemoryMadeHere>(allocation.name));
  return finding;
}

bool is_on_device(const Allocation* allocation) {
  return allocation != nullptr && allocation->memory != Memory::Host;
}

const char* allocator_of(Memory memory) {
  return memory == Memory::Device   ? "aclrtMalloc"
         : memory == Memory::Shared ? "GmAlloc"
                                    : "aclrtMallocHost";
}

/// The first of these accesses in [begin, end) that may not have ended when `work` starts.
std::optional<Work> unordered_among(const machine::IntervalMap<Work>& accesses, int64_t begin,
                                    int64_t end, const Streams& streams, int stream) {
  std::optional<Work> found;
  accesses.each(begin, end, [&](int64_t /*from*/, int64_t /*to*/, const Work* earlier) {
    if (!found && earlier != nullptr && !streams.precedes(*earlier, stream)) found = *earlier;
  });
  return found;
}

/// What is known of the bytes goes with them.
void copy_knowledge(const Allocation& from, int64_t begin, Allocation& to, int64_t target,
                    int64_t bytes) {
  std::vector<std::tuple<int64_t, int64_t, Written>> known;
  from.written.each(begin, begin + bytes, [&](int64_t first, int64_t last, const Written* by) {
    if (by != nullptr) known.emplace_back(first - begin + target, last - begin + target, *by);
  });
  to.written.erase(target, target + bytes);
  for (const auto& [first, last, by] : known) to.written.assign(first, last, by);
  if (to.dtype == DType::None) to.dtype = from.dtype;
}

/// The launch that wrote these bytes, or else the bytes before them.
int launch_behind(const Allocation& allocation, int64_t offset) {
  for (const int64_t at : {offset, offset - 1}) {
    const Written* by = allocation.written.covering(at, at + 1);
    if (by != nullptr && by->launch != 0) return by->launch;
  }
  return allocation.first_store ? allocation.first_store->launch : 0;
}

}  // namespace

std::string Device::unique_name(const std::string& variable, Site site) const {
  const std::string stem =
      !variable.empty()
          ? variable
          : fmt::format("GM@{}:{}", file_name_of(site.file != nullptr ? site.file : ""), site.line);
  const auto namesakes = std::ranges::count_if(slots_, [&](const auto& slot) {
    return slot && !slot->freed_at && slot->name.substr(0, slot->name.rfind('#')) == stem;
  });
  return namesakes == 0 ? stem : fmt::format("{}#{}", stem, namesakes + 1);
}

size_t Device::live_allocations() const {
  const auto used = std::ranges::count_if(slots_, [](const auto& slot) { return slot != nullptr; });
  return used + host_memory_.size() - freed_.size();
}

Allocation& Device::allocate(Memory memory, int64_t bytes, const std::string& variable, Site site,
                             bool has_data) {
  // An index of 32 bits cannot reach from one allocation to another, while the address space lasts.
  constexpr size_t kMostFarApart = 256;
  const bool far_apart = memory != Memory::Host && live_allocations() < kMostFarApart;
  auto made = std::make_unique<Allocation>(memory, bytes, soc, int64_t{1} << (far_apart ? 36 : 24),
                                           has_data);
  made->name = unique_name(variable, site);
  made->site = site;
  if (memory == Memory::Host) return *host_memory_.emplace_back(std::move(made));
  auto slot = std::ranges::find(slots_, nullptr, &std::unique_ptr<Allocation>::get);
  return *((slot != slots_.end() ? *slot : slots_.emplace_back()) = std::move(made));
}

void Device::discard(const Allocation& allocation) {
  const Allocation* const gone = &allocation;
  std::erase(freed_, gone);
  std::erase_if(host_memory_, [&](const auto& one) { return one.get() == gone; });
  for (auto& slot : slots_) {
    if (slot.get() == gone) slot.reset();
  }
}

bool Device::free(const HostCall& call, Memory memory, void* pointer) {
  if (pointer == nullptr) return false;
  Allocation* allocation = find(pointer);
  if (allocation != nullptr && allocation->freed_at) {
    report(placed(use_after_free(call.name, *allocation), call.site));
    return false;
  }
  if (allocation == nullptr || allocation->base != pointer || allocation->memory != memory) {
    report(placed(finding<Rule::InvalidFree>(Severity::Error, call.name, allocator_of(memory)),
                  call.site));
    return false;
  }
  if (memory == Memory::Shared) judge_shared(*allocation);
  report_unawaited(*allocation);
  for (const auto* accesses : {&allocation->last_writes, &allocation->last_reads}) {
    if (const auto work = unordered_among(*accesses, 0, allocation->bytes, streams, kHost)) {
      Finding found = finding<Rule::FreedBeforeSync>(Severity::Error, allocation->name);
      add_related(found, work->site, phrase<PhraseId::QueuedHere>());
      // It would only repeat that a synchronisation is missing.
      const auto is_race = [](const Finding& other) { return other.kind == Kind::StreamRace; };
      if (std::ranges::none_of(findings, is_race)) report(placed(std::move(found), call.site));
    }
  }
  allocation->free(call.site);
  freed_.push_back(allocation);
  if (freed_.size() > kMostFreed) discard(*freed_.front());
  return true;
}

bool Device::accepts(const HostCall& call, const void* pointer, int64_t room, int64_t bytes) {
  if (pointer != nullptr && static_cast<uint64_t>(bytes) <= static_cast<uint64_t>(room))
    return true;
  report(placed(pointer == nullptr
                    ? finding<Rule::NullMemory>(Severity::Error, call.name)
                    : finding<Rule::CopyExceedsLimit>(Severity::Error, call.name, bytes, room),
                call.site));
  return false;
}

bool Device::holds(const HostCall& call, const Allocation* allocation, const void* pointer,
                   int64_t bytes) {
  if (allocation == nullptr) return true;
  if (allocation->freed_at) return stop_at(use_after_free(call.name, *allocation), call.site);
  const int64_t offset = allocation->offset_of(pointer);
  if (offset < 0 || bytes < 0 || bytes > allocation->bytes - offset) {
    return stop_at(with_origin(finding<Rule::CopyPastAllocation>(
                                   Severity::Error, call.name, static_cast<uint64_t>(bytes), offset,
                                   allocation->name, allocation->bytes),
                               *allocation),
                   call.site);
  }
  return true;
}

bool Device::copy(const HostCall& given, void* to, int64_t room, const void* from, int64_t bytes) {
  if (bytes == 0) return true;
  Allocation* target = find(to);
  Allocation* source = find(from);
  if (!accepts(given, to, room, bytes) || !accepts(given, from, room, bytes) ||
      !holds(given, source, from, bytes) || !holds(given, target, to, bytes)) {
    return false;
  }
  if ((source != nullptr && !source->has_data) || (target != nullptr && !target->has_data)) {
    stop(Status::NeedsData);
    return false;
  }
  const Work work = streams.add(given.stream, given.site);
  const int64_t begin = source != nullptr ? source->offset_of(from) : 0;
  const int64_t target_begin = target != nullptr ? target->offset_of(to) : 0;
  if (source != nullptr) {
    source->open();
    if (source->memory == Memory::Shared) source->learn_from_bytes();
    access(*source, begin, begin + bytes, false, work, given.name);
  }
  if (target != nullptr) {
    target->open();
    access(*target, target_begin, target_begin + bytes, true, work, given.name);
  }
  if (is_on_device(source) && is_on_device(target)) {
    copy_knowledge(*source, begin, *target, target_begin, bytes);
  } else if (is_on_device(target)) {
    target->written.assign(target_begin, target_begin + bytes, {});
  } else if (is_on_device(source)) {
    source->copied_back = true;
    judge(*source, begin, begin + bytes, given.site);
    if (target != nullptr && work.stream != kHost) {
      target->awaited_copy = work;
      target->awaited_whole = bytes == target->bytes;
    }
  }
  std::memmove(to, from, bytes);
  for (const Allocation* side : {source, target}) {
    if (side != nullptr) side->close();
  }
  // A copy is asynchronous only with memory from aclrtMallocHost on the host's side.
  if (work.stream != kHost && (source == nullptr || target == nullptr)) {
    streams.wait(kHost, work.stream);
    deliver_copies();
  }
  return true;
}

bool Device::fill(const HostCall& call, void* to, int64_t room, int value, int64_t bytes) {
  if (bytes == 0) return true;
  Allocation* target = find(to);
  if (!accepts(call, to, room, bytes) || !holds(call, target, to, bytes)) return false;
  if (target == nullptr) return std::memset(to, value, bytes) != nullptr;
  const int64_t begin = target->offset_of(to);
  access(*target, begin, begin + bytes, true, streams.add(call.stream, call.site), call.name);
  target->written.assign(begin, begin + bytes, {});
  target->open();
  if (target->has_data) std::memset(to, value, bytes);
  target->close();
  return true;
}

void Device::access(Allocation& allocation, int64_t begin, int64_t end, bool writes,
                    const Work& work, const FindingArgument& who) {
  auto other = unordered_among(allocation.last_writes, begin, end, streams, work.stream);
  if (!other && writes) {
    other = unordered_among(allocation.last_reads, begin, end, streams, work.stream);
  }
  if (other) {
    Finding found = writes ? finding<Rule::WrittenBeforeSync>(Severity::Error, who, allocation.name)
                           : finding<Rule::ReadBeforeSync>(Severity::Error, who, allocation.name);
    add_related(found, other->site, phrase<PhraseId::QueuedHere>());
    report(placed(std::move(found), work.site));
  }
  if (work.stream == kHost) return;
  (writes ? allocation.last_writes : allocation.last_reads).assign(begin, end, work);
}

void Device::deliver_copies() {
  for (const auto& allocation : host_memory_) {
    if (!allocation->awaited_copy || !streams.precedes(*allocation->awaited_copy, kHost)) continue;
    allocation->awaited_copy.reset();
    allocation->open();
  }
}

void Device::report_unawaited(Allocation& allocation) {
  const std::optional<Work> copy = std::exchange(allocation.awaited_copy, {});
  if (!copy) return;
  report(placed(finding<Rule::CopyNeverAwaited>(Severity::Error, allocation.name), copy->site));
  allocation.open();
}

/// Nothing shows which of this memory the host reads, so the verdict is at most a warning.
void Device::judge_shared(const Allocation& allocation) {
  if (!allocation.first_store || allocation.freed_at) return;
  if (matches_glob("*work*space* *sync* ws*", lower_case(allocation.name))) return;
  judge(allocation, 0, allocation.bytes, {}, Severity::Warning);
}

void Device::finish() {
  for (const auto& allocation : host_memory_) report_unawaited(*allocation);
  for (const auto& slot : slots_) {
    if (slot && slot->memory == Memory::Shared) judge_shared(*slot);
  }
}

/// The verdict is that on an operator's output, whose launch has all the earlier writes.
void Device::judge(const Allocation& allocation, int64_t begin, int64_t end, Site site,
                   Severity gravest) {
  if (!checks) return;
  const auto slot = std::ranges::find(slots_, &allocation, &std::unique_ptr<Allocation>::get);
  const int index = static_cast<int>(slot - slots_.begin());
  machine::Launch launch{.soc = soc, .regions = regions()};
  for (machine::Region& other : launch.regions) other.role = machine::Role::Output;
  machine::Region& region = launch.regions[index];
  region.surroundings = {};
  region.bytes = end;
  sanitize::GmShadow shadow;
  shadow.begin(launch);
  sanitize::RegionShadow& state = shadow[index];
  allocation.describe_to(state);
  state.writes.assign(0, begin, {});
  state.junk.erase(0, begin);
  state.has_atomics = allocation.has_atomics;
  if (const auto& store = allocation.first_store) state.first_store = {store->core, 0, store->site};

  std::vector<Finding> found;
  sanitize::check_outputs(launch, shadow, found);
  const int size = size_of(region.dtype);
  for (Finding& one : found) {
    if (one.rule == Rule::OutputGap && site.file != nullptr) {
      one.rule = Rule::UnwrittenBytesCopiedBack;
      one.arguments[1] = allocation.bytes / size;
      if (allocation.has_atomics || !allocation.first_store) one.own_hint.reset();
    }
    if (one.file.empty()) {
      one = placed(std::move(one), site);
    } else {
      add_related(one, site, phrase<PhraseId::CopiedBackHere>(allocation.name));
    }
    one.severity = std::min(one.severity, gravest);
    const int number = launch_behind(allocation, one.range ? one.range->begin * size : begin);
    report(with_origin(std::move(one), allocation), number);
  }
}

Finding Device::use_after_free(const FindingArgument& who, const Allocation& allocation) {
  Finding found = finding<Rule::MemoryUsedAfterFree>(Severity::Error, who, allocation.name);
  add_related(found, allocation.freed_at.value_or(Site{}),
              phrase<PhraseId::MemoryFreedHere>(allocation.name));
  return with_origin(std::move(found), allocation);
}

std::optional<Finding> Device::fault_at(const void* address) const {
  const Allocation* allocation = find(address);
  if (allocation == nullptr) return std::nullopt;
  const Phrase who = phrase<PhraseId::ByProgram>();
  if (allocation->freed_at) return use_after_free(who, *allocation);
  const int64_t offset = allocation->offset_of(address);
  if (allocation->memory == Memory::Device) {
    return with_origin(finding<Rule::HostTouchesDevice>(Severity::Error, allocation->name),
                       *allocation);
  }
  if (!allocation->awaited_copy || offset < 0 || offset >= allocation->bytes) return std::nullopt;
  Finding found = finding<Rule::ReadBeforeSync>(Severity::Error, who, allocation->name);
  add_related(found, allocation->awaited_copy->site, phrase<PhraseId::QueuedHere>());
  return found;
}

Allocation* Device::find(const void* address) const {
  for (const auto* list : {&slots_, &host_memory_}) {
    for (const auto& allocation : *list) {
      if (allocation && allocation->is_around(address)) return allocation.get();
    }
  }
  return nullptr;
}

std::vector<machine::Region> Device::regions() const {
  std::vector<machine::Region> all;
  all.reserve(slots_.size() + 1);
  for (const auto& slot : slots_) {
    // Nothing lies in an empty slot, so any region that the machine leaves alone can stand for it.
    all.push_back(slot ? slot->region()
                       : machine::Region{.role = machine::Role::Output,
                                         .has_data = false,
                                         .surroundings = std::as_bytes(std::span(&slot, 1))});
  }
  return all;
}

void Device::report(Finding finding, int launch) {
  if (launch != 0) {
    const LaunchSummary& summary = launches.at(launch - 1);
    finding.related.push_back(
        {summary.location, phrase<PhraseId::InLaunch>(launch, summary.kernel)});
  }
  const auto known = std::ranges::find_if(findings, [&](const Finding& other) {
    return other.rule == finding.rule && other.line == finding.line && other.file == finding.file;
  });
  if (known == findings.end()) {
    findings.push_back(std::move(finding));
  } else if (finding.severity > known->severity) {
    *known = std::move(finding);
  }
}

void Device::stop(Status why, Prose why_in_words) {
  status = why;
  reason = std::move(why_in_words);
}

bool Device::stop_at(Finding finding, Site site) {
  report(placed(std::move(finding), site));
  stop(Status::Stopped);
  return false;
}

}  // namespace tilewright::runtime
