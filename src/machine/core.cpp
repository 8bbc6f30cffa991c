#include "machine/core.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "machine/junk.h"

namespace tilewright::machine {
namespace {

constexpr int64_t kAuditInterval = 1024;

// A core is in an endless loop once it has done this much work with no store to GM, or in stores.
constexpr int64_t kMostIdleWork = int64_t{1} << 25;
constexpr int64_t kMostStoredWork = int64_t{1} << 20;
constexpr int64_t kMostWorkPerElement = 64;

constexpr int64_t kMostStrayAccesses = 256;

/// Copies one element, of a size that is known only now, without a call.
void copy_element(void* to, const void* from, int size) {
  switch (size) {
    case 1:
      return void(std::memcpy(to, from, 1));
    case 2:
      return void(std::memcpy(to, from, 2));
    case 4:
      return void(std::memcpy(to, from, 4));
    default:
      return void(std::memcpy(to, from, 8));
  }
}

}  // namespace

void Core::prepare(Session& session, FindingLog& log, int number, int64_t budget) {
  session_ = &session;
  log_ = &log;
  launch = &session.launch;
  index = number;
  epoch = 0;
  state = State::Running;
  tally = {};
  pipe = nullptr;
  copy_registers = {};
  site_ = {};
  budget_ = budget;
  next_audit_ = std::min(kAuditInterval, budget);
  extra_work_ = work_at_store_ = stored_work_ = shared_loads_ = strays_ = 0;
  data.reset(session.launch);
  allocator.reset();
  events.reset();
  queues.reset();
  attach_observers();
  fiber.start(main, this);
}

void Core::attach_observers() {
  observers_.clear();
  for (Observer* observer : session_->program.observers) {
    auto known = std::find_if(known_observers_.begin(), known_observers_.end(),
                              [&](const auto& each) { return each.first == observer; });
    if (known == known_observers_.end()) {
      known = known_observers_.emplace(known, observer, observer->watch_core());
    }
    observers_.push_back(known->second.get());
  }
}

void Core::run() {
  current_ = this;
  state = State::Running;
  beat();
  fiber.resume();
}

void Core::main(void* self) {
  Core& core = *static_cast<Core*>(self);
  for (CoreObserver* observer : core.observers_) observer->begin(core);
  core.session_->program.kernel();
  core.data.finish();
  core.allocator.settle();
  core.queues.finish();
  core.events.finish();
  for (CoreObserver* observer : core.observers_) observer->end();
  core.state = State::Done;
  core.fiber.suspend();
}

inline void Core::note_store(int64_t work) {
  stored_work_ += work;
  work_at_store_ = tally.instructions + extra_work_;
  shared_loads_ = 0;
}

inline void Core::note_load(int region) {
  const Role role = launch->regions[region].role;
  shared_loads_ += role == Role::Output || role == Role::Workspace ? 1 : 0;
}

uint64_t Core::issue(const Instruction& instruction) {
  tick(instruction.site);
  beat();
  allocator.settle();
  step_.reset(instruction);
  if (instruction.family == abi::Family::Copy) {
    const bool stores = instruction.operands[0].space == abi::Space::Gm;
    const abi::Operand& far = instruction.operands[stores ? 0 : 1];
    if (far.space == abi::Space::Gm) {
      // The address of an empty copy may be anything.
      if (instruction.count == 0 && session_->memory.find(far.address) < 0) return 0;
      step_.region = region_at(far.address, instruction.site);
      ++tally.copies;
    }
    decode_copy(step_, *launch, copy_registers);
    if (step_.atomic != abi::Atomic::None) need_one_thread();
  } else {
    decode_vector(step_, data);
  }
  if (!step_.runs.empty()) {
    const int64_t work = step_.runs[0].dst.bytes / kRepeatBytes;
    tally.instructions += std::ssize(step_.runs) - 1;
    extra_work_ += work;
    if (step_.pipe == Pipe::Store) note_store(work + std::ssize(step_.runs));
    if (step_.pipe == Pipe::Load) note_load(step_.region);
  }
  for (CoreObserver* observer : observers_) observer->step(step_);
  if (!step_.breaches.empty() && step_.runs.empty()) stop_if_unsupported();
  return data.execute(step_);
}

/// What follows a call that cannot be computed would only be its echo.
void Core::stop_if_unsupported() {
  for (const Breach& breach : step_.breaches) {
    if (breach.kind != Kind::UnsupportedOnSoc || breach.severity != Severity::Error) continue;
    report({breach.kind, breach.severity, breach.message, breach.hint}, site_);
    halt(Status::Stopped);
  }
}

uint64_t Core::get(int region, int64_t offset, abi::BufferId buffer, DType type, Site site) {
  tick(site);
  allocator.settle();
  tally.read_data = true;
  if (region >= 0) note_load(region);
  const int size = size_of(type);
  const std::byte* at = data.readable(region, offset, size);
  ScalarAccess access{site, offset, 0, region, buffer, type, false};
  copy_element(&access.value, at != nullptr ? static_cast<const void*>(at) : &kJunk, size);
  for (CoreObserver* observer : observers_) observer->scalar(access);
  if (at == nullptr) out_of_bounds(region, offset, size, site);
  return access.value;
}

void Core::set(int region, int64_t offset, abi::BufferId buffer, DType type, uint64_t value,
               Site site) {
  tick(site);
  allocator.settle();
  if (region >= 0) note_store(1);
  const int size = size_of(type);
  const ScalarAccess access{site, offset, value, region, buffer, type, true};
  for (CoreObserver* observer : observers_) observer->scalar(access);
  if (std::byte* at = data.writable(region, offset, size)) {
    copy_element(at, &value, size);
  } else if (region < 0 || offset < 0 || offset + size > launch->regions[region].allocated) {
    out_of_bounds(region, offset, size, site);
  }
}

void Core::sync_all(bool software, int cores, Site site) {
  tick(site);
  const Soc& soc = launch->soc;
  const bool supported = software ? soc.arch != Arch::A310B : soc.arch >= Arch::A2;
  if (!supported && wants(Kind::UnsupportedOnSoc, Severity::Error, site)) {
    report({Kind::UnsupportedOnSoc, Severity::Error,
            fmt::format("{} has no SyncAll{}", soc.name, software ? "" : " without workspaces")},
           site);
  }
  barrier_size = cores > 0 ? cores : launch->block_dim;
  if (std::min(barrier_size, launch->block_dim) > soc.cores) {
    report({Kind::Deadlock, Severity::Error,
            fmt::format("SyncAll waits for {} blocks, but only {} run at a time", barrier_size,
                        soc.cores),
            "a kernel that calls SyncAll needs a block dim of at most GetCoreNumAiv()"},
           site);
    halt(Status::Stopped);
  }
  sync({Sync::Kind::AllCores, Pipe::All, Pipe::All, 0});
  for (CoreObserver* observer : observers_) observer->pause();
  state = State::AtBarrier;
  fiber.suspend();
}

void Core::reset_pool(abi::PoolId pool, Site site) {
  tick(site);
  allocator.release(pool);
  queues.drop_released();
  if (pool == 0) events.release_all_ids();
  sync({Sync::Kind::Barrier, Pipe::All, Pipe::All, 0});
}

uint8_t* Core::expose(abi::View view) {
  allocator.settle();
  data.expose();
  tally.read_data = true;
  for (CoreObserver* observer : observers_) observer->escape();
  return reinterpret_cast<uint8_t*>(data.ub() + view.offset);
}

void Core::audit() {
  beat();
  if (session_->abandoned.load(std::memory_order_relaxed)) halt(Status::Stopped);
  if (tally.instructions >= budget_) give_up("it needs more work than the budget allows");
  next_audit_ = std::min(tally.instructions + kAuditInterval, budget_);
  const int64_t allowance = kMostWorkPerElement * session_->elements;
  const int64_t idle = tally.instructions + extra_work_ - work_at_store_;
  if (idle <= kMostIdleWork + allowance && stored_work_ <= kMostStoredWork + allowance) return;
  if (launch->block_dim > 1 && shared_loads_ > idle / 64) {
    not_modelled("waiting for another core by reading GM in a loop", site_);
  }
  report({Kind::Timeout, Severity::Error,
          fmt::format("core {} is still running after {} instructions, far more than these tensors "
                      "can need",
                      index, tally.instructions),
          "look for a loop whose bound has wrapped below zero, or whose step is 0"},
         site_);
  halt(Status::Stopped);
}

void Core::out_of_bounds(int region, int64_t offset, int64_t bytes, Site site) {
  if (region < 0) {
    report({Kind::UbOutOfBounds, Severity::Error,
            fmt::format("core {} touches bytes [{}, {}) of UB, which has {}", index, offset,
                        offset + bytes, launch->soc.ub_limit)},
           site);
    halt(Status::Stopped);
  }
  // The checks say more, and say it first. This is for a launch without them.
  const bool runaway = ++strays_ > kMostStrayAccesses;
  const Severity severity = runaway ? Severity::Error : Severity::Warning;
  if (wants(Kind::GmOutOfBounds, severity, site)) {
    const Region& tensor = launch->regions[region];
    report({Kind::GmOutOfBounds, severity,
            fmt::format("core {} touches {}, outside its allocation; that part is skipped", index,
                        to_text(tensor.elements(offset, bytes)))},
           site);
  }
  if (runaway) halt(Status::Stopped);
}

void Core::stray(int64_t address, Site site) {
  constexpr int64_t kNearNull = int64_t{1} << 36;
  const bool null = address > -kNearNull && address < kNearNull;
  report(
      {Kind::GmOutOfBounds, Severity::Error,
       fmt::format("core {} uses an address in GM that belongs to no tensor", index),
       null ? "the tensor's pointer is null: SetGlobalBuffer was not called, or an optional input "
              "is absent"
            : "an offset is far too large, or was never set"},
      site);
  halt(Status::Stopped);
}

bool Core::wants(Kind kind, Severity severity, Site site) const {
  return log_->wants(kind, severity, site);
}

void Core::report(Finding finding, Site site) {
  finding.core = index;
  log_->add(std::move(finding), site, {epoch, index, tally.instructions});
}

const std::byte* Core::peek(int region, int64_t offset, int64_t bytes) {
  return data.peek(region, offset, bytes);
}

void Core::halt(Status why) {
  status = why;
  state = State::Halted;
  for (;;) fiber.suspend();
}

void Core::give_up(const char* why) {
  reason = why;
  halt(Status::OverBudget);
}

void Core::need_data() {
  reason = "the kernel reads tensor data at " + to_text(site_);
  halt(Status::NeedsData);
}

void Core::not_modelled(const char* name, Site site) {
  reason = fmt::format("{}: {} is not modelled", to_text(site), name);
  halt(Status::NotModelled);
}

void Core::need_one_thread() {
  if (launch->threads > 1) halt(Status::Stopped);
}

}  // namespace tilewright::machine
