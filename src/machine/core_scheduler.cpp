#include "machine/core_scheduler.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "base/rules.h"

namespace tilewright::machine {
namespace {

/// Seconds that a kernel may spend between instructions. Through raw pointers it may do all its
/// work there.
double timeout_for(const Attempt& attempt) {
  const double elements = attempt.launch.addresses_only ? 0 : static_cast<double>(attempt.elements);
  return 3 + elements * 2e-7;
}

}  // namespace

void CoreScheduler::begin(Attempt& attempt) {
  attempt_ = &attempt;
  totals = {};
  kinds_of_core_.clear();
  log.drain();
}

Core& CoreScheduler::idle_core() {
  if (idle_.empty()) return *cores_.emplace_back(std::make_unique<Core>());
  Core* core = idle_.back();
  idle_.pop_back();
  return *core;
}

/// Recording costs time, so after many cores that gained nothing a small launch tries it only now
/// and then.
bool CoreScheduler::tries_shortcut() {
  constexpr int64_t kMostMisses = 128;
  constexpr int64_t kLaunchesBetweenTries = 16;
  constexpr int64_t kLargeLaunch = 1 << 16;  // In elements.
  const Launch& launch = attempt_->launch;
  if (!attempt_->takes_shortcuts || launch.threads > 1 || launch.block_dim == 1) return false;
  if (launch.debug || launch.coarse_line || launch.made_up_value) return false;
  return misses_ < kMostMisses || attempt_->elements >= kLargeLaunch ||
         ++launches_ % kLaunchesBetweenTries == 0;
}

void CoreScheduler::start_cores(std::atomic<int>& next) {
  under_guard([this, &next] {
    const int64_t limit = attempt_->program.work_limit;
    CallTree* tree = tries_shortcut() ? &tree_ : nullptr;
    for (int number = next++; number < attempt_->launch.block_dim; number = next++) {
      Core& core = idle_core();
      core.prepare(*attempt_, log, number,
                   limit > 0 ? limit - totals.counters.instructions : INT64_MAX, tree);
      if (!run(core)) return;
      if (tree == nullptr) continue;
      totals.followers += core.shortcut.succeeded() ? 1 : 0;
      misses_ = core.shortcut.succeeded() ? 0 : misses_ + 1;
    }
  });
}

void CoreScheduler::pass_barrier() {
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

void CoreScheduler::under_guard(const std::function<void()>& work) {
  try {
    if (std::optional<Crash> crash = guarded(timeout_for(*attempt_), work))
      record(std::move(*crash));
  } catch (const std::bad_alloc&) {
    totals.status = Status::TooLarge;
    totals.reason = phrase<PhraseId::CoresTooLarge>();
  }
  if (totals.status != Status::Ran) attempt_->abandoned = true;
}

/// False if the launch is to end.
bool CoreScheduler::run(Core& core) {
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
  return core.state != Core::State::Halted && !attempt_->abandoned;
}

void CoreScheduler::retire(Core& core) {
  Counters& sum = totals.counters;
  sum.instructions += core.counters.instructions;
  sum.repeats += core.counters.repeats;
  sum.junk_ranges += core.counters.junk_ranges;
  const uint64_t kind = core.counters.fingerprint * 1'000'003 + core.counters.instructions;
  if (core.counters.is_special || std::ranges::find(kinds_of_core_, kind) == kinds_of_core_.end()) {
    constexpr size_t kMostKinds = 16;
    sum.steps += core.counters.steps;
    if (!core.counters.is_special && kinds_of_core_.size() < kMostKinds)
      kinds_of_core_.push_back(kind);
  }
  sum.copies = std::max(sum.copies, core.counters.copies);
  sum.read_data = sum.read_data || core.counters.read_data;
  sum.key_matched = sum.key_matched || core.counters.key_matched;
  if (sum.key_asked.file == nullptr) sum.key_asked = core.counters.key_asked;
  totals.fewest_copies = std::min(totals.fewest_copies, core.counters.copies);
  totals.workspace_begin = std::min(totals.workspace_begin, core.data.workspace_begin);
  totals.workspace_end = std::max(totals.workspace_end, core.data.workspace_end);
  idle_.push_back(&core);
}

void CoreScheduler::record(Crash crash) {
  totals.status = Status::Stopped;
  if (running_ == nullptr) {
    totals.own_fault = true;
    totals.reason = phrase<PhraseId::OwnSignalBetweenCalls>(strsignal(crash.signal));
    return;
  }
  Core& core = *std::exchange(running_, nullptr);
  core.fiber.left_by_jump();
  if (!core.in_machine) core.note_halt();
  retire(core);

  Finding found;
  const auto address = reinterpret_cast<int64_t>(crash.address);
  if (const int index = attempt_->memory.find(address); index >= 0) {
    const Region& region = attempt_->launch.regions[index];
    const int64_t offset = address - reinterpret_cast<int64_t>(region.base);
    if (!region.has_data && offset >= 0 && offset < region.allocated) {
      totals.status = Status::NeedsData;
      totals.reason = phrase<PhraseId::UsesRawPointer>(region.name);
      return;
    }
    const ElementRange range = region.elements(offset, 1);
    found = finding<Rule::GmRawPointer>(Severity::Error, core.index, region.name, range.begin,
                                        region.bytes / size_of(region.dtype));
    found.range = range;
  } else if (core.fiber.overflowed_at(crash.address)) {
    found = finding<Rule::StackOverflow>(Severity::Error, phrase<PhraseId::ByCore>(core.index));
  } else if (core.in_machine) {
    totals.own_fault = true;
    totals.reason = phrase<PhraseId::OwnSignal>(strsignal(crash.signal), location_of(core.site()));
    return;
  } else {
    found = crash.to_finding(phrase<PhraseId::ByCore>(core.index));
  }
  found.core = core.index;
  totals.crash_finding = placed(std::move(found), core.site());
  totals.crash = std::move(crash);
}

void CoreScheduler::end() {
  for (std::vector<Core*>* cores : {&waiting_, &passing_}) {
    for (Core* core : *cores) retire(*core);
    cores->clear();
  }
}

}  // namespace tilewright::machine
