#include "machine/queues.h"

#include <algorithm>

#include "machine/core.h"
#include "machine/report.h"

namespace tilewright::machine {
namespace {

uint32_t enqueued_event(abi::BufferId buffer) { return Events::kFirstQueueEvent + 2 * buffer; }
uint32_t freed_event(abi::BufferId buffer) { return enqueued_event(buffer) + 1; }

}  // namespace

FindingArgument Queues::name(const Queue& queue) {
  if (queue.site.file == nullptr) return phrase<PhraseId::QueueWithoutBuffers>();
  return buffer_name(queue.site);
}

void Queues::reset() {
  if (queues_.empty()) queues_.emplace_back();
  queues_[0].waiting.clear();
  used_ = 1;
  held_ = 0;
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
    state.handed_over_at = site;
    if (++held_ > core_.launch->soc.event_ids) check_held(from.spec.route, site);
    return buffer;
  }
  stop_without_buffer(from, site);
}

void Queues::check_held(abi::Route route, Site site) {
  int alike = 0;
  held_ = 0;
  for (const Buffer& buffer : core_.buffers) {
    if (buffer.queue == 0 || buffer.free || buffer.released) continue;
    const abi::Route its = queue(buffer.queue).spec.route;
    ++held_;
    alike += its.from == route.from && its.to == route.to ? 1 : 0;
  }
  const int most = core_.launch->soc.event_ids;
  if (alike > most)
    report<Rule::TooManyTensorsHeld>(core_, Severity::Warning, site, core_.index, alike, most);
}

void Queues::stop_without_buffer(const Queue& queue, Site site) {
  if (queue.spec.buffers == 0) {
    report<Rule::AllocWithoutBuffers>(core_, Severity::Error, site, core_.index);
  } else {
    const Buffer& oldest = core_.buffers[queue.first + queue.next];
    Finding* found = report<Rule::NoFreeBuffer>(core_, Severity::Error, site, core_.index, oldest,
                                                queue.spec.buffers, oldest.handed_over_at);
    relate(found, oldest.handed_over_at, PhraseId::AllocatedHere);
    relate(found, oldest);
  }
  core_.halt(Status::Stopped);
}

/// Whether the buffer belongs to some queue. The device lets a queue pass on another's tensor.
inline bool Queues::check_owner(abi::QueueId id, abi::BufferId buffer, const char* call,
                                Site site) {
  const Buffer& state = core_.buffers[buffer];
  if (state.queue != id && core_.wants(Rule::TensorFromOtherQueue, Severity::Warning, site)) {
    relate(report<Rule::TensorFromOtherQueue>(core_, Severity::Warning, site, call, name(queue(id)),
                                              state),
           state);
  }
  return state.queue != 0;
}

void Queues::free(abi::QueueId id, abi::BufferId buffer, Site site) {
  if (!check_owner(id, buffer, "FreeTensor", site)) return;
  Buffer& state = core_.buffers[buffer];
  if (state.free) {
    relate(report<Rule::FreedTwice>(core_, Severity::Error, site, core_.index, state,
                                    state.handed_over_at),
           state.handed_over_at, PhraseId::FreedHere);
    return;
  }
  state.free = true;
  --held_;
  state.handed_over_at = site;
  const abi::Route route = queue(id == 0 ? state.queue : id).spec.route;
  const abi::Route back{route.to, route.from};
  freed_[buffer] = {true, back, core_.events.take_id(back, site)};
  core_.sync({Sync::Kind::Set, back.from, back.to, freed_event(buffer)});
}

void Queues::enqueue(abi::QueueId id, abi::BufferId buffer, abi::Route route, Site site) {
  Queue& into = queue(id);
  check_owner(id, buffer, "EnQue", site);
  if (into.spec.depth != 0 && into.waiting.size() >= into.spec.depth) {
    report<Rule::QueueFull>(core_, Severity::Error, site, core_.index, name(into), into.spec.depth);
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
    report<Rule::QueueEmpty>(core_, Severity::Error, site, core_.index, name(from));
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
      report<Rule::LeftEnqueued>(core_, Severity::Error, left.site, core_.index, name(queues_[id]));
    }
  }
}

}  // namespace tilewright::machine
