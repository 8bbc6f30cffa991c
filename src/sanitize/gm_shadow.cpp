#include "sanitize/gm_shadow.h"

#include <utility>

namespace tilewright::sanitize {

void GmShadow::begin(const Launch& launch) {
  launch_ = &launch;
  saw_race = has_unflushed = false;
  if (regions_.size() < launch.regions.size())
    regions_ = std::vector<RegionShadow>(launch.regions.size());
  follows_races_ = follows_races_ && launch.attempt > 0;
  for (size_t index = 0; index < launch.regions.size(); ++index) {
    RegionShadow& state = regions_[index];
    if (launch.attempt == 0) {
      const Role role = launch.regions[index].role;
      state.may_change = role == Role::Output || role == Role::Workspace;
      state.contested.clear();
    }
    for (auto* map : {&state.writes, &state.reads, &state.lines, &state.newly_contested}) {
      map->clear();
    }
    for (IntervalMap<Accessor>& map : state.unflushed) map.clear();
    state.junk.clear();
    state.has_junk = state.has_atomics = false;
    state.first_store = {};
    state.read_end = state.written_end = 0;
  }
}

bool GmShadow::wants_repeat() {
  bool missed_reads = false;
  bool contested = false;
  for (size_t index = 0; index < launch_->regions.size(); ++index) {
    RegionShadow& state = regions_[index];
    if (!state.writes.empty()) missed_reads |= !std::exchange(state.may_change, true);
    contested |= !state.newly_contested.empty();
  }
  if (missed_reads || (threaded() && saw_race)) return true;
  if (!contested || std::exchange(follows_races_, true)) return false;
  // A read may come before the write that it races with. Run again to see where its lanes go.
  for (size_t index = 0; index < launch_->regions.size(); ++index) {
    regions_[index].contested = std::move(regions_[index].newly_contested);
  }
  return true;
}

}  // namespace tilewright::sanitize
