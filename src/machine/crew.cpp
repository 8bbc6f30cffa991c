#include "machine/crew.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <utility>

#include "base/text.h"

namespace tilewright::machine {
namespace {

/// Seconds that a kernel may spend between instructions. Through raw pointers it may do all its
/// work there.
double patience_for(const Session& session) {
  const double elements = session.launch.addresses_only ? 0 : static_cast<double>(session.elements);
  return 3 + elements * 2e-7;
}

}  // namespace

void Crew::begin(Session& session) {
  session_ = &session;
  totals = {};
  log.drain();
}

Core& Crew::idle_core() {
  if (idle_.empty()) return *cores_.emplace_back(std::make_unique<Core>());
  Core* core = idle_.back();
  idle_.pop_back();
  return *core;
}

void Crew::start_cores(std::atomic<int>& next) {
  under_guard([this, &next] {
    const int64_t limit = session_->program.work_limit;
    for (int number = next++; number < session_->launch.block_dim; number = next++) {
      Core& core = idle_core();
      core.prepare(*session_, log, number,
                   limit > 0 ? limit - totals.tally.instructions : INT64_MAX);
      if (!run(core)) return;
    }
  });
}

void Crew::pass_barrier() {
  passing_.swap(waiting_);
  std::reverse(passing_.begin(), passing_.end());
  under_guard([this] {
    while (!passing_.empty()) {
      Core& core = *passing_.back();
      passing_.pop_back();
      ++core.epoch;
      if (!run(core)) return;
    }
  });
}

void Crew::under_guard(const std::function<void()>& work) {
  try {
    if (std::optional<Crash> crash = guarded(patience_for(*session_), work))
      record(std::move(*crash));
  } catch (const std::bad_alloc&) {
    totals.status = Status::OverBudget;
    totals.reason = "its cores do not fit in memory";
  }
  if (totals.status != Status::Ran) session_->abandoned = true;
}

/// False if the launch is to end.
bool Crew::run(Core& core) {
  running_ = &core;
  core.run();
  running_ = nullptr;
  if (core.state == Core::State::AtBarrier) {
    waiting_.push_back(&core);
  } else {
    retire(core);
  }
  if (core.state == Core::State::Halted) {
    totals.status = core.status;
    totals.reason = std::exchange(core.reason, {});
  }
  return core.state != Core::State::Halted && !session_->abandoned;
}

void Crew::retire(Core& core) {
  Tally& sum = totals.tally;
  sum.instructions += core.tally.instructions;
  sum.copies = std::max(sum.copies, core.tally.copies);
  sum.read_data = sum.read_data || core.tally.read_data;
  sum.key_matched = sum.key_matched || core.tally.key_matched;
  if (sum.key_asked.file == nullptr) sum.key_asked = core.tally.key_asked;
  totals.fewest_copies = std::min(totals.fewest_copies, core.tally.copies);
  totals.workspace_begin = std::min(totals.workspace_begin, core.data.workspace_begin);
  totals.workspace_end = std::max(totals.workspace_end, core.data.workspace_end);
  idle_.push_back(&core);
}

void Crew::record(Crash crash) {
  totals.status = Status::Stopped;
  if (running_ == nullptr) std::abort();  // The fault is the machine's own.
  Core& core = *std::exchange(running_, nullptr);
  core.fiber.left_by_jump();
  retire(core);

  Finding finding{crash.kind, Severity::Error, fmt::format("core {} {}", core.index, crash.what)};
  const auto address = reinterpret_cast<int64_t>(crash.address);
  if (const int index = session_->memory.find(address); index >= 0) {
    const Region& region = session_->launch.regions[index];
    const int64_t offset = address - reinterpret_cast<int64_t>(region.base);
    if (!region.has_data && offset >= 0 && offset < region.allocated) {
      totals.status = Status::NeedsData;
      totals.reason = fmt::format("the kernel uses a raw pointer into {}", region.name);
      return;
    }
    finding.kind = Kind::GmOutOfBounds;
    finding.range = region.elements(offset, 1);
    finding.message = fmt::format("core {} touches {}[{}] through a raw pointer, but {} has {}",
                                  core.index, region.name, finding.range->begin, region.name,
                                  count_of(region.bytes / size_of(region.dtype), "element"));
  } else if (core.fiber.overflowed_at(crash.address)) {
    finding.message = fmt::format("core {} overflows its stack", core.index);
  }
  finding.core = core.index;
  totals.crash_finding = placed(std::move(finding), core.site());
  totals.crash = std::move(crash);
}

void Crew::end() {
  for (std::vector<Core*>* cores : {&waiting_, &passing_}) {
    for (Core* core : *cores) retire(*core);
    cores->clear();
  }
}

}  // namespace tilewright::machine
