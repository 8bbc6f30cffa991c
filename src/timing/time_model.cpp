// Records each core's instructions as timed operations, and sums up their replay.
#include "timing/time_model.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "timing/advice.h"
#include "timing/costs.h"

namespace tilewright::timing {
namespace {

using machine::Piece;
using machine::Run;
using machine::Step;
using machine::Sync;

constexpr int64_t kMostOps = int64_t{1} << 25;  // 512 MiB.
constexpr size_t kMostSpans = 200'000;          // About 30 MB of trace.
constexpr size_t kMostCalls = UINT16_MAX;

/// One core's copies of one region in one direction.
struct Stream {
  int64_t copies = 0;
  int64_t cached_bytes = 0;
  int64_t ub_offset = 0;
  bool moved_in_ub = false;
};

/// The bytes that all cores move through L2 from and to one region.
struct RegionTraffic {
  int64_t size = 0;
  int64_t loaded = 0;
  int64_t stored = 0;
};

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

}  // namespace

struct TimeModel::State {
  bool keep_timeline = false;
  bool ended = false;
  Recording recording;
  std::atomic<int64_t> ops = 0;
  std::mutex mutex;  // Guards the rest.
  std::vector<RegionTraffic> regions;
  std::set<std::string> assumed_calls;
};

class TimeModel::Recorder : public machine::CoreObserver {
 public:
  explicit Recorder(State& shared) : shared_(shared) {}

  void begin(machine::CoreView& core) override {
    record_ = &shared_.recording.cores.at(core.index);
    streams_.assign(core.launch->regions.size(), {});
    buffers_.clear();
    calls_.clear();
    assumed_calls_.clear();
    last_lines_.assign(core.launch->regions.size(), -1);
    full_ = !core.launch->soc.calibrated();
  }

  void step(const Step& step) override {
    if (full_) return;
    for (const Run& run : step.runs) note_buffers(step, run);
    if (step.pipe == Pipe::Load || step.pipe == Pipe::Store) {
      copy(step);
    } else if (!step.runs.empty()) {
      compute(step);
    }
    if (step.scalar_waits) hold(step.pipe);
  }

  void scalar(const machine::ScalarAccess& access) override {
    if (full_) return;
    bool miss = false;
    if (access.region >= 0) {
      const int64_t line = access.offset / static_cast<int64_t>(kScalarLineBytes.value);
      miss = std::exchange(last_lines_.at(access.region), line) != line;
    } else if (const Pipe writer = buffer(access.buffer).writer; writer != Pipe::Scalar) {
      hold(writer);  // As the compiler's own synchronisation does.
    }
    constexpr float kMostInOneOp = 1 << 24;  // A float counts no further.
    std::deque<Op>& ops = record_->ops;
    if (ops.empty() || ops.back().kind != Op::Kind::Access || ops.back().amount >= kMostInOneOp) {
      add({Op::Kind::Access, Pipe::Scalar, call("GetValue, SetValue", access.site)});
    }
    ops.back().amount += 1;
    ops.back().excess += miss ? 1 : 0;
  }

  void sync(const Sync& sync) override {
    if (full_) return;
    const auto event = static_cast<uint16_t>(sync.event);
    switch (sync.kind) {
      case Sync::Kind::Set:
        return add({Op::Kind::Set, sync.from, event});
      case Sync::Kind::Wait:
        return add({Op::Kind::Wait, sync.to, event});
      case Sync::Kind::Barrier:
        return add({Op::Kind::Barrier, sync.from});
      case Sync::Kind::AllCores:
        return add({Op::Kind::AllCores, Pipe::All});
    }
  }

  void end() override {
    for (const BufferUse& use : buffers_)
      record_->ub_used += std::max<int64_t>(0, use.end - use.start);
    const std::scoped_lock lock(shared_.mutex);
    shared_.ops += std::ssize(record_->ops) % kOpsPerCount;
    shared_.assumed_calls.insert(assumed_calls_.begin(), assumed_calls_.end());
    for (size_t region = 0; region < streams_.size(); ++region) {
      const auto& [loads, stores] = streams_[region];
      shared_.regions[region].loaded += loads.cached_bytes;
      shared_.regions[region].stored += stores.cached_bytes;
      for (const Stream& stream : streams_[region]) {
        record_->rounds = std::max(record_->rounds, stream.copies);
        record_->one_buffer |= stream.copies > 1 && !stream.moved_in_ub;
      }
    }
  }

 private:
  static constexpr int64_t kOpsPerCount = 4096;

  struct BufferUse {
    int64_t start = INT64_MAX;
    int64_t end = 0;
    Pipe writer = Pipe::Scalar;  ///< That the scalar pipe has not yet waited for.
  };

  BufferUse& buffer(abi::BufferId id) {
    if (id >= buffers_.size()) buffers_.resize(id + 1);
    return buffers_[id];
  }

  void add(const Op& op) {
    record_->ops.push_back(op);
    if (std::ssize(record_->ops) % kOpsPerCount == 0)
      full_ = (shared_.ops += kOpsPerCount) > kMostOps;
  }

  uint16_t call(const char* name, Site site) {
    if (!shared_.keep_timeline || calls_.size() == kMostCalls) return 0;
    const auto [at, is_new] =
        calls_.try_emplace({name, site.file, site.line}, static_cast<uint16_t>(calls_.size()));
    if (is_new) record_->calls.push_back({name, site.file != nullptr ? site.file : "", site.line});
    return at->second;
  }

  void hold(Pipe pipe) {
    add({Op::Kind::Hold, pipe});
    for (BufferUse& use : buffers_) {
      if (use.writer == pipe) use.writer = Pipe::Scalar;
    }
  }

  void note_buffers(const Step& step, const Run& run) {
    const abi::Operand& target = step.operand(run.dst);
    if (target.space != abi::Space::Ub || run.dst.bytes == 0) return;
    BufferUse& use = buffer(target.buffer);
    use = {std::min(use.start, run.dst.offset), std::max(use.end, run.dst.end()), step.pipe};
  }

  void copy(const Step& step) {
    if (step.region < 0) return;
    const bool load = step.pipe == Pipe::Load;
    const bool cached = !step.instruction->copy.bypasses_l2;
    Op op{cached ? Op::Kind::Copy : Op::Kind::UncachedCopy, step.pipe,
          call(step.name, step.instruction->site)};
    int64_t bytes = 0;
    for (const Run& run : step.runs) {
      if (load && run.source_count == 0) continue;  // A pad.
      const Piece& row = load ? run.sources[0] : run.dst;
      if (step.operand(row).space != abi::Space::Gm || run.flow == machine::Flow::Filler) continue;
      add_row(op, row.offset, row.bytes);
      bytes += row.bytes;
    }
    if (bytes == 0) return;
    add(op);
    record_->copies += 1;
    record_->bytes += bytes;

    Stream& stream = streams_.at(step.region)[load ? 0 : 1];
    const int64_t ub_offset = step.instruction->operands[load ? 0 : 1].address;
    stream.moved_in_ub |= stream.copies > 0 && stream.ub_offset != ub_offset;
    stream.ub_offset = ub_offset;
    stream.copies += 1;
    stream.cached_bytes += cached ? bytes : 0;
  }

  void compute(const Step& step) {
    Op op = compute_op(step);
    op.index = call(step.name, step.instruction->site);
    add(op);
    if (cost_of(*step.instruction).basis == Basis::Assumed) assumed_calls_.insert(step.name);
  }

  State& shared_;
  CoreRecord* record_ = nullptr;
  bool full_ = false;
  std::vector<std::array<Stream, 2>> streams_;  ///< By region: loads, then stores.
  std::vector<int64_t> last_lines_;             ///< By region: of the last scalar access.
  std::vector<BufferUse> buffers_;
  std::map<std::tuple<const char*, const char*, int>, uint16_t> calls_;
  std::set<const char*> assumed_calls_;
};

TimeModel::TimeModel() : state_(std::make_unique<State>()) {}

TimeModel::~TimeModel() = default;

void TimeModel::keep_timeline(bool keep) { state_->keep_timeline = keep; }

void TimeModel::begin(const machine::Launch& launch) {
  state_->ended = false;
  state_->ops = 0;
  state_->recording = {.soc = launch.soc, .cores = std::vector<CoreRecord>(launch.block_dim)};
  state_->assumed_calls.clear();
  state_->regions.clear();
  for (const machine::Region& region : launch.regions)
    state_->regions.push_back({.size = region.bytes});
}

std::unique_ptr<machine::CoreObserver> TimeModel::watch_core() {
  return std::make_unique<Recorder>(*state_);
}

void TimeModel::end(std::vector<Finding>& /*findings*/) {
  state_->ended = true;
  for (const RegionTraffic& region : state_->regions) {
    state_->recording.cached_bytes += std::min(region.size, region.loaded + region.stored);
    state_->recording.stored_bytes += std::min(region.size, region.stored);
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
                .assumed_calls = {state_->assumed_calls.begin(), state_->assumed_calls.end()}};
  describe_bound(played, timing);
  for (size_t core = 0; core < cores; ++core) {
    timing.traffic_bytes += recording.cores[core].bytes;
    timing.copies += recording.cores[core].copies;
    if (!state_->keep_timeline) continue;
    timing.timeline.push_back(std::move(played.cores[core].timeline));
    timing.timeline.back().calls = recording.cores[core].calls;
  }
  return timing;
}

}  // namespace tilewright::timing
