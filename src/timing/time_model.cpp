// Sums up the replay of a launch.
#include "timing/time_model.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "timing/advice.h"
#include "timing/recorder.h"

namespace tilewright::timing {
namespace {

constexpr size_t kMostSpans = 200'000;  // About 30 MB of trace.
/// Reading again matters once it is this share of the traffic. A short row that each core loads
/// once stays below it.
constexpr double kLeastRepeatedShare = 0.05;

void describe_bound(const Schedule& played, Timing& timing) {
  const auto slowest = std::ranges::max_element(played.cores, {}, &CoreTime::total_us);
  timing.slowest_core = static_cast<int>(slowest - played.cores.begin());
  timing.busy_us.assign(slowest->busy_us.begin(), slowest->busy_us.end());
  const size_t busiest = std::ranges::max_element(timing.busy_us) - timing.busy_us.begin();
  const bool mostly_launch = timing.launch_us > timing.predicted_us - timing.launch_us;
  timing.bound_by = mostly_launch ? "launch" : kPipeNames.at(busiest);
  timing.bandwidth_bound = !tied(slowest->total_us(), played.alone[timing.slowest_core].total_us());

  double all_us = 0;
  double most_us = 0;
  for (const CoreTime& core : played.alone) {
    all_us += work_us(core);
    most_us = std::max(most_us, work_us(core));
  }
  if (all_us > 0)
    timing.imbalance =
        std::max(0.0, most_us * static_cast<double>(played.alone.size()) / all_us - 1);
}

std::vector<LineTime> line_times(const CoreRecord& core, const CoreTime& time) {
  std::vector<LineTime> lines;
  for (size_t call = 0; call < core.calls.size(); ++call) {
    const LineTime key{{core.calls[call].file, core.calls[call].line},
                       static_cast<int>(core.uses[call].pipe)};
    auto line = std::ranges::find_if(lines, [&](const LineTime& known) {
      return known.pipe == key.pipe && known.location == key.location;
    });
    if (line == lines.end()) line = lines.insert(line, key);
    line->calls += core.uses[call].count;
    line->us += time.call_us[call];
  }
  std::erase_if(lines, [](const LineTime& line) { return line.calls == 0; });
  std::ranges::stable_sort(lines, std::greater(), &LineTime::us);
  return lines;
}

std::vector<Location> lines_that_load(const Recording& recording, int region) {
  std::vector<Location> lines;
  for (const CoreRecord& core : recording.cores) {
    for (size_t call = 0; call < core.calls.size(); ++call) {
      if (core.uses[call].pipe != Pipe::Load || core.uses[call].region != region) continue;
      const Location line{core.calls[call].file, core.calls[call].line};
      if (std::ranges::count(lines, line) == 0) lines.push_back(line);
    }
  }
  return lines;
}

std::vector<RepeatedRead> repeated_reads(const Recording& recording, int64_t traffic_bytes) {
  std::vector<RepeatedRead> reads;
  for (int index = 0; index < std::ssize(recording.regions); ++index) {
    const RegionTraffic& region = recording.regions[index];
    const auto again = static_cast<double>(region.loaded - region.size);
    // A copy of whole blocks may run past a short tensor's end without reading anything twice.
    if (!region.input || region.size == 0 || again < kBlockBytes) continue;
    if (again < kLeastRepeatedShare * static_cast<double>(traffic_bytes)) continue;
    reads.push_back({region.name, 1 + again / static_cast<double>(region.size),
                     lines_that_load(recording, index)});
  }
  return reads;
}

}  // namespace

struct TimeModel::State : SharedRecording {
  bool keep_timeline = false;
  bool ended = false;
};

TimeModel::TimeModel() : state_(std::make_unique<State>()) {}

TimeModel::~TimeModel() = default;

void TimeModel::keep_timeline(bool keep) { state_->keep_timeline = keep; }

void TimeModel::begin(const machine::Launch& launch) {
  state_->ended = false;
  state_->ops = 0;
  state_->recording = {.soc = launch.soc, .cores = std::vector<CoreRecord>(launch.block_dim)};
  for (const machine::Region& region : launch.regions) {
    state_->recording.regions.push_back(
        {region.name, region.role == machine::Role::Input, region.bytes});
  }
}

std::unique_ptr<machine::CoreObserver> TimeModel::watch_core() { return make_recorder(*state_); }

void TimeModel::end(std::vector<Finding>& /*findings*/) {
  state_->ended = true;
  Recording& recording = state_->recording;
  for (const RegionTraffic& region : recording.regions) {
    recording.cached_bytes += std::min(region.size, region.cached_bytes);
    recording.stored_bytes += std::min(region.size, region.cached_stores);
  }
}

std::optional<Timing> TimeModel::timing() const {
  const Recording& recording = state_->recording;
  if (!state_->ended || !recording.soc.calibrated() || recording.cores.empty()) return {};
  if (state_->ops > kMostOps) return Timing{.too_long = true};

  const Conditions conditions = conditions_of(recording);
  const size_t cores = recording.cores.size();
  Schedule played =
      schedule(recording, conditions, state_->keep_timeline ? kMostSpans / cores + 1 : 0);
  Timing timing{.predicted_us = played.total_us,
                .launch_us = launch_us(std::ssize(recording.cores)),
                .fits_l2 = conditions.fits_l2,
                .advice = advise(recording, played),
                .assumed_calls = {recording.assumed_calls.begin(), recording.assumed_calls.end()}};
  describe_bound(played, timing);
  timing.lines =
      line_times(recording.cores[timing.slowest_core], played.cores[timing.slowest_core]);
  for (size_t core = 0; core < cores; ++core) {
    timing.traffic_bytes += recording.cores[core].bytes;
    timing.copies += recording.cores[core].copies;
    if (!state_->keep_timeline) continue;
    timing.timeline.push_back(std::move(played.cores[core].timeline));
    timing.timeline.back().calls = recording.cores[core].calls;
  }
  timing.repeated_reads = repeated_reads(recording, timing.traffic_bytes);
  return timing;
}

}  // namespace tilewright::timing
