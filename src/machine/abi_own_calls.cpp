// The functions that operators call on their core's buffers, queues, flags and registers.

#include <algorithm>

#include "base/chip_traits.h"
#include "machine/caller.h"
#include "machine/own_call.h"
#include "machine/report.h"
#include "tilewright_abi/control.h"

// Each is declared extern "C", so it is the same function in this namespace as outside.
namespace tilewright::machine {
namespace {

using abi::BufferId;
using abi::PoolId;
using abi::QueueId;
using abi::Route;
using abi::View;

constexpr auto kResetPool = [](Core& core, Site /*site*/, PoolId pool) {
  core.allocator.release(pool);
  core.queues.drop_released();
  if (pool == 0) core.events.release_all_ids();
  core.sync({Sync::Kind::Barrier, Pipe::All, Pipe::All, 0});
};

}  // namespace

extern "C" {

TILEWRIGHT_EXPORT void tw_pipe_open(void* pipe, Site site) {
  const FollowingCaller core(site);
  if (core->pipe_opened_at.file != nullptr && core->pipe != pipe) {
    relate(report<Rule::SecondPipe>(*core, Severity::Warning, site), core->pipe_opened_at,
           PhraseId::FirstPipeHere);
  }
  if (core->pipe != nullptr) {
    core->tick(site);
    own_call(*core, site, kResetPool, PoolId{0});
  }
  core->pipe = pipe;
  core->pipe_opened_at = site;
}

TILEWRIGHT_EXPORT void tw_pipe_close() {
  const FollowingCaller core;
  core->pipe_opened_at = {};
  if (chip::kPipeFlushesCache[core->launch->soc.arch]) core->flush_cache(kUb, 0);
}

TILEWRIGHT_EXPORT void* tw_pipe() { return Core::current().pipe; }

TILEWRIGHT_EXPORT void tw_pool_reset(PoolId pool, Site site) {
  counted_call(site, kResetPool, pool);
}

TILEWRIGHT_EXPORT PoolId tw_init_pool(PoolId parent, uint32_t bytes, PoolId shared,
                                      uint32_t buffers, Site site) {
  const auto perform = [](Core& core, Site at, auto... arguments) {
    return core.allocator.make_pool(arguments..., at);
  };
  return counted_call(site, perform, parent, bytes, shared, buffers);
}

TILEWRIGHT_EXPORT View tw_init_buffer(PoolId pool, uint32_t bytes, Site site) {
  const auto perform = [](Core& core, Site at, PoolId from, uint32_t size) {
    return core.allocator.view_of(core.allocator.allocate(from, 1, size, at));
  };
  return counted_call(site, perform, pool, bytes);
}

TILEWRIGHT_EXPORT QueueId tw_init_queue(PoolId pool, abi::QueueSpec spec, Site site) {
  const auto perform = [](Core& core, Site at, PoolId from, auto... fields) {
    return core.queues.make(from, {fields...}, at);
  };
  return counted_call(site, perform, pool, spec.route, spec.depth, spec.buffers, spec.bytes);
}

TILEWRIGHT_EXPORT View tw_stack_buffer(Site site) {
  return counted_call(site, [](Core& core, Site at) { return core.allocator.stack_buffer(at); });
}

TILEWRIGHT_EXPORT View tw_alloc(QueueId queue, Site site) {
  const auto perform = [](Core& core, Site at, QueueId from) {
    return core.allocator.view_of(core.queues.alloc(from, at));
  };
  return counted_call(site, perform, queue);
}

TILEWRIGHT_EXPORT void tw_free(QueueId queue, BufferId buffer, Site site) {
  const auto perform = [](Core& core, Site at, QueueId into, BufferId id) {
    core.queues.free(into, core.valid(id), at);
  };
  counted_call(site, perform, queue, buffer);
}

TILEWRIGHT_EXPORT void tw_enqueue(QueueId queue, BufferId buffer, Route route, Site site) {
  const auto perform = [](Core& core, Site at, QueueId into, BufferId id, Route way) {
    core.queues.enqueue(into, core.valid(id), way, at);
  };
  counted_call(site, perform, queue, buffer, route);
}

TILEWRIGHT_EXPORT View tw_dequeue(QueueId queue, BufferId buffer, Site site) {
  const auto perform = [](Core& core, Site at, QueueId from, BufferId id) {
    return core.allocator.view_of(core.queues.dequeue(from, id, at));
  };
  return counted_call(site, perform, queue, buffer);
}

TILEWRIGHT_EXPORT void tw_free_all_events(QueueId queue, Site site) {
  const auto perform = [](Core& core, Site /*at*/, QueueId of) { core.queues.free_all_events(of); };
  counted_call(site, perform, queue);
}

TILEWRIGHT_EXPORT int32_t tw_queue_query(QueueId queue, abi::QueueQuery what) {
  const auto perform = [](Core& core, Site /*at*/, QueueId of, abi::QueueQuery question) {
    return core.queues.query(of, question);
  };
  return own_call(*FollowingCaller(), {}, perform, queue, what);
}

TILEWRIGHT_EXPORT int32_t tw_event_id(Route route, bool reserve, Site site) {
  const auto perform = [](Core& core, Site at, Route way, bool takes) {
    return std::max(0, takes ? core.events.take_id(way, at) : core.events.free_id(way));
  };
  return counted_call(site, perform, route, reserve);
}

TILEWRIGHT_EXPORT void tw_release_event_id(Route route, int32_t id, Site site) {
  const auto perform = [](Core& core, Site /*at*/, Route way, int32_t event) {
    core.events.release_id(way, event);
  };
  counted_call(site, perform, route, id);
}

TILEWRIGHT_EXPORT void tw_set_flag(Route route, int32_t id, Site site) {
  const auto perform = [](Core& core, Site at, Route way, int32_t event) {
    core.events.set(way, event, at);
  };
  counted_call(site, perform, route, id);
}

TILEWRIGHT_EXPORT void tw_wait_flag(Route route, int32_t id, Site site) {
  const auto perform = [](Core& core, Site at, Route way, int32_t event) {
    core.events.wait(way, event, at);
  };
  counted_call(site, perform, route, id);
}

TILEWRIGHT_EXPORT void tw_barrier(Pipe pipe, Site site) {
  const auto perform = [](Core& core, Site at, Pipe on) {
    if (on == Pipe::Scalar) {
      report<Rule::CallNotOnChip>(core, Severity::Warning, at, core.launch->soc.name,
                                  PhraseId::NotDocumentedToHave, "PipeBarrier<PIPE_S>");
    }
    core.sync({Sync::Kind::Barrier, on, on, 0});
  };
  counted_call(site, perform, pipe);
}

// A core that follows known calls does not need the mode, since no atomic store is among them.
TILEWRIGHT_EXPORT void tw_set_atomic(abi::Atomic mode, DType type, Site site) {
  const auto perform = [](Core& core, Site at, abi::Atomic wanted, DType of) {
    const Soc& soc = core.launch->soc;
    const bool picks = wanted == abi::Atomic::Max || wanted == abi::Atomic::Min;
    if (picks && !chip::kHasAtomicExtrema[soc.arch]) {
      report<Rule::CallNotOnChip>(core, Severity::Error, at, soc.name, PhraseId::HasNo,
                                  wanted == abi::Atomic::Max ? "SetAtomicMax" : "SetAtomicMin");
    }
    core.copy_registers.atomic = wanted;
    core.copy_registers.atomic_site = at;
    if (of != DType::None) core.copy_registers.atomic_type = of;
  };
  counted_call(site, perform, mode, type);
}

TILEWRIGHT_EXPORT void tw_set_pad_value(uint64_t value, Site site) {
  const auto perform = [](Core& core, Site at, uint64_t bits) {
    const Soc& soc = core.launch->soc;
    if (!chip::kHasPadValue[soc.arch]) {
      report<Rule::CallNotOnChip>(core, Severity::Error, at, soc.name, PhraseId::HasNo,
                                  "SetPadValue");
    }
    core.copy_registers.pad_value = bits;
  };
  counted_call(site, perform, value);
  Core::current().copy_registers.pad_value = value;  // A follower with data pads with it too.
}

}  // extern "C"
}  // namespace tilewright::machine
