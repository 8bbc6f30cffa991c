#include "machine/machine.h"

#include <algorithm>
#include <barrier>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <span>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/rule_table.h"
#include "base/rules.h"
#include "machine/core_scheduler.h"

namespace tilewright::machine {
namespace {

using Schedulers = std::span<const std::unique_ptr<CoreScheduler>>;

int64_t elements_in(const Launch& launch) {
  int64_t elements = 0;
  for (const Region& region : launch.regions) {
    if (region.role != Role::Input && region.role != Role::Output) continue;
    elements += region.bytes / size_of(region.dtype);
  }
  return elements;
}

/// With every core at its end or at SyncAll, whether some can go on.
bool barrier_opens(Attempt& attempt, Schedulers schedulers) {
  if (attempt.abandoned) return false;
  int arrived = 0;
  const Core* first = nullptr;
  for (const auto& scheduler : schedulers) {
    arrived += static_cast<int>(scheduler->waiting().size());
    if (first == nullptr && !scheduler->waiting().empty()) first = scheduler->waiting().front();
  }
  if (first == nullptr) return false;
  if (arrived >= first->barrier_size) return true;
  Finding found = finding<Rule::SyncAllNotReached>(Severity::Error, first->barrier_size, arrived);
  found.core = first->index;
  schedulers[0]->log.add(std::move(found), first->site(), {first->epoch + 1, 0, 0});
  schedulers[0]->totals.status = Status::Stopped;
  return false;
}

void run_cores(Attempt& attempt, Schedulers schedulers) {
  std::atomic<int> next = 0;
  if (schedulers.size() == 1) {
    schedulers[0]->start_cores(next);
    while (barrier_opens(attempt, schedulers)) schedulers[0]->pass_barrier();
    return;
  }
  bool open = false;
  std::barrier meeting(std::ssize(schedulers),
                       [&]() noexcept { open = barrier_opens(attempt, schedulers); });
  const auto work = [&](CoreScheduler* scheduler) {
    scheduler->start_cores(next);
    for (meeting.arrive_and_wait(); open; meeting.arrive_and_wait()) scheduler->pass_barrier();
  };
  std::vector<std::jthread> helpers;
  for (const auto& scheduler : schedulers.subspan(1)) helpers.emplace_back(work, scheduler.get());
  work(schedulers[0].get());
}

LaunchResult collect(const Launch& launch, Schedulers schedulers) {
  LaunchResult result;
  result.fewest_copies = INT64_MAX;
  Site key_asked{};
  bool key_matched = false;
  for (const auto& scheduler : schedulers) {
    CoreScheduler::Totals& totals = scheduler->totals;
    if (totals.status != Status::Ran) {
      result.status = totals.status;
      result.reason = totals.reason ? text_of(*totals.reason) : Prose();
      if (totals.own_fault) throw NoVerdict(Reason::InternalError, result.reason);
    }
    result.followers += totals.followers;
    result.instructions += totals.counters.instructions;
    result.repeats += totals.counters.repeats;
    result.distinct_calls += totals.counters.steps;
    result.junk_ranges += totals.counters.junk_ranges;
    result.most_copies = std::max(result.most_copies, totals.counters.copies);
    result.fewest_copies = std::min(result.fewest_copies, totals.fewest_copies);
    result.read_data = result.read_data || totals.counters.read_data;
    key_matched = key_matched || totals.counters.key_matched;
    if (totals.counters.key_asked.file != nullptr) key_asked = totals.counters.key_asked;
    if (scheduler != schedulers[0]) schedulers[0]->log.take_from(scheduler->log);
  }
  result.findings = schedulers[0]->log.drain();
  if (CoreScheduler::Totals& totals = schedulers[0]->totals; totals.crash_finding) {
    result.findings.push_back(std::move(*totals.crash_finding));
    result.crash = std::move(totals.crash);
  }
  if (result.status == Status::Ran && key_asked.file != nullptr && !key_matched) {
    result.status = Status::Stopped;
    result.findings = {
        placed(finding<Rule::KeyNotNamed>(Severity::Error, launch.tiling_key), key_asked)};
  }
  return result;
}

/// For what the observers do before the cores start and after they end.
void run_observers(const std::function<void()>& work) {
  constexpr double kTimeoutSeconds = 3600;
  if (const std::optional<Crash> crash = guarded(kTimeoutSeconds, work)) {
    throw NoVerdict(Reason::InternalError,
                    text_of(phrase<PhraseId::OwnSignalBetweenCalls>(strsignal(crash->signal))));
  }
}

}  // namespace

void LaunchResult::move_into(Outcome& outcome) {
  outcome.status = status;
  outcome.reason = std::move(reason);
  outcome.findings.insert(outcome.findings.end(), std::move_iterator(findings.begin()),
                          std::move_iterator(findings.end()));
  outcome.kernel_seconds = seconds;
  outcome.instructions = instructions;
  outcome.repeats = repeats;
  outcome.distinct_calls = distinct_calls;
  outcome.junk_ranges = junk_ranges;
  outcome.most_copies = most_copies;
  outcome.fewest_copies = fewest_copies;
}

Machine::Machine() = default;
Machine::~Machine() = default;

LaunchResult Machine::run(Launch& launch, const Program& program) {
  launch.threads = std::clamp(launch.threads, 1, launch.block_dim);
  bool prints = program.print;
  for (launch.attempt = 0;; ++launch.attempt, launch.threads = 1) {
    LaunchResult result = run_once(launch, program, prints);
    prints = prints && launch.threads > 1;  // Only one thread prints, and only once.
    if (result.status != Status::Ran) {
      if (launch.threads > 1) continue;
      return result;
    }
    bool repeat = false;
    run_observers([&] {
      for (Observer* observer : program.observers) repeat = observer->wants_repeat() || repeat;
      if (repeat) return;
      for (Observer* observer : program.observers) observer->end(result.findings);
    });
    if (!repeat) return result;
  }
}

LaunchResult Machine::run_once(const Launch& launch, const Program& program, bool prints) {
  while (std::ssize(schedulers_) < launch.threads)
    schedulers_.push_back(std::make_unique<CoreScheduler>());
  const Schedulers schedulers(schedulers_.data(), launch.threads);
  memory_.load(launch);
  static const bool plain = std::getenv("TILEWRIGHT_NO_SHORTCUT") != nullptr;
  Attempt attempt{
      launch, program, memory_, elements_in(launch), prints, program.shortcut && !plain};
  for (const auto& scheduler : schedulers) scheduler->begin(attempt);

  const auto start = std::chrono::steady_clock::now();
  run_observers([&] {
    for (Observer* observer : program.observers) observer->begin(launch);
  });
  run_cores(attempt, schedulers);
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

  for (const auto& scheduler : schedulers) {
    scheduler->end();
    memory_.clean_workspace(scheduler->totals.workspace_begin, scheduler->totals.workspace_end);
  }
  LaunchResult result = collect(launch, schedulers);
  result.seconds = seconds.count();
  return result;
}

}  // namespace tilewright::machine
