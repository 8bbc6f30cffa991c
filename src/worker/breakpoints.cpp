#include "worker/breakpoints.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "machine/mapping.h"

namespace tilewright::worker {
namespace {

#if defined(__x86_64__)
constexpr uint8_t kTrap = 0xCC;  // int3, which traps with the counter after it.
constexpr int kTrapLength = 1;
auto& counter_of(ucontext_t& context) { return context.uc_mcontext.gregs[REG_RIP]; }
#elif defined(__aarch64__)
constexpr uint32_t kTrap = 0xD4200000;  // brk #0, which traps with the counter on it.
constexpr int kTrapLength = 0;
auto& counter_of(ucontext_t& context) { return context.uc_mcontext.pc; }
#else
#error "Tilewright runs operators on x86-64 and aarch64"
#endif

std::vector<Breakpoints*> all_breakpoints;
struct sigaction earlier_action;

}  // namespace

Breakpoints::Breakpoints(std::vector<std::byte*> addresses)
    : addresses_(std::move(addresses)), originals_(addresses_.size()), reached_(addresses_.size()) {
  if (addresses_.empty()) return;
  std::byte* first =
      addresses_.front() - reinterpret_cast<uintptr_t>(addresses_.front()) % machine::page_bytes();
  if (mprotect(first, addresses_.back() + sizeof(Code) - first,
               PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
  if (earlier_action.sa_sigaction == nullptr) {
    struct sigaction action {};
    action.sa_sigaction = on_trap;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
    sigaction(SIGTRAP, &action, &earlier_action);
  }
  all_breakpoints.push_back(this);
  for (size_t index = 0; index < addresses_.size(); ++index) {
    std::memcpy(&originals_[index], addresses_[index], sizeof(Code));
    write(index, kTrap);
  }
}

Breakpoints::~Breakpoints() {
  for (size_t index = 0; index < addresses_.size(); ++index) write(index, originals_[index]);
  std::erase(all_breakpoints, this);
}

std::vector<size_t> Breakpoints::take_reached() {
  std::vector<size_t> indices;
  if (!any_reached_.exchange(false)) return indices;
  for (size_t index = 0; index < reached_.size(); ++index) {
    if (reached_[index] && reached_[index].exchange(false)) indices.push_back(index);
  }
  return indices;
}

void Breakpoints::write(size_t index, Code code) {
  char* at = reinterpret_cast<char*>(addresses_[index]);
  std::memcpy(at, &code, sizeof code);
  __builtin___clear_cache(at, at + sizeof code);
}

bool Breakpoints::reach(std::byte* address) {
  const auto found = std::ranges::lower_bound(addresses_, address);
  if (found == addresses_.end() || *found != address) return false;
  const size_t index = found - addresses_.begin();
  reached_[index] = any_reached_ = true;
  write(index, originals_[index]);
  return originals_[index] != kTrap;
}

void Breakpoints::on_trap(int signal, siginfo_t* info, void* context) {
  auto& counter = counter_of(*static_cast<ucontext_t*>(context));
  for (Breakpoints* breakpoints : all_breakpoints) {
    if (!breakpoints->reach(reinterpret_cast<std::byte*>(counter - kTrapLength))) continue;
    counter -= kTrapLength;
    return;
  }
  earlier_action.sa_sigaction(signal, info, context);
}

}  // namespace tilewright::worker
