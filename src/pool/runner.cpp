#include "pool/runner.h"

#include <sched.h>

#include <algorithm>
#include <exception>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "base/file.h"
#include "base/interrupt.h"
#include "base/rule_table.h"
#include "base/rules.h"
#include "pool/worker_process.h"

namespace tilewright {

/// A worker that is replaced whenever it dies or retires.
class WorkerSlot {
 public:
  /// `told` is whether the pool has thrown Interrupted.
  WorkerSlot(const ProjectOptions& options, const bool& told) : options_(options), told_(told) {}

  /// Starts a worker, which loads the operator.
  Reply open() {
    worker_ = std::make_unique<WorkerProcess>();
    try {
      return build({.project = options_});
    } catch (...) {
      worker_.reset();
      throw;
    }
  }

  Reply build(const Request& request) {
    if (!has_worker()) open();
    if (std::optional<Reply> reply = ask(request)) return std::move(*reply);
    throw NoVerdict(Reason::CompileError, tr("the operator does not load: its process {}",
                                             "算子无法加载：其进程{}", text_of(reap())));
  }

  /// Runs the first few of `cases`, at least one.
  Reply run(std::span<const Case> cases, uint32_t coverage_round) {
    const bool fresh = !has_worker();
    if (fresh) open();
    if (std::optional<Reply> reply =
            ask({.cases = {cases.begin(), cases.end()}, .coverage_round = coverage_round})) {
      if (reply->retires) {
        close();
        reply->outcomes.back().worker = reply->hung ? WorkerFate::Hung : WorkerFate::Died;
      }
      return std::move(*reply);
    }
    const Phrase cause = reap();
    // An earlier case may have done the damage, so a case is blamed only if it kills a new worker.
    if (!fresh || cases.size() > 1) return run(cases.first(1), coverage_round);
    Outcome outcome{.status = Status::Stopped, .worker = WorkerFate::Died};
    outcome.findings.push_back(finding<Rule::ProcessEnded>(Severity::Error, cause));
    return {.outcomes = {std::move(outcome)}, .retires = true};
  }

  void close() { worker_.reset(); }

  [[nodiscard]] const Compilers& compilers() const { return compilers_; }

 private:
  /// After a fork, the worker stays the parent's: the replies to two processes would be mixed up.
  [[nodiscard]] bool has_worker() const { return worker_ != nullptr && !worker_->is_inherited(); }

  std::optional<Reply> ask(const Request& request) {
    std::optional<Reply> reply;
    if (!is_interrupted()) reply = worker_->ask(request);
    if (is_interrupted()) {
      worker_.reset();
      throw Interrupted{};
    }
    if (reply && compilers_.note.empty()) compilers_ = reply->compilers;
    return reply;
  }

  [[nodiscard]] bool is_interrupted() const { return interrupted() && !told_; }

  Phrase reap() { return std::exchange(worker_, nullptr)->cause_of_death(); }

  const ProjectOptions& options_;
  const bool& told_;
  std::unique_ptr<WorkerProcess> worker_;
  Compilers compilers_;
};

namespace {

/// Hands out a batch's cases in order: small ones many at a time, and large ones singly.
class Dispatcher {
 public:
  Dispatcher(std::span<const Case> cases, size_t workers)
      : cases_(cases), outcomes_(cases.size()), workers_(workers), end_(cases.size()) {}

  void work(WorkerSlot& slot, uint32_t coverage_round) {
    try {
      for (auto [first, last] = take(); first < last; std::tie(first, last) = take()) {
        while (first < last) {
          Reply reply = slot.run(cases_.subspan(first, last - first), coverage_round);
          for (Outcome& outcome : reply.outcomes) outcomes_[first++] = std::move(outcome);
          // Starting a worker is too slow to repeat for each case of a batch.
          if (reply.retires) return end_at(first);
        }
      }
    } catch (...) {
      const std::lock_guard lock(mutex_);
      error_ = std::current_exception();
      end_ = 0;
    }
  }

  /// A worker tells of a line only once, but it takes its cases in order. So the first case to run
  /// a line always tells of it, however many workers there are.
  std::vector<Outcome> finish(Coverage& coverage) {
    if (error_) std::rethrow_exception(error_);
    for (Outcome& outcome : outcomes_) coverage.add(outcome.lines);
    for (size_t index = end_; index < outcomes_.size(); ++index) {
      outcomes_[index] = {.status = Status::NotRun};
    }
    return std::move(outcomes_);
  }

 private:
  static double size_of(const Case& one) {
    constexpr double kOverhead = 4096;
    double elements = kOverhead;
    for (const Argument& input : one.inputs) {
      if (one.depth == Depth::Tiling || !input.shape) break;
      double count = 1;
      for (const int64_t length : *input.shape) count *= static_cast<double>(length);
      elements += count;
    }
    return elements;
  }

  std::pair<size_t, size_t> take() {
    constexpr double kChunkElements = 1 << 19;
    const std::lock_guard lock(mutex_);
    const size_t first = next_;
    // A small case may be slow too, so the last ones go a few at a time, and all end together.
    const size_t share = workers_ == 1 ? end_ : (end_ - std::min(first, end_)) / (2 * workers_) + 1;
    for (double size = 0; next_ < std::min(end_, first + share) && size < kChunkElements; ++next_)
      size += size_of(cases_[next_]);
    return {first, next_};
  }

  void end_at(size_t end) {
    const std::lock_guard lock(mutex_);
    end_ = std::min(end_, end);
  }

  std::span<const Case> cases_;
  std::vector<Outcome> outcomes_;
  size_t workers_;
  std::mutex mutex_;
  size_t next_ = 0;
  size_t end_;
  std::exception_ptr error_;
};

}  // namespace

int available_cpus() {
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) != 0) return 1;
  return std::max(1, CPU_COUNT(&cpus));
}

struct Runner::State {
  ProjectOptions options;
  Signature signature;
  std::vector<WorkerSlot> slots;
  bool told_of_interrupt = false;
  bool has_run = false;
  std::set<Rule> reported;
  Coverage coverage;
  uint32_t coverage_rounds = 0;
  uint32_t coverage_round = 0;
};

Runner::Runner(ProjectOptions options, int workers) : state_(std::make_unique<State>()) {
  state_->options = std::move(options);
  for (int index = 0; index < std::max(1, workers); ++index)
    state_->slots.emplace_back(state_->options, state_->told_of_interrupt);
  Reply first = state_->slots[0].open();
  state_->signature = std::move(first.signature);
  // Later workers load the same code, whatever becomes of the files and of the working folder.
  if (first.snapshot) state_->options.snapshot = std::move(first.snapshot);
  for (std::string& folder : state_->options.include_dirs) folder = clean_path(folder);
}

Runner::~Runner() = default;

const ProjectOptions& Runner::options() const { return state_->options; }
const Signature& Runner::signature() const { return state_->signature; }

Compilers Runner::compilers() const {
  for (const WorkerSlot& slot : state_->slots) {
    if (!slot.compilers().note.empty()) return slot.compilers();
  }
  return state_->slots[0].compilers();
}

std::vector<uint64_t> Runner::prepare(std::span<const Variant> variants) {
  return state_->slots[0].build({.variants = {variants.begin(), variants.end()}}).tiling_keys;
}

SourceViews Runner::sources(const std::optional<Variant>& variant) {
  Request request{.wants_sources = true};
  if (variant) request.variants = {*variant};
  return state_->slots[0].build(request).sources;
}

Outcome Runner::run(const Case& one) { return std::move(run_all({&one, 1}).front()); }

std::vector<Outcome> Runner::run_all(std::span<const Case> cases) {
  state_->has_run = true;
  Dispatcher dispatcher(cases, state_->slots.size());
  {
    std::vector<std::jthread> helpers;
    for (size_t index = 1; index < std::min(state_->slots.size(), cases.size()); ++index) {
      helpers.emplace_back(
          [&, index] { dispatcher.work(state_->slots[index], state_->coverage_round); });
    }
    dispatcher.work(state_->slots[0], state_->coverage_round);
  }
  if (interrupted() && !std::exchange(state_->told_of_interrupt, true)) throw Interrupted{};
  std::vector<Outcome> outcomes = dispatcher.finish(state_->coverage);
  for (const Outcome& outcome : outcomes) {
    for (const Finding& found : outcome.findings) state_->reported.insert(found.rule);
  }
  return outcomes;
}

void Runner::forget_cases() {
  if (!state_->has_run) return;
  for (WorkerSlot& slot : state_->slots) slot.close();
  state_->has_run = false;
}

bool Runner::has_reported(Rule rule) const { return state_->reported.contains(rule); }

void Runner::follow_coverage() {
  state_->coverage = {};
  state_->coverage_round = ++state_->coverage_rounds;
}

Coverage Runner::take_coverage() {
  state_->coverage_round = 0;
  return std::exchange(state_->coverage, {});
}

}  // namespace tilewright
