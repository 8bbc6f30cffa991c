// Plays one core's record through its four pipes.
//
// The scalar pipe issues calls in order and runs ahead. Every other pipe works through its calls in
// order. Copies on one pipe follow each other closely, and the latency shows only when something
// waits for them, as an event or a barrier does. A copy cannot end before the core's part of the
// shared bandwidth has carried all of its copies so far.
#include "timing/replay.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "timing/constants.h"

namespace tilewright::timing {
namespace {

constexpr std::array kPipes{Pipe::Scalar, Pipe::Vector, Pipe::Load, Pipe::Store};

class Pipeline {
 public:
  Pipeline(const Soc& soc, const Conditions& conditions, size_t most_spans)
      : conditions_(conditions), most_spans_(most_spans), cycle_us_(1.0 / soc.clock_mhz) {
    // The memory is the real chip's, whatever its platform is made to report.
    const int chip_cores = std::ranges::find(all_socs(), soc.name, &Soc::name)->cores;
    const bool slower = chip_cores <= 40;
    gm_load_rate_ = (slower ? kGmRateOf40Cores : kGmLoadRate).value;
    gm_store_rate_ = (slower ? kGmRateOf40Cores : kGmStoreRate).value;
    l2_rate_ = kL2RatePerCore.value * chip_cores;
    peak_from_l2_ = std::ranges::any_of(
        kPartsWithPeakRates, [&](std::string_view part) { return soc.name.starts_with(part); });
  }

  CoreTime run(const CoreRecord& core) {
    const auto works = [](const Op& op) { return op.kind <= Op::Kind::Access; };
    if (std::ranges::any_of(core.ops, works)) scalar_us() = kKernelStartUs.value;
    // A record that was made without running a kernel names no calls.
    result_.call_us.resize(std::max<size_t>(core.calls.size(), 1));
    for (const Op& op : core.ops) play(op);
    for (size_t call = 0; call < core.uses.size(); ++call) {
      const CallUse& use = core.uses[call];
      if (use.pipe != Pipe::Scalar) continue;
      result_.call_us[call] =
          access_us(static_cast<double>(use.count), static_cast<double>(use.misses));
    }
    end_phase();
    for (size_t pipe = 0; pipe < pipes_.size(); ++pipe) {
      const State& state = pipes_.at(pipe);
      result_.busy_us.at(pipe) =
          std::max({state.busy_us, state.carried_us.gm, state.carried_us.l2});
    }
    return std::move(result_);
  }

 private:
  struct State {
    double free_us = 0;     ///< When it can start its next call.
    double latency_us = 0;  ///< How long after that its last copy lands.
    double done_us = 0;
    uint16_t last_copy = 0;
    double busy_us = 0;
    SharedUs carried_us;
  };
  struct Event {
    double raised_us = 0;
    Pipe from = Pipe::Scalar;
  };

  State& state(Pipe pipe) { return pipes_[static_cast<size_t>(pipe)]; }
  double& scalar_us() { return state(Pipe::Scalar).free_us; }
  Event& event(uint16_t index) {
    if (index >= events_.size()) events_.resize(index + 1U);
    return events_[index];
  }

  void play(const Op& op) {
    switch (op.kind) {
      case Op::Kind::Copy:
      case Op::Kind::UncachedCopy:
        return copy(op);
      case Op::Kind::Compute:
        return compute(op);
      case Op::Kind::Access:
        return access(op);
      case Op::Kind::Set:
      case Op::Kind::SetForScalar:
        return set(op);
      case Op::Kind::Wait:
        return wait(op.pipe, event(op.index));
      case Op::Kind::Barrier:
        return barrier(op.pipe);
      case Op::Kind::Hold:
        return delay(Pipe::Scalar, drain(op.pipe));
      case Op::Kind::AllCores:
        scalar_us() = drain_all() + kSyncAllUs.value;
        return end_phase();
    }
  }

  void delay(Pipe pipe, double until_us) {
    state(pipe).free_us = std::max(state(pipe).free_us, until_us);
  }

  /// Hands a call to `pipe`, and returns when that can start it.
  double issue(Pipe pipe) {
    const double us = kIssueCycles.value * cycle_us_ * conditions_.call_scale;
    scalar_us() += us;
    state(Pipe::Scalar).busy_us += us;
    delay(pipe, scalar_us());
    return state(pipe).free_us;
  }

  /// Lets the pipe's copies land, and returns when it is idle.
  double drain(Pipe pipe) {
    State& drained = state(pipe);
    delay(pipe, drained.done_us);
    result_.call_us[drained.last_copy] += drained.latency_us;
    drained.busy_us += std::exchange(drained.latency_us, 0);
    return drained.free_us;
  }

  double drain_all() {
    double idle_us = 0;
    for (const Pipe pipe : kPipes) idle_us = std::max(idle_us, drain(pipe));
    return idle_us;
  }

  void set(const Op& op) {
    issue(op.pipe);
    State& pipe = state(op.pipe);
    if (op.kind == Op::Kind::Set && op.pipe == Pipe::Load && pipe.latency_us > 0) {
      const double us = kLoadEventUs.value * conditions_.call_scale;
      pipe.latency_us += us;
      pipe.done_us += us;
    }
    event(op.index) = {drain(op.pipe), op.pipe};
  }

  void wait(Pipe pipe, const Event& awaited) {
    issue(pipe);
    const bool for_a_buffer =
        pipe == Pipe::Load || (pipe == Pipe::Vector && awaited.from == Pipe::Store);
    if (!(for_a_buffer && conditions_.spare_buffers)) delay(pipe, awaited.raised_us);
  }

  void barrier(Pipe pipe) {
    issue(Pipe::Scalar);
    if (pipe != Pipe::All) {
      drain(pipe);
    } else if (conditions_.spare_buffers) {
      delay(Pipe::Vector, drain(Pipe::Load));
      drain(Pipe::Store);
      delay(Pipe::Store, drain(Pipe::Vector));
    } else {
      scalar_us() = drain_all();
    }
  }

  /// Puts a copy on a path that all cores share, and returns when that has carried it.
  double carry(State& pipe, double SharedUs::*path, double us) {
    result_.shared_us.*path += us;
    pipe.carried_us.*path += us * conditions_.contention.*path;
    return carried_us_.*path += us * conditions_.contention.*path;
  }

  void copy(const Op& op) {
    const bool load = op.pipe == Pipe::Load;
    const double calls = conditions_.call_scale;
    const double bytes =
        op.amount * conditions_.work_scale + (conditions_.aligned ? 0 : op.excess) * calls;
    const double line_bytes = bytes + op.fixed * calls;
    const double start_us = issue(op.pipe);
    State& pipe = state(op.pipe);

    const bool uncached = op.kind == Op::Kind::UncachedCopy || (load && conditions_.uncached_loads);
    const bool in_l2 = conditions_.fits_l2 && !uncached;
    // Every copy takes L2's path, in whole lines, wherever its bytes are.
    double carried_us = carry(pipe, &SharedUs::l2, line_bytes / l2_rate_);
    if (!in_l2) {
      const double burst_us = pipe.latency_us == 0 ? kGmBurstUs.value * calls : 0;
      const double gm_us = burst_us + bytes / (load ? gm_load_rate_ : gm_store_rate_);
      carried_us = std::max(carried_us, carry(pipe, &SharedUs::gm, gm_us));
    }

    double moving_us = line_bytes / (load ? kPeakLoadRate : kPeakStoreRate).value;
    if (!in_l2 || !peak_from_l2_) {
      moving_us = std::max(moving_us, bytes / (load ? kCoreLoadRate : kCoreStoreRate).value);
    }
    const double own_us = (load ? kLoadCallUs : kStoreCallUs).value * calls + moving_us;
    pipe.busy_us += own_us;
    pipe.free_us = std::max(start_us + own_us, carried_us);
    pipe.latency_us = (load ? kLoadLatencyUs : kStoreLatencyUs).value * calls;
    pipe.done_us = pipe.free_us + pipe.latency_us;
    pipe.last_copy = op.index;
    result_.call_us[op.index] += pipe.free_us - start_us;
    draw(op, start_us, pipe.done_us);
  }

  void work(const Op& op, double start_us, double us) {
    state(op.pipe).free_us = start_us + us;
    state(op.pipe).busy_us += us;
    draw(op, start_us, start_us + us);
  }

  void compute(const Op& op) {
    const double repeats = op.amount + op.excess * conditions_.conflict_scale;
    const double cycles = op.fixed * conditions_.call_scale + repeats * conditions_.work_scale;
    work(op, issue(op.pipe), cycles * cycle_us_);
    result_.call_us[op.index] += cycles * cycle_us_;
  }

  [[nodiscard]] double access_us(double accesses, double misses) const {
    const double miss_us = kLoadLatencyUs.value + kLoadEventUs.value;
    return (accesses * kScalarAccessCycles.value * cycle_us_ + misses * miss_us) *
           conditions_.work_scale * conditions_.access_scale;
  }

  void access(const Op& op) { work(op, scalar_us(), access_us(op.amount, op.excess)); }

  void draw(const Op& op, double start_us, double end_us) {
    if (most_spans_ == 0) return;
    std::vector<TimedSpan>& spans = result_.timeline.spans;
    if (spans.size() == most_spans_) {
      result_.timeline.cut = true;
      return;
    }
    spans.push_back({static_cast<int>(op.pipe), op.index, start_us, end_us - start_us,
                     op.is_copy() ? static_cast<int64_t>(op.amount) : 0});
  }

  void end_phase() {
    result_.phases_us.push_back(drain_all());
    result_.phase_ends.push_back(result_.timeline.spans.size());
    for (State& pipe : pipes_) pipe.free_us = pipe.done_us = 0;
    events_.clear();
    carried_us_ = {};
  }

  Conditions conditions_;
  size_t most_spans_;
  double cycle_us_;
  double gm_load_rate_ = 0;
  double gm_store_rate_ = 0;
  double l2_rate_ = 0;
  bool peak_from_l2_ = false;
  std::array<State, kPipes.size()> pipes_;
  std::vector<Event> events_;
  SharedUs carried_us_;  ///< When the shared paths have carried this phase's copies so far.
  CoreTime result_;
};

}  // namespace

double CoreTime::total_us() const {
  return std::accumulate(phases_us.begin(), phases_us.end(), 0.0);
}

CoreTime replay(const CoreRecord& core, const Soc& soc, const Conditions& conditions,
                size_t most_spans) {
  return Pipeline(soc, conditions, most_spans).run(core);
}

double launch_us(int64_t cores) {
  return std::max(kLaunchLeastUs.value,
                  kLaunchBaseUs.value + kLaunchPerCoreUs.value * static_cast<double>(cores));
}

}  // namespace tilewright::timing
