// One AI core: it takes a kernel's instructions, shows them to the observers and executes them.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/outcome.h"
#include "machine/allocator.h"
#include "machine/copy_decoder.h"
#include "machine/data_path.h"
#include "machine/events.h"
#include "machine/fiber.h"
#include "machine/finding_log.h"
#include "machine/global_memory.h"
#include "machine/guard.h"
#include "machine/machine.h"
#include "machine/observer.h"
#include "machine/queues.h"
#include "machine/quiet_ranges.h"
#include "machine/shortcut.h"

namespace tilewright::machine {

/// What the cores of one attempt at a launch share.
struct Attempt {
  const Launch& launch;
  const Program& program;
  const GlobalMemory& memory;
  int64_t elements = 0;  ///< In all its tensors.
  bool prints = false;
  bool takes_shortcuts = false;
  std::atomic<bool> abandoned = false;
  mutable size_t printed_bytes = 0;
};

/// What a core did.
struct Counters {
  int64_t instructions = 0;
  int64_t repeats = 0;  ///< What they wrote, in units of 256 bytes.
  int64_t copies = 0;
  int64_t steps = 0;  ///< Its copies, its vector calls and the scattered values that it set in GM.
  int64_t junk_ranges = 0;
  /// A sum over the places in UB that it touched. Cores that make the same calls get the same.
  uint64_t fingerprint = 0;
  bool is_special = false;  ///< It did what no other core's calls can stand for.
  bool read_data = false;   ///< Values in memory may have steered it.
  bool key_matched = false;
  Site key_asked{};
};

class Core final : public CoreView {
 public:
  enum class State : uint8_t { Running, AtBarrier, Done, Halted };

  /// Readies it to run the kernel as core `number`, for at most `budget` instructions. With a tree,
  /// it takes the shortcut.
  void prepare(Attempt& attempt, FindingLog& log, int number, int64_t budget, CallTree* tree);
  /// Runs until it ends, halts or reaches SyncAll.
  void run();
  /// The core that this thread is running.
  static Core& current() { return *current_; }
  /// Whether this thread has run a core. A host program's own threads never do.
  static bool on_this_thread() { return current_ != nullptr; }

  // Instructions.
  uint64_t issue(const Instruction& instruction);
  uint64_t get(int region, int64_t offset, abi::BufferId buffer, DType type, Site site);
  void set(int region, int64_t offset, abi::BufferId buffer, DType type, uint64_t value, Site site);
  void sync_all(Site site);
  void soft_sync_all(const Instruction& flags);
  void flush_cache(int region, int64_t offset) {
    for (CoreObserver* observer : observers_) observer->flush_cache(region, offset);
  }
  uint8_t* expose(abi::View view);
  /// Does what the shortcut left undone of an instruction.
  void replay(const Instruction& instruction, int region, Step& step);

  /// Counts an instruction.
  void tick(Site site) {
    site_ = site;
    if (++counters.instructions >= next_check_) check_progress();
  }

  /// The same, unless a check of its progress is due.
  bool try_tick(Site site) {
    if (counters.instructions + 1 >= next_check_) return false;
    site_ = site;
    ++counters.instructions;
    return true;
  }

  void sync(const Sync& sync) {
    // After this, a raw pointer or another core may change what the waiting copies read.
    if (sync.to == Pipe::Scalar || sync.to == Pipe::All) {
      data.flush();
      shortcut.note_flush();
    }
    for (CoreObserver* observer : observers_) observer->sync(sync);
  }

  /// The region of GM that `address` belongs to. Ends the launch if there is none.
  int region_at(int64_t address, Site site) {
    const int region = attempt_->memory.find(address);
    if (region < 0) stop_at_wild_address(address, site);
    return region;
  }

  /// An id that a kernel passed, which may come from a tensor that was never assigned.
  [[nodiscard]] abi::BufferId valid(abi::BufferId id) const { return id < buffers.size() ? id : 0; }

  // CoreView.
  [[nodiscard]] bool wants(Rule rule, Severity severity, Site site) const override;
  Finding& record(Finding finding, Site site) override;
  const std::byte* peek(int region, int64_t offset, int64_t bytes) override;
  void note_use_of_values() override;
  void count_junk_ranges(int64_t count) override;
  [[noreturn]] void give_up(PhraseId why) override;

  // Ways to end the launch. None unwinds the stack, so no string may be alive on it.
  [[noreturn]] void halt(Status why);
  /// Tells the observers, as `halt` does. For a core that a signal has stopped.
  void note_halt();
  [[noreturn]] void need_data();
  /// At the line of the latest instruction.
  [[noreturn]] void not_modelled(const char* call);
  [[noreturn]] void not_modelled(PhraseId feature);
  /// For what depends on the order of the cores: starts a launch on several threads over on one.
  void need_one_thread();
  /// Ends the launch, unless the access is to GM and can be skipped.
  void out_of_bounds(int region, int64_t offset, int64_t bytes, Site site);

  [[nodiscard]] const Attempt& attempt() const { return *attempt_; }
  [[nodiscard]] Site site() const { return site_; }

  State state = State::Done;
  Status status = Status::Ran;  ///< Why it halted.
  std::optional<Phrase> reason;
  /// The code that it is running is the machine's or an observer's, and not the operator's.
  bool in_machine = false;
  int barrier_size = 0;  ///< How many cores the SyncAll that it is at waits for.
  Counters counters;
  void* pipe = nullptr;
  Site pipe_opened_at{};       ///< Empty once the TPipe is destroyed.
  Site vector_only_at{};       ///< Where the kernel declares KERNEL_TYPE_AIV_ONLY, if it does.
  bool typed_for_key = false;  ///< KERNEL_TASK_TYPE has overruled the default type.

  Fiber fiber;
  DataPath data{*this};
  Allocator allocator{*this};
  Events events{*this};
  Queues queues{*this};
  CopyRegisters copy_registers;
  mutable Shortcut shortcut{*this};

 private:
  static void main(void* self);
  void attach_observers();
  void check_progress();
  void decode(Step& step);
  void count(const StepWork& work);
  uint64_t issue_in_full(const Instruction& instruction);
  uint64_t repeat(const KnownCall& known, const Instruction& instruction);
  uint64_t repeat_by_decoding(const Instruction& instruction, int region);
  void prepare_scalar(const ScalarAccess& access);
  ByteRange show(const ScalarAccess& access, bool wants_range);
  void observe(const ScalarAccess& access);
  bool pass_quietly(QuietRanges::Use use, int64_t offset, int size, Site site);
  const std::byte* element_to_read(int region, int64_t offset, int size);
  [[gnu::noinline]] uint64_t get_in_full(ScalarAccess access);
  [[gnu::cold]] uint64_t execute_and_follow_up();
  void stop_if_unsupported();
  void wait_for_cores(int cores, Site site);
  void report_modes_left_on();
  void note_store(int64_t work);
  void note_load(int region);
  [[noreturn]] void stop_at_wild_address(int64_t address, Site site);

  static inline thread_local constinit Core* current_ = nullptr;

  Attempt* attempt_ = nullptr;
  FindingLog* log_ = nullptr;
  std::vector<std::pair<Observer*, std::unique_ptr<CoreObserver>>> known_observers_;
  std::vector<CoreObserver*> observers_;
  SkippableChecks* skippable_ = nullptr;
  Step step_;
  QuietRanges quiet_;
  uint64_t accessed_value_ = 0;  ///< Of the latest GetValue or SetValue in UB.
  bool follows_up_ = false;      ///< There is work to do after each step.
  Site site_{};                  ///< Of the latest instruction.

  int64_t budget_ = 0;
  int64_t next_check_ = 0;
  // Work is instructions and their repeats. It tells a loop that is endless from one that is long.
  int64_t work_at_store_ = 0;
  int64_t stored_work_ = 0;
  int64_t shared_loads_ = 0;  ///< Of memory that other cores may write, since the last store.
  int64_t skipped_accesses_ = 0;
  int64_t after_last_set_ = 0;  ///< The address that follows its latest SetValue in GM.
};

inline void Core::note_store(int64_t work) {
  stored_work_ += work;
  work_at_store_ = counters.instructions + counters.repeats;
  shared_loads_ = 0;
}

inline void Core::note_load(int region) {
  const Region& read = launch->regions[region];
  const bool shared = read.role == Role::Output || read.role == Role::Workspace;
  shared_loads_ += shared || read.outlasts_launch() ? 1 : 0;
  counters.is_special = counters.is_special || shared;
}

}  // namespace tilewright::machine
