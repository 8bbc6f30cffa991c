// What a host program's rewritten code calls, beside ACL: its launches, and the line of each call.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tilewright_abi/types.h"

namespace tilewright::abi {

/// One argument of a kernel, or of the judge's run_kernel.
struct Value {
  enum class Form : uint8_t { Pointer, Number, Struct };

  const void* address;  ///< Of the argument itself.
  uint32_t bytes;
  Form form;
  DType type;  ///< Of a number, or of what a pointer leads to. None if it does not say.
};

struct Function {
  const char* name;
  const char* parameters;  ///< Their names, with spaces between.
  Site site;
};

enum class LaunchForm : uint8_t {
  Stream,   ///< `<<<>>>` and ACLRT_LAUNCH_KERNEL, which return at once.
  Cpu,      ///< ICPU_RUN_KF, which returns when the kernel has ended.
  Threads,  ///< SIMT.
};

/// What is given for a parameter of run_kernel. Its type decides which member counts.
struct Given {
  const void* pointer;
  int64_t integer;
  double real;
};

}  // namespace tilewright::abi

extern "C" {

/// The line of the call that follows on this thread, and the variable that takes its memory.
TILEWRIGHT_EXPORT void tw_called_at(tilewright::Site site, const char* variable);
/// The next kernel that this thread calls is launched so.
TILEWRIGHT_EXPORT void tw_configure(tilewright::abi::LaunchForm form, int64_t blocks, void* stream);
TILEWRIGHT_EXPORT void tw_set_tiling_key(uint64_t key);
/// Under HAVE_WORKSPACE: notes the next launch's workspace, and returns the bytes to skip in it.
TILEWRIGHT_EXPORT int64_t tw_take_workspace(const void* workspace);
/// Each core calls `body` with `closure`.
TILEWRIGHT_EXPORT void tw_launch(const tilewright::abi::Function* kernel,
                                 const tilewright::abi::Value* arguments, size_t count,
                                 void (*body)(const void* closure), const void* closure);
TILEWRIGHT_EXPORT void tw_enter_run_kernel(const tilewright::abi::Function* function,
                                           const tilewright::abi::Value* arguments, size_t count);
/// A local `__ubuf__` array: the one of this rank among those that its line declares.
TILEWRIGHT_EXPORT uint8_t* tw_ub_array(uint32_t bytes, int rank, tilewright::Site site);
/// GmAlloc and GmFree.
TILEWRIGHT_EXPORT void* tw_shared_alloc(size_t bytes);
TILEWRIGHT_EXPORT void tw_shared_free(void* memory);
/// A division by zero, or else a missing return, in the host's code.
[[noreturn]] TILEWRIGHT_EXPORT void tw_host_fault(bool division, tilewright::Site site);
}
