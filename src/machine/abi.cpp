// The functions that operators call, each on the core that this thread is running. Those on
// its buffers, queues, flags and registers are in abi_own_calls.cpp.

#include <algorithm>
#include <cstring>

#include "base/chip_traits.h"
#include "machine/caller.h"
#include "machine/report.h"
#include "tilewright_abi/control.h"

using tilewright::DType;
using tilewright::PhraseId;
using tilewright::Rule;
using tilewright::Severity;
using tilewright::Site;
using tilewright::Status;
using tilewright::machine::Caller;
using tilewright::machine::Core;
using tilewright::machine::FollowingCaller;
using tilewright::machine::kUb;
using tilewright::machine::Region;
using tilewright::machine::relate;
using tilewright::machine::report;
using tilewright::machine::Role;

namespace {

const Region* region_with(Role role) {
  const auto& regions = Core::current().launch->regions;
  const auto at = std::ranges::find(regions, role, &Region::role);
  return at == regions.end() ? nullptr : &*at;
}

struct GmPlace {
  int region;
  int64_t offset;
};

GmPlace place_of(Core& core, const void* pointer, Site site) {
  const auto address = reinterpret_cast<int64_t>(pointer);
  const int region = core.region_at(address, site);
  return {region, address - reinterpret_cast<int64_t>(core.launch->regions[region].base)};
}

/// How many of the `wanted` bytes at `tiling` the host stored.
int64_t stored_tiling_bytes(const void* tiling, int64_t wanted, Site site) {
  const FollowingCaller core(site);
  const auto [index, offset] = place_of(*core, tiling, site);
  const Region& region = core->launch->regions[index];
  if (region.role != Role::TilingData) {
    report<Rule::TilingFromOtherArgument>(*core, Severity::Error, site, region.name);
    core->halt(Status::Stopped);
  }
  const int64_t held = offset < 0 ? 0 : std::clamp<int64_t>(region.bytes - offset, 0, wanted);
  // Structs are padded to 8 bytes on one side or the other.
  if (wanted - held >= 8) {
    report<Rule::TilingReadPastEnd>(*core, Severity::Warning, site, offset + wanted, region.bytes);
  }
  return held;
}

PhraseId phrase_of(tilewright::abi::Feature feature) {
  using enum tilewright::abi::Feature;
  switch (feature) {
    case CubeKernelType:
      return PhraseId::CubeKernelType;
    case CubeEvent:
      return PhraseId::CubeEvent;
    case CubePosition:
      return PhraseId::CubePosition;
    case CubeSyncAll:
      return PhraseId::CubeSyncAll;
    case EventOfAllPipes:
      return PhraseId::EventOfAllPipes;
    case OtherControlBits:
      return PhraseId::OtherControlBits;
    case DeepSlice:
      return PhraseId::DeepSlice;
    case PartialNzBlock:
      return PhraseId::PartialNzBlock;
    case NzSoftMax:
      return PhraseId::NzSoftMax;
    case SumIntoAccumulator:
      break;
  }
  return PhraseId::SumIntoAccumulator;
}

}  // namespace

int64_t tw_query(tilewright::abi::CoreQuery what) {
  const Core& core = Core::current();
  switch (what) {
    case tilewright::abi::CoreQuery::BlockIndex:
      return core.index;
    case tilewright::abi::CoreQuery::BlockCount:
      return core.launch->block_dim;
    case tilewright::abi::CoreQuery::TilingKey:
      return static_cast<int64_t>(core.launch->tiling_key);
    case tilewright::abi::CoreQuery::UbBytes:
      return core.launch->soc.ub_limit;
    case tilewright::abi::CoreQuery::Instructions:
      return core.counters.instructions;
  }
  return 0;
}

bool tw_tiling_key_is(uint64_t key, Site site) {
  Core& core = Core::current();
  const bool matches = key == core.launch->tiling_key;
  core.counters.key_matched = core.counters.key_matched || matches;
  if (core.counters.key_asked.file == nullptr) core.counters.key_asked = site;
  return matches;
}

void tw_read_tiling(void* into, const void* tiling, uint64_t bytes, Site site) {
  const int64_t held = stored_tiling_bytes(tiling, static_cast<int64_t>(bytes), site);
  std::memcpy(into, tiling, held);
  std::memset(static_cast<std::byte*>(into) + held, 0, bytes - held);
}

uint8_t* tw_workspace(bool user_part, uint8_t* given) {
  const tilewright::machine::Launch& launch = *Core::current().launch;
  if (const Region* workspace = region_with(Role::Workspace)) {
    return reinterpret_cast<uint8_t*>(workspace->base -
                                      (user_part ? 0 : launch.soc.system_workspace));
  }
  uint8_t* start = launch.system_workspace != nullptr
                       ? reinterpret_cast<uint8_t*>(launch.system_workspace)
                       : given;
  return start != nullptr && user_part ? start + launch.soc.workspace_offset : start;
}

bool tw_in_kernel() { return Core::on_this_thread(); }

void tw_kernel_type(bool vector_only, bool for_key, Site site) {
  Core& core = Core::current();
  if (core.typed_for_key && !for_key) return;
  core.typed_for_key = for_key;
  core.vector_only_at = vector_only ? site : Site{};
}

void tw_sync_all(Site site) { Caller()->sync_all(site); }

void tw_soft_sync_all(const tilewright::abi::Instruction* flags) {
  Caller()->soft_sync_all(*flags);
}

uint64_t tw_ub_get(int64_t offset, tilewright::abi::BufferId buffer, DType type, Site site) {
  return FollowingCaller()->get(kUb, offset, buffer, type, site);
}

void tw_ub_set(int64_t offset, tilewright::abi::BufferId buffer, DType type, uint64_t value,
               Site site) {
  FollowingCaller()->set(kUb, offset, buffer, type, value, site);
}

uint64_t tw_gm_get(const void* address, DType type, Site site) {
  const FollowingCaller core;
  const auto [region, offset] = place_of(*core, address, site);
  return core->get(region, offset, 0, type, site);
}

void tw_gm_set(void* address, DType type, uint64_t value, Site site) {
  const Caller core;
  const auto [region, offset] = place_of(*core, address, site);
  core->set(region, offset, 0, type, value, site);
}

// Values go straight to GM here. The checks follow what the device's cache would hold.
void tw_flush_cache(const void* address, Site site) {
  const FollowingCaller core(site);
  const tilewright::Soc& soc = core->launch->soc;
  if (!tilewright::chip::kHasCacheFlush[soc.arch]) {
    report<Rule::CacheFlushNotOnChip>(*core, Severity::Error, site, soc.name);
  }
  if (address == nullptr) return core->flush_cache(kUb, 0);
  if (core->attempt().memory.find(reinterpret_cast<int64_t>(address)) < 0) return;
  const auto [region, offset] = place_of(*core, address, site);
  core->flush_cache(region, offset);
}

uint8_t* tw_ub_pointer(tilewright::abi::View view, Site site) { return Caller(site)->expose(view); }

tilewright::abi::View tw_ub_view(const void* pointer) {
  const Caller core;
  const auto base = reinterpret_cast<int64_t>(core->data.ub());
  return core->allocator.view_at(reinterpret_cast<int64_t>(pointer) - base);
}

void tw_out_of_range(const char* call, const char* field, int64_t value, int64_t least,
                     int64_t most, Site site) {
  report<Rule::ArgumentOutOfRange>(*Caller(site), Severity::Error, site, call, field, value, least,
                                   most);
}

void tw_not_multiple(const char* call, const char* field, int64_t value, int64_t multiple,
                     Site site) {
  report<Rule::ArgumentNotMultiple>(*Caller(site), Severity::Error, site, call, field, value,
                                    multiple);
}

void tw_view_past_buffer(tilewright::abi::BufferId id, int64_t end, Site site) {
  const Caller core(site);
  const tilewright::machine::Buffer& buffer = core->buffer(id);
  // Kernels take tensors from a TBuf that this path neither initialises nor uses.
  if (buffer.site.file == nullptr) return;
  relate(report<Rule::ViewPastBuffer>(*core, Severity::Warning, site, end, buffer, buffer.bytes),
         buffer);
}

void tw_size_not_given(Site site) {
  report<Rule::SizeNotGiven>(*Caller(site), Severity::Warning, site);
}

const void* tw_peek(const tilewright::abi::Operand* operand, int64_t bytes) {
  Core& core = Core::current();
  if (operand->space == tilewright::abi::Space::Ub) return core.peek(kUb, operand->address, bytes);
  const int region = core.attempt().memory.find(operand->address);
  if (region < 0) return nullptr;
  const auto base = reinterpret_cast<int64_t>(core.launch->regions[region].base);
  return core.peek(region, operand->address - base, bytes);
}

void tw_trap(Site site) {
  const Caller core(site);
  report<Rule::TrapCalled>(*core, Severity::Error, site, core->index);
  core->halt(Status::Stopped);
}

void tw_divided_by_zero(Site site) {
  const Caller core(site);
  report<Rule::DivisionByZero>(*core, Severity::Error, site,
                               tilewright::phrase<PhraseId::ByCore>(core->index));
  core->halt(Status::Stopped);
}

void tw_missing_return(Site site) {
  const Caller core(site);
  report<Rule::MissingReturn>(*core, Severity::Error, site, core->index);
  core->halt(Status::Stopped);
}

void tw_assertion_failed(const char* condition, const char* detail, Site site) {
  const Caller core(site);
  report<Rule::AssertionFailed>(*core, Severity::Error, site, core->index, condition, detail);
  core->halt(Status::Stopped);
}

void tw_list_index_too_large(uint32_t index, uint32_t size, Site site) {
  const Caller core(site);
  report<Rule::TensorListIndex>(*core, Severity::Error, site, core->index, index, size);
  core->halt(Status::Stopped);
}

void tw_not_modelled(const char* name, Site site) { Caller(site)->not_modelled(name); }

void tw_feature_not_modelled(tilewright::abi::Feature feature, Site site) {
  Caller(site)->not_modelled(phrase_of(feature));
}
