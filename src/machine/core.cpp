#include "machine/core.h"

#include <algorithm>

#include "base/rule_table.h"
#include "machine/caller.h"
#include "machine/coarse.h"
#include "machine/debugger.h"
#include "machine/report.h"

namespace tilewright::machine {
namespace {

constexpr int64_t kCheckInterval = 1024;

// A core is in an endless loop once it has done this much work with no store to GM, or in stores.
constexpr int64_t kMostIdleWork = int64_t{1} << 25;
constexpr int64_t kMostStoredWork = int64_t{1} << 20;
constexpr int64_t kMostWorkPerElement = 64;

constexpr int64_t kMostSkippedAccesses = 256;

}  // namespace

void Core::prepare(Attempt& attempt, FindingLog& log, int number, int64_t budget, CallTree* tree) {
  attempt_ = &attempt;
  log_ = &log;
  launch = &attempt.launch;
  index = number;
  epoch = 0;
  state = State::Running;
  counters = {};
  pipe = nullptr;
  pipe_opened_at = vector_only_at = {};
  typed_for_key = false;
  copy_registers = {};
  site_ = {};
  follows_up_ = launch->coarse_line.has_value();
  in_machine = true;
  budget_ = budget;
  next_check_ = std::min(kCheckInterval, budget);
  work_at_store_ = stored_work_ = shared_loads_ = skipped_accesses_ = after_last_set_ = 0;
  data.reset(attempt.launch);
  allocator.reset();
  events.reset();
  queues.reset();
  quiet_.reset();
  attach_observers();
  shortcut.begin(tree, skippable_);
  fiber.start(main, this);
}

void Core::attach_observers() {
  observers_.clear();
  skippable_ = nullptr;
  for (Observer* observer : attempt_->program.observers) {
    auto known = std::find_if(known_observers_.begin(), known_observers_.end(),
                              [&](const auto& each) { return each.first == observer; });
    if (known == known_observers_.end()) {
      known = known_observers_.emplace(known, observer, observer->watch_core());
    }
    observers_.push_back(known->second.get());
    if (skippable_ == nullptr) skippable_ = known->second->skippable();
  }
}

void Core::run() {
  current_ = this;
  if (launch->debug) {
    tilewright_ub = data.ub();
    tilewright_core = index;
  }
  state = State::Running;
  beat();
  fiber.resume();
}

void Core::main(void* self) {
  Core& core = *static_cast<Core*>(self);
  for (CoreObserver* observer : core.observers_) observer->begin(core);
  core.in_machine = false;
  core.attempt_->program.kernel();
  core.in_machine = true;
  core.shortcut.follow_end();
  core.data.finish();
  core.allocator.check_overflow();
  core.queues.finish();
  core.events.finish();
  core.report_modes_left_on();
  for (CoreObserver* observer : core.observers_) observer->end();
  core.shortcut.record_end();
  core.state = State::Done;
  core.fiber.suspend();
}

void Core::report_modes_left_on() {
  const Registers& vector = data.registers;
  if (copy_registers.atomic != abi::Atomic::None) {
    report<Rule::AtomicLeftOn>(*this, Severity::Warning, copy_registers.atomic_site, index);
  }
  if (vector.counter_mode) {
    report<Rule::CounterModeLeftOn>(*this, Severity::Warning, vector.counter_site, index);
  }
  if (vector.saturate_half && !launch->soc.saturates_half) {
    report<Rule::SaturationLeftOn>(*this, Severity::Warning, vector.saturation_site, index);
  }
}

inline void Core::decode(Step& step) {
  if (step.instruction->family == abi::Family::Copy) {
    decode_copy(step, *launch, copy_registers);
  } else {
    decode_vector(step, data);
  }
}

inline void Core::count(const StepWork& work) {
  counters.instructions += work.extra_calls;
  counters.copies += work.copies ? 1 : 0;
  counters.repeats += work.repeats;
  ++counters.steps;
  counters.junk_ranges += work.junk_ranges;
  counters.fingerprint += work.fingerprint;
  if (work.stores) note_store(work.repeats + work.extra_calls + 1);
}

[[gnu::always_inline]] inline uint64_t Core::repeat(const KnownCall& call,
                                                    const Instruction& instruction) {
  const KnownInstruction& known = *call.instruction;
  count(known.work);
  const bool stores = known.region != kUb && known.gm_operand == 0;
  if (known.region != kUb && !stores && known.end > 0) {
    const auto base = reinterpret_cast<int64_t>(launch->regions[known.region].base);
    skippable_->repeat_load(known.region, instruction.operands[1].address - base + known.end);
  }
  if (launch->addresses_only && !stores) return call.result[0];
  if (known.plain.bytes != 0) {
    data.repeat(known.plain, instruction);
    return 0;
  }
  return repeat_by_decoding(instruction, known.region);
}

[[gnu::always_inline]] inline uint64_t Core::issue(const Instruction& instruction) {
  tick(instruction.site);
  beat();
  const KnownCall* known = shortcut.following() ? shortcut.follow(instruction) : nullptr;
  return known != nullptr ? repeat(*known, instruction) : issue_in_full(instruction);
}

[[gnu::noinline]] uint64_t Core::issue_in_full(const Instruction& instruction) {
  allocator.check_overflow();
  step_.reset(instruction);
  if (instruction.family == abi::Family::Copy) {
    const bool stores = instruction.operands[0].space == abi::Space::Gm;
    const abi::Operand& far = instruction.operands[stores ? 0 : 1];
    if (far.space == abi::Space::Gm) {
      // The address of an empty copy may be anything.
      if (instruction.count == 0 && attempt_->memory.find(far.address) < 0) {
        shortcut.leave();
        return 0;
      }
      step_.region = region_at(far.address, instruction.site);
    }
  }
  decode(step_);
  if (step_.atomic != abi::Atomic::None) {
    need_one_thread();
    counters.is_special = true;
  }
  StepWork work{.copies = step_.region != kUb};
  if (!step_.runs.empty()) {
    work.extra_calls = std::ssize(step_.runs) - 1 + step_.joined_blocks;
    work.repeats = step_.joined_blocks == 0 ? step_.runs[0].dst.bytes / kRepeatBytes : 0;
    work.stores = step_.pipe == Pipe::Store;
    const Run& first = step_.runs[0];
    work.fingerprint =
        static_cast<uint64_t>(first.lanes) + (work.stores ? first.sources[0] : first.dst).offset;
    if (step_.pipe == Pipe::Load) note_load(step_.region);
  }
  count(work);
  const int64_t ranges_before = counters.junk_ranges;
  for (CoreObserver* observer : observers_) observer->step(step_);
  work.junk_ranges = counters.junk_ranges - ranges_before;
  if (!step_.violations.empty() && step_.runs.empty()) stop_if_unsupported();
  const uint64_t result = follows_up_ ? execute_and_follow_up() : data.execute(step_);
  if (shortcut.recording()) shortcut.record(step_, work, result);
  return result;
}

[[gnu::noinline]] uint64_t Core::repeat_by_decoding(const Instruction& instruction, int region) {
  step_.reset(instruction);
  step_.region = region;
  decode(step_);
  if (step_.pipe == Pipe::Store) skippable_->repeat_store(step_);
  return launch->addresses_only ? 0 : data.execute(step_);
}

void Core::replay(const Instruction& instruction, int region, Step& step) {
  allocator.check_overflow();
  step.reset(instruction);
  step.region = region;
  decode(step);
  skippable_->catch_up(step);
  if (launch->addresses_only) data.execute(step);
}

uint64_t Core::execute_and_follow_up() {
  const uint64_t result = data.execute(step_);
  const std::optional<Site>& coarse = launch->coarse_line;
  if (coarse && coarse->line == site_.line && coarse->file == site_.file &&
      is_coarse(*step_.instruction)) {
    data.flush();
    coarsen(step_, data.ub());
  }
  for (CoreObserver* observer : observers_) observer->executed();
  return result;
}

/// What follows a call that cannot be computed would only be its echo.
void Core::stop_if_unsupported() {
  for (const Violation& violation : step_.violations) {
    const bool unsupported = row_of(violation.rule).kind == Kind::UnsupportedOnSoc;
    if (!unsupported || violation.severity != Severity::Error) continue;
    record(violation.to_finding(), site_);
    halt(Status::Stopped);
  }
}

uint8_t* Core::expose(abi::View view) {
  allocator.check_overflow();
  data.expose();
  counters.read_data = true;
  follows_up_ = true;
  for (CoreObserver* observer : observers_) observer->expose(valid(view.buffer), site_);
  return reinterpret_cast<uint8_t*>(data.ub() + view.offset);
}

void Core::check_progress() {
  beat();
  if (attempt_->abandoned.load(std::memory_order_relaxed)) halt(Status::Stopped);
  if (counters.instructions >= budget_) {
    reason = phrase<PhraseId::OverWorkLimit>();
    halt(Status::WorkLimit);
  }
  next_check_ = std::min(counters.instructions + kCheckInterval, budget_);
  const int64_t allowance = kMostWorkPerElement * attempt_->elements;
  const int64_t idle = counters.instructions + counters.repeats - work_at_store_;
  if (idle <= kMostIdleWork + allowance && stored_work_ <= kMostStoredWork + allowance) return;
  if (launch->block_dim > 1 && shared_loads_ > idle / 64) {
    not_modelled(PhraseId::PollingGm);
  }
  report<Rule::EndlessLoop>(*this, Severity::Error, site_, index, counters.instructions);
  halt(Status::Stopped);
}

/// The checks say more, and say it first. The findings here are for a launch without them.
void Core::out_of_bounds(int region, int64_t offset, int64_t bytes, Site site) {
  if (region < 0) {
    if (log_->wants(Kind::UbOutOfBounds, Severity::Error, site)) {
      report<Rule::OutsideUb>(*this, Severity::Error, site, index, offset, offset + bytes,
                              launch->soc.ub_limit);
    }
    halt(Status::Stopped);
  }
  const bool runaway = ++skipped_accesses_ > kMostSkippedAccesses;
  const Severity severity = runaway ? Severity::Error : Severity::Warning;
  if (log_->wants(Kind::GmOutOfBounds, severity, site)) {
    report<Rule::GmAccessSkipped>(*this, severity, site, index,
                                  launch->regions[region].elements(offset, bytes));
  }
  if (runaway) halt(Status::Stopped);
}

void Core::stop_at_wild_address(int64_t address, Site site) {
  constexpr int64_t kNearNull = int64_t{1} << 36;
  if (address > -kNearNull && address < kNearNull) {
    report<Rule::GmNullTensor>(*this, Severity::Error, site, index);
  } else {
    report<Rule::GmWildAddress>(*this, Severity::Error, site, index);
  }
  halt(Status::Stopped);
}

bool Core::wants(Rule rule, Severity severity, Site site) const {
  if (shortcut.catching_up()) return false;  // Those calls were known to have no news.
  const bool wanted = log_->wants(rule, severity, site);
  if (!wanted && shortcut.recording()) shortcut.note_finding(rule, severity, site);
  return wanted;
}

Finding& Core::record(Finding finding, Site site) {
  finding.core = index;
  if (shortcut.recording()) shortcut.note_finding(finding.rule, finding.severity, site);
  if (const auto& stop = launch->debug; stop && stop->rule == finding.rule &&
                                        stop->line == site.line &&
                                        finding.severity == Severity::Error) {
    tilewright_at_error();
  }
  return log_->add(std::move(finding), site, {epoch, index, counters.instructions});
}

const std::byte* Core::peek(int region, int64_t offset, int64_t bytes) {
  if (launch->addresses_only && shortcut.following()) shortcut.leave();  // For the data put off.
  const std::byte* values = data.peek(region, offset, bytes);
  if (values == nullptr) return nullptr;
  if (shortcut.recording()) shortcut.leave();
  counters.is_special = true;
  return values;
}

void Core::note_use_of_values() {
  shortcut.leave();
  quiet_.drop_all();
  counters.is_special = true;
}

void Core::count_junk_ranges(int64_t count) {
  if (!shortcut.catching_up()) counters.junk_ranges += count;
}

void Core::note_halt() {
  for (CoreObserver* observer : observers_) observer->halted();
}

void Core::halt(Status why) {
  note_halt();
  status = why;
  state = State::Halted;
  for (;;) fiber.suspend();
}

void Core::give_up(PhraseId why) {
  reason = Phrase{why};
  halt(Status::TooLarge);
}

void Core::need_data() {
  reason = phrase<PhraseId::ReadsTensorData>(location_of(site_));
  halt(Status::NeedsData);
}

void Core::not_modelled(const char* call) {
  reason = phrase<PhraseId::CallNotModelled>(location_of(site_), call);
  halt(Status::NotModelled);
}

void Core::not_modelled(PhraseId feature) {
  reason = phrase<PhraseId::FeatureNotModelled>(location_of(site_), Phrase{feature});
  halt(Status::NotModelled);
}

void Core::need_one_thread() {
  if (launch->threads > 1) halt(Status::Stopped);
}

}  // namespace tilewright::machine

// It is here so that the path of a core that follows known calls is one function.
uint64_t tw_issue(const tilewright::abi::Instruction* instruction) {
  return tilewright::machine::FollowingCaller()->issue(*instruction);
}
