// Breakpoints in loaded code, each of which notes that it was reached and takes itself out. So code
// needs no special build, and runs at full speed once it has been seen.
#pragma once

#include <atomic>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace tilewright::worker {

/// Make one only while no other thread runs such code, and after the first call of
/// machine::guarded, to whose handler every other SIGTRAP goes.
class Breakpoints {
 public:
  /// The addresses are sorted starts of instructions, in one library. Throws std::system_error if
  /// its code cannot be changed.
  explicit Breakpoints(std::vector<std::byte*> addresses);
  Breakpoints(const Breakpoints&) = delete;
  Breakpoints& operator=(const Breakpoints&) = delete;
  ~Breakpoints();

  /// The indices of those that were reached since the last call.
  std::vector<size_t> take_reached();

 private:
#ifdef __x86_64__
  using Code = uint8_t;
#else
  using Code = uint32_t;
#endif

  static void on_trap(int signal, siginfo_t* info, void* context);
  bool reach(std::byte* address);
  void write(size_t index, Code code);

  std::vector<std::byte*> addresses_;
  std::vector<Code> originals_;
  std::vector<std::atomic<bool>> reached_;
  std::atomic<bool> any_reached_ = false;
};

}  // namespace tilewright::worker
