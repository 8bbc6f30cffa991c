#include "machine/guard.h"

#include <execinfo.h>
#include <pthread.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csetjmp>
#include <csignal>
#include <ctime>
#include <mutex>
#include <thread>

#include "base/rules.h"
#include "machine/mapping.h"
#include "machine/sanitizers.h"

namespace tilewright::machine {
namespace {

constexpr int kHangSignal = SIGALRM;
constexpr std::array kSignals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, kHangSignal};

double seconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// One for each thread that has run guarded code.
struct ThreadGuard {
  ThreadGuard();
  ThreadGuard(const ThreadGuard&) = delete;
  ThreadGuard& operator=(const ThreadGuard&) = delete;
  ~ThreadGuard();

  void check_heartbeat();

  sigjmp_buf exit{};
  IF_TSAN(void* exit_fiber = __tsan_get_current_fiber();)
  std::atomic<double> timeout_s = 0;  // 0 while no guarded code runs.
  int signal = 0;
  const void* address = nullptr;
  void* instruction = nullptr;
  intptr_t stack_pointer = 0;
  std::array<void*, 48> frames{};
  int depth = 0;

  Mapping signal_stack;
  stack_t old_signal_stack{};
  pthread_t thread = pthread_self();
  clockid_t cpu_clock{};
  std::atomic<uint64_t>* beats = &heartbeat;

  // The watchdog's own.
  uint64_t last_beats = ~uint64_t{0};
  double last_cpu = 0;
  double last_wall = 0;
};

thread_local constinit ThreadGuard* current_guard = nullptr;

void* instruction_of(const ucontext_t& context) {
  // NOLINTBEGIN(performance-no-int-to-ptr)
#if defined(__x86_64__)
  return reinterpret_cast<void*>(context.uc_mcontext.gregs[REG_RIP]);
#elif defined(__aarch64__)
  return reinterpret_cast<void*>(context.uc_mcontext.pc);
#else
  return nullptr;
#endif
  // NOLINTEND(performance-no-int-to-ptr)
}

intptr_t stack_pointer_of(const ucontext_t& context) {
#if defined(__x86_64__)
  return context.uc_mcontext.gregs[REG_RSP];
#elif defined(__aarch64__)
  return static_cast<intptr_t>(context.uc_mcontext.sp);
#else
  return INTPTR_MAX / 2;
#endif
}

void on_signal(int signal, siginfo_t* info, void* context) {
  ThreadGuard* guard = current_guard;
  if (guard == nullptr || guard->timeout_s == 0) {
    if (signal == kHangSignal) return;
    // The fault is our own.
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  // Walking a stack that the operator has overwritten may fault again.
  if (guard->signal == 0) {
    guard->signal = signal;
    guard->address = info->si_addr;
    guard->instruction = instruction_of(*static_cast<ucontext_t*>(context));
    guard->stack_pointer = stack_pointer_of(*static_cast<ucontext_t*>(context));
    guard->depth = backtrace(guard->frames.data(), static_cast<int>(guard->frames.size()));
  }
  // ThreadSanitizer keeps the targets of jumps for each fiber.
  IF_TSAN(__tsan_switch_to_fiber(guard->exit_fiber, 0);)
  siglongjmp(guard->exit, 1);
}

/// Installs the signal handlers, and looks at every guard a few times a second.
class Watchdog {
 public:
  static Watchdog& instance() {
    static auto* const watchdog = new Watchdog;  // Its thread outlives the static destructors.
    return *watchdog;
  }

  void add(ThreadGuard* guard) {
    const std::lock_guard lock(mutex_);
    guards_.push_back(guard);
  }

  void remove(ThreadGuard* guard) {
    const std::lock_guard lock(mutex_);
    std::erase(guards_, guard);
  }

 private:
  Watchdog() {
    void* frame = nullptr;
    backtrace(&frame, 1);  // The first call loads a library, which a handler must not do.
    struct sigaction action {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
    for (const int signal : kSignals) sigaction(signal, &action, nullptr);
    std::thread([this] {
      for (;;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
        const std::lock_guard lock(mutex_);
        for (ThreadGuard* guard : guards_) guard->check_heartbeat();
      }
    }).detach();
  }

  std::mutex mutex_;
  std::vector<ThreadGuard*> guards_;
};

ThreadGuard::ThreadGuard() : signal_stack(Mapping::guarded(256 << 10)) {
  stack_t stack{};
  stack.ss_sp = signal_stack.data() + page_bytes();
  stack.ss_size = signal_stack.size() - 2 * page_bytes();
  sigaltstack(&stack, &old_signal_stack);
  pthread_getcpuclockid(thread, &cpu_clock);
  Watchdog::instance().add(this);
  current_guard = this;
}

ThreadGuard::~ThreadGuard() {
  current_guard = nullptr;
  Watchdog::instance().remove(this);
  sigaltstack(&old_signal_stack, nullptr);
}

void ThreadGuard::check_heartbeat() {
  const double limit = timeout_s;
  const double cpu = seconds_on(cpu_clock);
  const double wall = seconds_on(CLOCK_MONOTONIC);
  const uint64_t now_beats = beats->load(std::memory_order_relaxed);
  if (limit == 0 || now_beats != last_beats) {
    last_beats = now_beats;
    last_cpu = cpu;
    last_wall = wall;
    return;
  }
  // Code that gets little CPU time on a busy machine is slow, and code that gets none is asleep.
  const bool asleep = wall - last_wall > 10 * limit && cpu - last_cpu < 0.01 * limit;
  if (cpu - last_cpu > limit || asleep) pthread_kill(thread, kHangSignal);
}

Crash crash_at(const ThreadGuard& guard, double timeout_s) {
  Crash crash{.signal = guard.signal, .timeout_s = guard.signal == kHangSignal ? timeout_s : 0};
  crash.must_exit = guard.signal == kHangSignal || guard.signal == SIGABRT;
  if (guard.signal == SIGSEGV || guard.signal == SIGBUS) crash.address = guard.address;
  // Operators are built to touch each page of a large frame, so an overflow shows near the top.
  constexpr intptr_t kNear = 4096;
  const auto address = reinterpret_cast<intptr_t>(crash.address);
  crash.at_stack_top =
      address > guard.stack_pointer - kNear && address < guard.stack_pointer + kNear;
  crash.frames.push_back(guard.instruction);
  const auto* const end = guard.frames.begin() + guard.depth;
  const auto* at = std::find(guard.frames.begin(), end, guard.instruction);
  if (at != end) crash.frames.insert(crash.frames.end(), at + 1, end);
  return crash;
}

}  // namespace

Finding Crash::to_finding(const Phrase& who) const {
  constexpr uintptr_t kNullPage = 1 << 16;
  switch (signal) {
    case kHangSignal:
      return finding<Rule::NoProgress>(Severity::Error, who, timeout_s);
    case SIGFPE:
      return finding<Rule::DivisionByZero>(Severity::Error, who);
    case SIGABRT:
      return finding<Rule::Aborted>(Severity::Error, who);
    case SIGILL:
    case SIGTRAP:
      return finding<Rule::IllegalInstruction>(Severity::Error, who);
    default:
      if (at_stack_top) return finding<Rule::StackOverflow>(Severity::Error, who);
      return reinterpret_cast<uintptr_t>(address) < kNullPage
                 ? finding<Rule::NullPointer>(Severity::Error, who)
                 : finding<Rule::InvalidPointer>(Severity::Error, who);
  }
}

std::optional<Crash> guarded(double timeout_s, const std::function<void()>& body) {
  thread_local ThreadGuard guard;
  guard.signal = 0;
  guard.depth = 0;
  beat();
  int saves_mask = 0;
  IF_TSAN(saves_mask = 1;)  // It blocks every signal during a handler.
  if (sigsetjmp(guard.exit, saves_mask) != 0) {
    guard.timeout_s = 0;
    return crash_at(guard, timeout_s);
  }
  guard.timeout_s = timeout_s;
  try {
    body();
  } catch (...) {
    guard.timeout_s = 0;
    throw;
  }
  guard.timeout_s = 0;
  return std::nullopt;
}

}  // namespace tilewright::machine
