// The functions that operators call, each on the core that this thread is running.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "machine/core.h"
#include "tilewright_abi/control.h"

using tilewright::DType;
using tilewright::Kind;
using tilewright::Severity;
using tilewright::Site;
using tilewright::Status;
using tilewright::machine::Core;
using tilewright::machine::kUb;
using tilewright::machine::Region;
using tilewright::machine::Role;
using tilewright::machine::Sync;
namespace abi = tilewright::abi;

namespace {

/// The calling core, which counts the call as an instruction.
Core& caller(Site site) {
  Core& core = Core::current();
  core.tick(site);
  return core;
}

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

}  // namespace

uint64_t tw_issue(const abi::Instruction* instruction) {
  return Core::current().issue(*instruction);
}

int64_t tw_query(abi::CoreQuery what) {
  const Core& core = Core::current();
  switch (what) {
    case abi::CoreQuery::BlockIndex:
      return core.index;
    case abi::CoreQuery::BlockCount:
      return core.launch->block_dim;
    case abi::CoreQuery::TilingKey:
      return static_cast<int64_t>(core.launch->tiling_key);
    case abi::CoreQuery::UbBytes:
      return core.launch->soc.ub_limit;
    case abi::CoreQuery::Instructions:
      return core.tally.instructions;
  }
  return 0;
}

bool tw_tiling_key_is(uint64_t key, Site site) {
  Core& core = Core::current();
  const bool matches = key == core.launch->tiling_key;
  core.tally.key_matched = core.tally.key_matched || matches;
  if (core.tally.key_asked.file == nullptr) core.tally.key_asked = site;
  return matches;
}

void tw_read_tiling(void* into, const void* tiling, uint64_t bytes, Site site) {
  Core& core = caller(site);
  const auto [index, offset] = place_of(core, tiling, site);
  const Region& region = core.launch->regions[index];
  if (region.role != Role::TilingData) {
    core.report({Kind::InvalidLaunch, Severity::Error,
                 fmt::format("the kernel reads its tiling data from {}", region.name),
                 "a kernel's arguments are the inputs, the outputs, the workspace and the tiling "
                 "data, in that order"},
                site);
    core.halt(Status::Stopped);
  }
  const auto wanted = static_cast<int64_t>(bytes);
  const int64_t held = offset < 0 ? 0 : std::clamp<int64_t>(region.bytes - offset, 0, wanted);
  std::memcpy(into, tiling, held);
  if (held == wanted) return;
  std::memset(static_cast<std::byte*>(into) + held, 0, wanted - held);
  // Structs are padded to 8 bytes on one side or the other.
  if (wanted - held < 8 || !core.wants(Kind::InvalidLaunch, Severity::Warning, site)) return;
  core.report(
      {Kind::InvalidLaunch, Severity::Warning,
       fmt::format("the kernel reads {} bytes of tiling data, but the host stored {}",
                   offset + wanted, region.bytes),
       "the rest is arbitrary on the device and 0 here; check SaveToBuffer and SetDataSize"},
      site);
}

uint8_t* tw_workspace(bool user_part) {
  const Region* workspace = region_with(Role::Workspace);
  if (workspace == nullptr) return nullptr;
  const int64_t back = user_part ? 0 : Core::current().launch->soc.system_workspace;
  return reinterpret_cast<uint8_t*>(workspace->base - back);
}

void tw_pipe_open(void* pipe, Site site) {
  Core& core = caller(site);
  if (core.pipe != nullptr) core.reset_pool(0, site);
  core.pipe = pipe;
}

void* tw_pipe() { return Core::current().pipe; }

void tw_pool_reset(abi::PoolId pool, Site site) { Core::current().reset_pool(pool, site); }

abi::PoolId tw_init_pool(abi::PoolId parent, uint32_t bytes, abi::PoolId shared, Site site) {
  return caller(site).allocator.make_pool(parent, bytes, shared, site);
}

abi::View tw_init_buffer(abi::PoolId pool, uint32_t bytes, Site site) {
  auto& allocator = caller(site).allocator;
  return allocator.view_of(allocator.allocate(pool, 1, bytes, site));
}

abi::QueueId tw_init_queue(abi::PoolId pool, abi::QueueSpec spec, Site site) {
  return caller(site).queues.make(pool, spec, site);
}

abi::View tw_stack_buffer(Site site) { return caller(site).allocator.stack_buffer(site); }

abi::View tw_alloc(abi::QueueId queue, Site site) {
  Core& core = caller(site);
  return core.allocator.view_of(core.queues.alloc(queue, site));
}

void tw_free(abi::QueueId queue, abi::BufferId buffer, Site site) {
  Core& core = caller(site);
  core.queues.free(queue, core.valid(buffer), site);
}

void tw_enqueue(abi::QueueId queue, abi::BufferId buffer, abi::Route route, Site site) {
  Core& core = caller(site);
  core.queues.enqueue(queue, core.valid(buffer), route, site);
}

abi::View tw_dequeue(abi::QueueId queue, abi::BufferId buffer, Site site) {
  Core& core = caller(site);
  return core.allocator.view_of(core.queues.dequeue(queue, buffer, site));
}

void tw_free_all_events(abi::QueueId queue, Site site) {
  caller(site).queues.free_all_events(queue);
}

int32_t tw_queue_query(abi::QueueId queue, abi::QueueQuery what) {
  return Core::current().queues.query(queue, what);
}

int32_t tw_event_id(abi::Route route, bool reserve, Site site) {
  auto& events = caller(site).events;
  return std::max(0, reserve ? events.take_id(route, site) : events.free_id(route));
}

void tw_release_event_id(abi::Route route, int32_t id, Site site) {
  caller(site).events.release_id(route, id);
}

void tw_set_flag(abi::Route route, int32_t id, Site site) {
  caller(site).events.set(route, id, site);
}

void tw_wait_flag(abi::Route route, int32_t id, Site site) {
  caller(site).events.wait(route, id, site);
}

void tw_barrier(abi::Pipe pipe, Site site) {
  caller(site).sync({Sync::Kind::Barrier, pipe, pipe, 0});
}

void tw_sync_all(bool software, int32_t cores, Site site) {
  Core::current().sync_all(software, cores, site);
}

uint64_t tw_ub_get(int64_t offset, abi::BufferId buffer, DType type, Site site) {
  return Core::current().get(kUb, offset, buffer, type, site);
}

void tw_ub_set(int64_t offset, abi::BufferId buffer, DType type, uint64_t value, Site site) {
  Core::current().set(kUb, offset, buffer, type, value, site);
}

uint64_t tw_gm_get(const void* address, DType type, Site site) {
  Core& core = Core::current();
  const auto [region, offset] = place_of(core, address, site);
  return core.get(region, offset, 0, type, site);
}

void tw_gm_set(void* address, DType type, uint64_t value, Site site) {
  Core& core = Core::current();
  const auto [region, offset] = place_of(core, address, site);
  core.set(region, offset, 0, type, value, site);
}

// The scalar cache is modelled only as the lines that cores share, which no flush makes safe.
void tw_flush_cache(const void* /*address*/, Site site) {
  Core& core = caller(site);
  const tilewright::Soc& soc = core.launch->soc;
  if (soc.arch != tilewright::Arch::A910) return;
  core.report({Kind::UnsupportedOnSoc, Severity::Error,
               fmt::format("{} has no DataCacheCleanAndInvalid", soc.name)},
              site);
}

uint8_t* tw_ub_pointer(abi::View view, Site site) { return caller(site).expose(view); }

abi::View tw_ub_view(const void* pointer) {
  const Core& core = Core::current();
  const auto base = reinterpret_cast<int64_t>(core.data.ub());
  return core.allocator.view_at(reinterpret_cast<int64_t>(pointer) - base);
}

void tw_set_atomic(abi::Atomic mode, DType type, Site site) {
  auto& registers = caller(site).copy_registers;
  registers.atomic = mode;
  if (type != DType::None) registers.atomic_type = type;
}

void tw_set_pad_value(uint64_t value, Site site) { caller(site).copy_registers.pad_value = value; }

bool tw_printing() {
  Core& core = Core::current();
  if (core.session().prints) core.need_one_thread();
  return core.session().prints;
}

void tw_print(const char* text) {
  if (tw_printing()) std::fputs(text, stderr);
}

const void* tw_peek(const abi::Operand* operand, int64_t bytes) {
  Core& core = Core::current();
  if (operand->space == abi::Space::Ub) return core.peek(kUb, operand->address, bytes);
  const int region = core.session().memory.find(operand->address);
  if (region < 0) return nullptr;
  const auto base = reinterpret_cast<int64_t>(core.launch->regions[region].base);
  return core.peek(region, operand->address - base, bytes);
}

void tw_trap(const char* message, Site site) {
  Core& core = caller(site);
  core.report({Kind::Crash, Severity::Error, fmt::format("core {} stops: {}", core.index, message)},
              site);
  core.halt(Status::Stopped);
}

void tw_not_modelled(const char* name, Site site) { caller(site).not_modelled(name, site); }
