// What a loaded host program's calls of ACL, and its launches, lead to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <span>

#include "runtime/device.h"
#include "runtime/host_thread.h"
#include "tilewright_abi/program.h"

namespace tilewright::runtime {

/// A launch, as the host's code asked for it.
struct KernelCall {
  const abi::Function& kernel;
  std::span<const abi::Value> arguments;
  Work work;
  int64_t blocks = 0;
  uint64_t tiling_key = 0;
  std::byte* workspace = nullptr;  ///< Under HAVE_WORKSPACE.
  std::function<void()> body;
};

/// Whoever runs the program.
class RuntimeClient {
 public:
  /// On the worker's thread, once the arguments have passed their checks.
  virtual void launch(const KernelCall& call) = 0;
  // These are told on the host's thread.
  virtual void enter_run_kernel(const abi::Function& /*function*/,
                                std::span<const abi::Value> /*arguments*/) {}
  virtual void copied_to_device(std::span<const std::byte> /*bytes*/) {}

 protected:
  ~RuntimeClient() = default;
};

/// A process has one, which is never destroyed: the program's threads may outlive its `main`.
struct Runtime {
  static Runtime& instance();

  RuntimeClient* client = nullptr;
  Device device;
  HostThread host;
  /// Once the device has stopped, the next call never returns. Otherwise calls fail from then on.
  bool abandons_host = true;
  std::optional<int> exit_status;  ///< Set if the program called `exit`.
  std::optional<Site> host_fault;  ///< The line of a division by zero or of a missing return.
  std::mutex mutex;                ///< Held during each call.
  bool in_call = false;
};

/// The pointer that an argument is, or null.
const void* pointer_in(const abi::Value& argument);

}  // namespace tilewright::runtime
