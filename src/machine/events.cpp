#include "machine/events.h"

#include <bit>

#include "machine/core.h"
#include "machine/report.h"

namespace tilewright::machine {

void Events::reset() {
  release_all_ids();
  if (raised_ != 0) flags_.fill({});
  raised_ = 0;
}

int Events::free_id(abi::Route route) const {
  const int id = std::countr_one(taken_[index_of(route)]);
  return id < core_.launch->soc.event_ids ? id : -1;
}

int Events::take_id(abi::Route route, Site site) {
  const int id = free_id(route);
  if (id >= 0) {
    taken_[index_of(route)] |= 1U << id;
  } else {
    report<Rule::OutOfEventIds>(core_, Severity::Error, site, core_.index,
                                core_.launch->soc.event_ids, route.from, route.to);
  }
  return id;
}

void Events::release_id(abi::Route route, int id) {
  if (id >= 0 && id < kIds) taken_[index_of(route)] &= ~(1U << id);
}

inline uint32_t Events::event_of(abi::Route route, int id, const char* call, Site site) {
  const int ids = core_.launch->soc.event_ids;
  if (id < 0 || id >= ids) {
    report<Rule::ArgumentOutOfRange>(core_, Severity::Error, site, call, "eventID", id, 0, ids - 1);
  }
  return index_of(route) * kIds + static_cast<uint32_t>(id) % kIds;
}

void Events::set(abi::Route route, int id, Site site) {
  const uint32_t event = event_of(route, id, "SetFlag", site);
  Flag& flag = flags_[event];
  if (flag.sets > 0) {
    relate(report<Rule::FlagSetTwice>(core_, Severity::Error, site, core_.index, route.from,
                                      route.to, event % kIds, flag.site),
           flag.site, PhraseId::FlagSetHere);
  }
  flag = {flag.sets + 1, site};
  ++raised_;
  core_.sync({Sync::Kind::Set, route.from, route.to, event});
}

void Events::wait(abi::Route route, int id, Site site) {
  const uint32_t event = event_of(route, id, "WaitFlag", site);
  if (flags_[event].sets == 0) {
    report<Rule::FlagNeverSet>(core_, Severity::Error, site, core_.index, route.from, route.to,
                               event % kIds);
    core_.halt(Status::Stopped);
  }
  --flags_[event].sets;
  --raised_;
  core_.sync({Sync::Kind::Wait, route.from, route.to, event});
}

void Events::finish() {
  for (uint32_t event = 0; raised_ != 0 && event < flags_.size(); ++event) {
    const Flag& flag = flags_[event];
    if (flag.sets == 0) continue;
    const uint32_t route = event / kIds;
    report<Rule::FlagLeftSet>(core_, Severity::Error, flag.site, core_.index,
                              static_cast<Pipe>(route / 4), static_cast<Pipe>(route % 4),
                              event % kIds);
  }
}

}  // namespace tilewright::machine
