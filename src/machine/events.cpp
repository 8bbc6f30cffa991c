#include "machine/events.h"

#include <fmt/core.h>

#include <bit>
#include <string>

#include "machine/core.h"

namespace tilewright::machine {
namespace {

std::string flag_name(uint32_t event) {
  const uint32_t route = event / Events::kIds;
  return fmt::format("flag {}_{} with id {}", name_of(static_cast<Pipe>(route / 4)),
                     name_of(static_cast<Pipe>(route % 4)), event % Events::kIds);
}

}  // namespace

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
  } else if (core_.wants(Kind::QueueMisuse, Severity::Error, site)) {
    core_.report({Kind::QueueMisuse, Severity::Error,
                  fmt::format("core {} needs more than the {} event ids that lead from {} to {}",
                              core_.index, core_.launch->soc.event_ids, name_of(route.from),
                              name_of(route.to)),
                  "every buffer of a queue holds one from FreeTensor to its next AllocTensor: use "
                  "fewer buffers in this position, or call FreeAllEvent"},
                 site);
  }
  return id;
}

void Events::release_id(abi::Route route, int id) {
  if (id >= 0 && id < kIds) taken_[index_of(route)] &= ~(1U << id);
}

void Events::set(abi::Route route, int id, Site site) {
  const uint32_t event = index_of(route) * kIds + static_cast<uint32_t>(id) % kIds;
  Flag& flag = flags_[event];
  if (flag.sets > 0 && core_.wants(Kind::QueueMisuse, Severity::Error, site)) {
    core_.report({Kind::QueueMisuse, Severity::Error,
                  fmt::format("core {} sets {} again, though nothing has waited for it since {}",
                              core_.index, flag_name(event), to_text(flag.site)),
                  "a flag is one bit: pair each SetFlag with a WaitFlag, or take another id from "
                  "AllocEventID (FetchEventID returns the same id every time)"},
                 site);
  }
  flag = {flag.sets + 1, site};
  ++raised_;
  core_.sync({Sync::Kind::Set, route.from, route.to, event});
}

void Events::wait(abi::Route route, int id, Site site) {
  const uint32_t event = index_of(route) * kIds + static_cast<uint32_t>(id) % kIds;
  if (flags_[event].sets == 0) {
    core_.report(
        {Kind::Deadlock, Severity::Error,
         fmt::format("core {} waits for {}, which is not set", core_.index, flag_name(event)),
         "each WaitFlag needs an earlier SetFlag with the same event and id"},
        site);
    core_.halt(Status::Stopped);
  }
  --flags_[event].sets;
  --raised_;
  core_.sync({Sync::Kind::Wait, route.from, route.to, event});
}

void Events::finish() {
  for (uint32_t event = 0; raised_ != 0 && event < flags_.size(); ++event) {
    const Flag& flag = flags_[event];
    if (flag.sets == 0 || !core_.wants(Kind::QueueMisuse, Severity::Error, flag.site)) continue;
    core_.report({Kind::QueueMisuse, Severity::Error,
                  fmt::format("core {} sets {}, and ends without waiting for it", core_.index,
                              flag_name(event)),
                  "the flag stays set, and releases a wait of the next kernel too early: add the "
                  "WaitFlag"},
                 flag.site);
  }
}

}  // namespace tilewright::machine
