// What every call of a host program does first and last.
#pragma once

#include <optional>
#include <string>

#include "acl/acl.h"
#include "runtime/runtime.h"

namespace tilewright::runtime {

/// The line and the variable that the program's rewritten code gave for the call that it makes now.
struct CallSite {
  Site site{};
  const char* variable = nullptr;
};

extern thread_local constinit CallSite call_site;
extern thread_local constinit aclError last_error;

/// Calls `work` with the runtime to itself, unless the device has stopped. `work` returns whether
/// it succeeded.
aclError guarded_call(const std::function<bool(Device&)>& work);

/// The number of a stream, or of an event. Absent, with a finding, if it is not one.
std::optional<int> stream_number(Device& device, const char* call, const void* stream);
std::optional<int> event_number(Device& device, const char* call, const void* event);

}  // namespace tilewright::runtime
