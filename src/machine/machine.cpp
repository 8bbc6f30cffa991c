#include "machine/machine.h"

#include <fmt/core.h>

#include <algorithm>
#include <barrier>
#include <chrono>
#include <span>
#include <thread>
#include <utility>

#include "base/text.h"
#include "machine/crew.h"

namespace tilewright::machine {
namespace {

using Crews = std::span<const std::unique_ptr<Crew>>;

int64_t elements_in(const Launch& launch) {
  int64_t elements = 0;
  for (const Region& region : launch.regions) {
    if (region.role != Role::Input && region.role != Role::Output) continue;
    elements += region.bytes / size_of(region.dtype);
  }
  return elements;
}

/// With every core at its end or at SyncAll, whether some can go on.
bool barrier_opens(Session& session, Crews crews) {
  if (session.abandoned) return false;
  int arrived = 0;
  const Core* first = nullptr;
  for (const auto& crew : crews) {
    arrived += static_cast<int>(crew->waiting().size());
    if (first == nullptr && !crew->waiting().empty()) first = crew->waiting().front();
  }
  if (first == nullptr) return false;
  if (arrived >= first->barrier_size) return true;
  Finding finding{Kind::Deadlock, Severity::Error,
                  fmt::format("SyncAll waits for {}, but only {} reach it",
                              count_of(first->barrier_size, "core"), arrived),
                  "a core with no work must still call SyncAll, as often as the others"};
  finding.core = first->index;
  crews[0]->log.add(std::move(finding), first->site(), {first->epoch + 1, 0, 0});
  crews[0]->totals.status = Status::Stopped;
  return false;
}

void run_crews(Session& session, Crews crews) {
  std::atomic<int> next = 0;
  if (crews.size() == 1) {
    crews[0]->start_cores(next);
    while (barrier_opens(session, crews)) crews[0]->pass_barrier();
    return;
  }
  bool open = false;
  std::barrier meeting(std::ssize(crews), [&]() noexcept { open = barrier_opens(session, crews); });
  const auto work = [&](Crew* crew) {
    crew->start_cores(next);
    for (meeting.arrive_and_wait(); open; meeting.arrive_and_wait()) crew->pass_barrier();
  };
  std::vector<std::jthread> helpers;
  for (const auto& crew : crews.subspan(1)) helpers.emplace_back(work, crew.get());
  work(crews[0].get());
}

LaunchResult collect(const Launch& launch, Crews crews) {
  LaunchResult result;
  result.fewest_copies = INT64_MAX;
  Site key_asked{};
  bool key_matched = false;
  for (const auto& crew : crews) {
    Crew::Totals& totals = crew->totals;
    if (totals.status != Status::Ran) {
      result.status = totals.status;
      result.reason = std::move(totals.reason);
    }
    result.instructions += totals.tally.instructions;
    result.most_copies = std::max(result.most_copies, totals.tally.copies);
    result.fewest_copies = std::min(result.fewest_copies, totals.fewest_copies);
    result.read_data = result.read_data || totals.tally.read_data;
    key_matched = key_matched || totals.tally.key_matched;
    if (totals.tally.key_asked.file != nullptr) key_asked = totals.tally.key_asked;
    if (crew != crews[0]) crews[0]->log.take_from(crew->log);
  }
  result.findings = crews[0]->log.drain();
  if (Crew::Totals& totals = crews[0]->totals; totals.crash_finding) {
    result.findings.push_back(std::move(*totals.crash_finding));
    result.crash = std::move(totals.crash);
  }
  if (result.status == Status::Ran && key_asked.file != nullptr && !key_matched) {
    result.status = Status::Stopped;
    result.findings = {placed({Kind::InvalidLaunch, Severity::Error,
                               fmt::format("the tiling function chose key {}, but no TILING_KEY_IS "
                                           "in the kernel names it",
                                           launch.tiling_key),
                               "the device builds a kernel only for the keys that are named"},
                              key_asked)};
  }
  return result;
}

}  // namespace

void LaunchResult::move_into(Outcome& outcome) {
  outcome.status = status;
  outcome.reason = std::move(reason);
  outcome.findings.insert(outcome.findings.end(), std::move_iterator(findings.begin()),
                          std::move_iterator(findings.end()));
  outcome.kernel_seconds = seconds;
  outcome.instructions = instructions;
  outcome.most_copies = most_copies;
  outcome.fewest_copies = fewest_copies;
}

Machine::Machine() = default;
Machine::~Machine() = default;

LaunchResult Machine::run(Launch& launch, const Program& program) {
  launch.threads = std::clamp(launch.threads, 1, launch.block_dim);
  bool prints = program.print;
  for (launch.attempt = 0;; ++launch.attempt, launch.threads = 1) {
    LaunchResult result = attempt(launch, program, prints);
    prints = prints && launch.threads > 1;  // Only one thread prints, and only once.
    if (result.status != Status::Ran) {
      if (launch.threads > 1) continue;
      return result;
    }
    bool repeat = false;
    for (Observer* observer : program.observers) repeat = observer->wants_repeat() || repeat;
    if (repeat) continue;
    for (Observer* observer : program.observers) observer->end(result.findings);
    return result;
  }
}

LaunchResult Machine::attempt(const Launch& launch, const Program& program, bool prints) {
  while (std::ssize(crews_) < launch.threads) crews_.push_back(std::make_unique<Crew>());
  const Crews crews(crews_.data(), launch.threads);
  memory_.load(launch);
  Session session{launch, program, memory_, elements_in(launch), prints};
  for (const auto& crew : crews) crew->begin(session);

  const auto start = std::chrono::steady_clock::now();
  for (Observer* observer : program.observers) observer->begin(launch);
  run_crews(session, crews);
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

  for (const auto& crew : crews) {
    crew->end();
    memory_.clean_workspace(crew->totals.workspace_begin, crew->totals.workspace_end);
  }
  LaunchResult result = collect(launch, crews);
  result.seconds = seconds.count();
  return result;
}

}  // namespace tilewright::machine
