#include "runtime/call.h"

#include <climits>
#include <new>

#include "base/rule_table.h"
#include "base/rules.h"
#include "machine/finding_log.h"

namespace tilewright::runtime {
namespace {

std::optional<int> handle_number(Device& device, const char* call, const void* handle,
                                 bool (Streams::*exists)(int) const) {
  const auto number = reinterpret_cast<uintptr_t>(handle);
  if (number <= INT_MAX && (device.streams.*exists)(static_cast<int>(number))) {
    return static_cast<int>(number);
  }
  device.report(
      machine::placed(finding<Rule::InvalidHandle>(Severity::Error, call), call_site.site));
  return std::nullopt;
}

}  // namespace

thread_local constinit CallSite call_site;
thread_local constinit aclError last_error = ACL_SUCCESS;

Runtime& Runtime::instance() {
  static auto* const runtime = new Runtime;
  return *runtime;
}

aclError guarded_call(const std::function<bool(Device&)>& work) {
  Runtime& runtime = Runtime::instance();
  Device& device = runtime.device;
  const std::lock_guard lock(runtime.mutex);
  machine::beat();
  runtime.in_call = true;
  bool succeeded = false;
  try {
    succeeded = !device.stopped() && work(device);
  } catch (const std::bad_alloc&) {
    device.stop(Status::TooLarge, text_of(phrase<PhraseId::TensorsTooLarge>()));
  }
  runtime.in_call = false;
  if (device.stopped() && runtime.abandons_host) runtime.host.abandon();
  // A call through a pointer has no line of its own, and must not take the last one's.
  call_site = {};
  return succeeded ? ACL_SUCCESS : (last_error = ACL_ERROR_INVALID_PARAM);
}

std::optional<int> stream_number(Device& device, const char* call, const void* stream) {
  return handle_number(device, call, stream, &Streams::is_stream);
}

std::optional<int> event_number(Device& device, const char* call, const void* event) {
  return handle_number(device, call, event, &Streams::is_event);
}

}  // namespace tilewright::runtime
