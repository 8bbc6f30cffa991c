#include "machine/queues.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "machine/core.h"

namespace tilewright::machine {
namespace {

uint32_t enqueued_event(abi::BufferId buffer) { return Events::kFirstQueueEvent + 2 * buffer; }
uint32_t freed_event(abi::BufferId buffer) { return enqueued_event(buffer) + 1; }

}  // namespace

std::string Queues::name(const Queue& queue) {
  return queue.site.file == nullptr ? "a queue with no InitBuffer" : buffer_name(queue.site);
}

void Queues::reset() {
  if (queues_.empty()) queues_.emplace_back();
  queues_[0].waiting.clear();
  used_ = 1;
  freed_.clear();
}

abi::QueueId Queues::make(abi::PoolId pool, const abi::QueueSpec& spec, Site site) {
  const abi::BufferId first = core_.allocator.allocate(pool, spec.buffers, spec.bytes, site);
  const abi::QueueId before = spec.buffers == 0 ? 0 : core_.buffers[first].queue;
  const abi::QueueId id = before != 0 ? before : used_++;
  if (id == queues_.size()) queues_.emplace_back();
  Queue& made = queues_[id];
  made.spec = spec;
  made.site = site;
  made.first = first;
  made.next = 0;
  made.waiting.clear();
  freed_.resize(core_.buffers.size());
  for (abi::BufferId buffer = first; buffer < first + spec.buffers; ++buffer) {
    core_.buffers[buffer].queue = id;
    core_.buffers[buffer].free = true;
    freed_[buffer] = {};
  }
  return id;
}

inline void Queues::await_free(abi::BufferId buffer) {
  Freed& freed = freed_[buffer];
  if (!freed.pending) return;
  freed.pending = false;
  core_.events.release_id(freed.route, freed.event_id);
  core_.sync({Sync::Kind::Wait, freed.route.from, freed.route.to, freed_event(buffer)});
}

abi::BufferId Queues::alloc(abi::QueueId id, Site site) {
  Queue& from = queue(id);
  for (uint32_t tries = 0; tries < from.spec.buffers; ++tries) {
    const abi::BufferId buffer = from.first + from.next;
    from.next = from.next + 1 == from.spec.buffers ? 0 : from.next + 1;
    Buffer& state = core_.buffers[buffer];
    if (!state.free) continue;
    state.free = false;
    ++state.handouts;
    await_free(buffer);
    freed_[buffer].site = site;
    return buffer;
  }
  starve(from, site);
}

void Queues::starve(const Queue& queue, Site site) {
  if (queue.spec.buffers == 0) {
    core_.report(
        {Kind::Deadlock, Severity::Error,
         fmt::format("core {} waits forever in AllocTensor: the queue has no buffers", core_.index),
         "call InitBuffer for this queue first"},
        site);
    core_.halt(Status::Stopped);
  }
  core_.report({Kind::Deadlock, Severity::Error,
                fmt::format("core {} waits forever in AllocTensor: {} has {}, and none is free",
                            core_.index, name(queue), count_of(queue.spec.buffers, "buffer")),
                fmt::format("the tensor from the AllocTensor at {} was never freed: every path "
                            "through the loop needs its FreeTensor",
                            to_text(freed_[queue.first + queue.next].site))},
               site);
  core_.halt(Status::Stopped);
}

/// Whether the buffer belongs to some queue. The device lets a queue pass on another's tensor.
inline bool Queues::check_owner(abi::QueueId id, abi::BufferId buffer, const char* call,
                                Site site) {
  const Buffer& state = core_.buffers[buffer];
  if (state.queue != id && core_.wants(Kind::QueueMisuse, Severity::Warning, site)) {
    core_.report(
        {Kind::QueueMisuse, Severity::Warning,
         fmt::format("{} on {} is given a tensor from {}", call, name(queue(id)), name_of(state)),
         "give each tensor back to the queue that allocated it"},
        site);
  }
  return state.queue != 0;
}

void Queues::free(abi::QueueId id, abi::BufferId buffer, Site site) {
  if (!check_owner(id, buffer, "FreeTensor", site)) return;
  Buffer& state = core_.buffers[buffer];
  Freed& freed = freed_[buffer];
  if (state.free) {
    if (!core_.wants(Kind::QueueMisuse, Severity::Error, site)) return;
    core_.report({Kind::QueueMisuse, Severity::Error,
                  fmt::format("core {} frees a buffer of {} that was already freed at {}",
                              core_.index, name_of(state), to_text(freed.site)),
                  "call FreeTensor once for each AllocTensor"},
                 site);
    return;
  }
  state.free = true;
  const abi::Route route = queue(id == 0 ? state.queue : id).spec.route;
  const abi::Route back{route.to, route.from};
  freed = {true, back, core_.events.take_id(back, site), site};
  core_.sync({Sync::Kind::Set, back.from, back.to, freed_event(buffer)});
}

void Queues::enqueue(abi::QueueId id, abi::BufferId buffer, abi::Route route, Site site) {
  Queue& into = queue(id);
  check_owner(id, buffer, "EnQue", site);
  if (into.spec.depth != 0 && into.waiting.size() >= into.spec.depth) {
    core_.report({Kind::QueueMisuse, Severity::Error,
                  fmt::format("core {} calls EnQue on {}, which is full: its depth is {}",
                              core_.index, name(into), into.spec.depth),
                  "call DeQue first, or raise the depth in the queue's template arguments"},
                 site);
    core_.halt(Status::Stopped);
  }
  into.waiting.push_back({buffer, route, core_.events.take_id(route, site), site});
  core_.sync({Sync::Kind::Set, route.from, route.to, enqueued_event(buffer)});
}

abi::BufferId Queues::dequeue(abi::QueueId id, abi::BufferId buffer, Site site) {
  Queue& from = queue(id);
  const auto at = std::find_if(from.waiting.begin(), from.waiting.end(), [&](const Waiting& each) {
    return buffer == 0 || each.buffer == buffer;
  });
  if (at == from.waiting.end()) {
    core_.report({Kind::QueueMisuse, Severity::Error,
                  fmt::format("core {} calls DeQue on {}, which is empty", core_.index, name(from)),
                  "DeQue does not wait for a later EnQue: enqueue the tensor first"},
                 site);
    core_.halt(Status::Stopped);
  }
  const Waiting taken = *at;
  from.waiting.erase(at);
  core_.events.release_id(taken.route, taken.event_id);
  core_.sync({Sync::Kind::Wait, taken.route.from, taken.route.to, enqueued_event(taken.buffer)});
  return taken.buffer;
}

void Queues::free_all_events(abi::QueueId id) {
  const Queue& of = queue(id);
  for (uint32_t slot = 0; slot < of.spec.buffers; ++slot) await_free(of.first + slot);
}

int Queues::query(abi::QueueId id, abi::QueueQuery what) {
  const Queue& of = queue(id);
  const auto waiting = static_cast<int>(of.waiting.size());
  if (what == abi::QueueQuery::Waiting) return waiting;
  if (what == abi::QueueQuery::Vacant) return static_cast<int>(of.spec.depth) - waiting;
  const auto first = core_.buffers.begin() + of.first;
  return static_cast<int>(
      std::count_if(first, first + of.spec.buffers, [](const Buffer& each) { return each.free; }));
}

void Queues::drop_released() {
  for (abi::BufferId buffer = 0; buffer < freed_.size(); ++buffer) {
    Freed& freed = freed_[buffer];
    if (!freed.pending || !core_.buffers[buffer].released) continue;
    freed.pending = false;
    core_.events.release_id(freed.route, freed.event_id);
  }
}

void Queues::finish() {
  for (size_t id = 0; id < used_; ++id) {
    for (const Waiting& left : queues_[id].waiting) {
      if (!core_.wants(Kind::QueueMisuse, Severity::Error, left.site)) continue;
      core_.report({Kind::QueueMisuse, Severity::Error,
                    fmt::format("core {} ends with a tensor still enqueued in {}", core_.index,
                                name(queues_[id])),
                    "EnQue sets a flag that only DeQue clears, and the next kernel inherits it: "
                    "add the DeQue"},
                   left.site);
    }
  }
}

}  // namespace tilewright::machine
