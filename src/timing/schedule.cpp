// Plays all the cores of a launch together: they share bandwidth, meet at SyncAll, and take turns
// if there are more of them than the chip has.
#include "timing/schedule.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>

namespace tilewright::timing {
namespace {

/// How many times longer one shared path takes for each core. The cores that still have copies to
/// make share it equally, so the one with the most ends when all the traffic has passed.
std::vector<double> crowding_of(const std::vector<CoreTime>& alone, double SharedUs::*path,
                                int chip_cores) {
  const size_t count = alone.size();
  const auto need = [&](size_t core) { return alone[core].shared_us.*path; };
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, need);
  const double running = std::min(1.0, chip_cores / static_cast<double>(count));

  std::vector<double> contention(count, 1);
  double finished_us = 0;
  for (size_t rank = 0; rank < count; ++rank) {
    const size_t core = order[rank];
    if (need(core) == 0) continue;
    const double sharers = finished_us / need(core) + static_cast<double>(count - rank);
    contention[core] = std::max(1.0, sharers * running);
    finished_us += need(core);
  }
  return contention;
}

void shift_phase(CoreTime& core, size_t phase, double by_us) {
  const size_t first = phase == 0 ? 0 : core.phase_ends[phase - 1];
  for (size_t span = first; span < core.phase_ends[phase]; ++span) {
    core.timeline.spans[span].start_us += by_us;
  }
}

/// Starts one phase of every core at `start_us`, or when a core of the chip is free. Returns its
/// end.
double run_phase(std::vector<CoreTime>& cores, size_t phase, double start_us, int chip_cores) {
  std::priority_queue<double, std::vector<double>, std::greater<>> running;
  double end_us = start_us;
  for (CoreTime& core : cores) {
    if (phase >= core.phases_us.size()) continue;
    if (std::ssize(running) == chip_cores) {
      start_us = running.top();
      running.pop();
    }
    shift_phase(core, phase, start_us);
    running.push(start_us + core.phases_us[phase]);
    end_us = std::max(end_us, start_us + core.phases_us[phase]);
  }
  return end_us;
}

}  // namespace

Schedule schedule(const Recording& recording, const Conditions& conditions, size_t most_spans) {
  const Soc& soc = recording.soc;
  Schedule result;
  for (const CoreRecord& core : recording.cores)
    result.alone.push_back(replay(core, soc, conditions));
  const std::vector<double> gm = crowding_of(result.alone, &SharedUs::gm, soc.cores);
  const std::vector<double> l2 = crowding_of(result.alone, &SharedUs::l2, soc.cores);

  size_t phases = 0;
  Conditions crowded = conditions;
  for (size_t core = 0; core < recording.cores.size(); ++core) {
    crowded.contention = {gm[core], l2[core]};
    result.cores.push_back(replay(recording.cores[core], soc, crowded, most_spans));
    phases = std::max(phases, result.cores.back().phases_us.size());
  }
  result.total_us = launch_us(std::ssize(recording.cores));
  for (size_t phase = 0; phase < phases; ++phase) {
    result.total_us = run_phase(result.cores, phase, result.total_us, soc.cores);
  }
  return result;
}

Conditions conditions_of(const Recording& recording) {
  return {.fits_l2 = recording.cached_bytes <= recording.soc.l2_bytes};
}

double work_us(const CoreTime& core) {
  return std::accumulate(core.busy_us.begin(), core.busy_us.end(), 0.0);
}

}  // namespace tilewright::timing
