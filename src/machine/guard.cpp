#include "machine/guard.h"

#include <execinfo.h>
#include <fmt/core.h>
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
struct Post {
  Post();
  Post(const Post&) = delete;
  Post& operator=(const Post&) = delete;
  ~Post();

  void look();

  sigjmp_buf exit{};
  IF_TSAN(void* exit_fiber = __tsan_get_current_fiber();)
  std::atomic<double> patience = 0;  // 0 while no guarded code runs.
  int signal = 0;
  const void* address = nullptr;
  void* instruction = nullptr;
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

thread_local constinit Post* current_post = nullptr;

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

void on_signal(int signal, siginfo_t* info, void* context) {
  Post* post = current_post;
  if (post == nullptr || post->patience == 0) {
    if (signal == kHangSignal) return;
    // The fault is our own.
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  // Walking a stack that the operator has overwritten may fault again.
  if (post->signal == 0) {
    post->signal = signal;
    post->address = info->si_addr;
    post->instruction = instruction_of(*static_cast<ucontext_t*>(context));
    post->depth = backtrace(post->frames.data(), static_cast<int>(post->frames.size()));
  }
  // ThreadSanitizer keeps the targets of jumps for each fiber.
  IF_TSAN(__tsan_switch_to_fiber(post->exit_fiber, 0);)
  siglongjmp(post->exit, 1);
}

/// Installs the signal handlers, and looks at every post a few times a second.
class Watchdog {
 public:
  static Watchdog& instance() {
    static auto* const watchdog = new Watchdog;  // Its thread outlives the static destructors.
    return *watchdog;
  }

  void add(Post* post) {
    const std::lock_guard lock(mutex_);
    posts_.push_back(post);
  }

  void remove(Post* post) {
    const std::lock_guard lock(mutex_);
    std::erase(posts_, post);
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
        for (Post* post : posts_) post->look();
      }
    }).detach();
  }

  std::mutex mutex_;
  std::vector<Post*> posts_;
};

Post::Post() : signal_stack(Mapping::guarded(256 << 10)) {
  stack_t stack{};
  stack.ss_sp = signal_stack.data() + page_bytes();
  stack.ss_size = signal_stack.size() - 2 * page_bytes();
  sigaltstack(&stack, &old_signal_stack);
  pthread_getcpuclockid(thread, &cpu_clock);
  Watchdog::instance().add(this);
  current_post = this;
}

Post::~Post() {
  current_post = nullptr;
  Watchdog::instance().remove(this);
  sigaltstack(&old_signal_stack, nullptr);
}

void Post::look() {
  const double limit = patience;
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

std::string describe(const Post& post, double patience) {
  constexpr uintptr_t kNullPage = 1 << 16;
  switch (post.signal) {
    case kHangSignal:
      return fmt::format("makes no progress for {:.0f} seconds", patience);
    case SIGFPE:
      return "divides an integer by zero";
    case SIGABRT:
      return "aborts";
    case SIGILL:
    case SIGTRAP:
      return "traps: it divides an integer by zero, or reaches code that must not run";
    default:
      return reinterpret_cast<uintptr_t>(post.address) < kNullPage
                 ? "uses a null pointer"
                 : "uses a pointer that leads nowhere";
  }
}

Crash crash_at(const Post& post, double patience) {
  Crash crash;
  crash.kind = post.signal == kHangSignal ? Kind::Timeout : Kind::Crash;
  crash.what = describe(post, patience);
  crash.taints = post.signal == kHangSignal || post.signal == SIGABRT;
  if (post.signal == SIGSEGV || post.signal == SIGBUS) crash.address = post.address;
  crash.frames.push_back(post.instruction);
  const auto* const end = post.frames.begin() + post.depth;
  const auto* at = std::find(post.frames.begin(), end, post.instruction);
  if (at != end) crash.frames.insert(crash.frames.end(), at + 1, end);
  return crash;
}

}  // namespace

std::optional<Crash> guarded(double patience, const std::function<void()>& body) {
  thread_local Post post;
  post.signal = 0;
  post.depth = 0;
  beat();
  int saves_mask = 0;
  IF_TSAN(saves_mask = 1;)  // It blocks every signal during a handler.
  if (sigsetjmp(post.exit, saves_mask) != 0) {
    post.patience = 0;
    return crash_at(post, patience);
  }
  post.patience = patience;
  try {
    body();
  } catch (...) {
    post.patience = 0;
    throw;
  }
  post.patience = 0;
  return std::nullopt;
}

}  // namespace tilewright::machine
