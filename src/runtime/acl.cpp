// The functions of ACL and of the CPU mode that a host program calls.
#include "acl/acl.h"

#include <cstring>
#include <utility>

#include "runtime/call.h"

using tilewright::runtime::call_site;
using tilewright::runtime::Device;
using tilewright::runtime::event_number;
using tilewright::runtime::guarded_call;
using tilewright::runtime::kHost;
using tilewright::runtime::Memory;
using tilewright::runtime::Runtime;
using tilewright::runtime::stream_number;

namespace {

int64_t as_signed(size_t bytes) { return static_cast<int64_t>(bytes); }

void* handle_of(int number) {
  return reinterpret_cast<void*>(static_cast<intptr_t>(number));  // NOLINT(*-no-int-to-ptr)
}

aclError allocate_memory(Memory memory, void** pointer, size_t bytes) {
  return guarded_call([&](Device& device) {
    if (pointer == nullptr || bytes == 0) return false;
    const char* variable = call_site.variable != nullptr ? call_site.variable : "";
    *pointer = device.allocate(memory, as_signed(bytes), variable, call_site.site).base;
    return true;
  });
}

aclError free_memory(const char* name, Memory memory, void* pointer) {
  return guarded_call([&](Device& device) {
    return device.free({name, call_site.site}, memory, pointer);
  });
}

bool copy_memory(Device& device, const tilewright::runtime::HostCall& call, void* to, size_t room,
                 const void* from, size_t bytes) {
  if (!device.copy(call, to, as_signed(room), from, as_signed(bytes))) return false;
  const tilewright::runtime::Allocation* source = device.find(from);
  if (source == nullptr || (source->memory == Memory::Host && !source->awaited_copy)) {
    Runtime::instance().client->copied_to_device({static_cast<const std::byte*>(from), bytes});
  }
  return true;
}

/// Calls `work` with the number of the stream, if it is one.
template <class Work>
aclError on_stream(const char* name, aclrtStream stream, const Work& work) {
  return guarded_call([&](Device& device) {
    const std::optional<int> number = stream_number(device, name, stream);
    return number && work(device, *number);
  });
}

template <class Work>
aclError on_event(const char* name, aclrtEvent event, const Work& work) {
  return guarded_call([&](Device& device) {
    const std::optional<int> number = event_number(device, name, event);
    return number && work(device, *number);
  });
}

bool await(Device& device, int stream_or_event) {
  device.streams.wait(kHost, stream_or_event);
  device.deliver_copies();
  return true;
}

}  // namespace

aclError aclrtMalloc(void** memory, size_t bytes, aclrtMemMallocPolicy /*policy*/) {
  return allocate_memory(Memory::Device, memory, bytes);
}

aclError aclrtMallocHost(void** memory, size_t bytes) {
  return allocate_memory(Memory::Host, memory, bytes);
}

void* tw_shared_alloc(size_t bytes) {
  void* memory = nullptr;
  allocate_memory(Memory::Shared, &memory, bytes);
  return memory;
}

aclError aclrtFree(void* memory) { return free_memory("aclrtFree", Memory::Device, memory); }

aclError aclrtFreeHost(void* memory) { return free_memory("aclrtFreeHost", Memory::Host, memory); }

void tw_shared_free(void* memory) { free_memory("GmFree", Memory::Shared, memory); }

aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t bytes,
                     aclrtMemcpyKind /*kind*/) {
  return guarded_call([&](Device& device) {
    return copy_memory(device, {"aclrtMemcpy", call_site.site}, to, room, from, bytes);
  });
}

aclError aclrtMemcpyAsync(void* to, size_t room, const void* from, size_t bytes,
                          aclrtMemcpyKind /*kind*/, aclrtStream stream) {
  return on_stream("aclrtMemcpyAsync", stream, [&](Device& device, int number) {
    return copy_memory(device, {"aclrtMemcpyAsync", call_site.site, number}, to, room, from, bytes);
  });
}

aclError aclrtMemset(void* to, size_t room, int32_t value, size_t bytes) {
  return guarded_call([&](Device& device) {
    return device.fill({"aclrtMemset", call_site.site}, to, as_signed(room), value,
                       as_signed(bytes));
  });
}

aclError aclrtMemsetAsync(void* to, size_t room, int32_t value, size_t bytes, aclrtStream stream) {
  return on_stream("aclrtMemsetAsync", stream, [&](Device& device, int number) {
    return device.fill({"aclrtMemsetAsync", call_site.site, number}, to, as_signed(room), value,
                       as_signed(bytes));
  });
}

aclError aclrtCreateStream(aclrtStream* stream) {
  return guarded_call([&](Device& device) {
    if (stream != nullptr) *stream = handle_of(device.streams.create_stream());
    return stream != nullptr;
  });
}

/// It waits for the stream's work first.
aclError aclrtDestroyStream(aclrtStream stream) {
  return on_stream("aclrtDestroyStream", stream, [](Device& device, int number) {
    device.streams.wait(kHost, number);
    device.deliver_copies();
    device.streams.destroy(number);
    return true;
  });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return on_stream("aclrtSynchronizeStream", stream, await);
}

aclError aclrtSynchronizeDevice() {
  return guarded_call([](Device& device) {
    device.streams.wait_for_all();
    device.deliver_copies();
    return true;
  });
}

aclError aclrtResetDevice(int32_t /*device*/) { return aclrtSynchronizeDevice(); }

aclError aclrtCreateEvent(aclrtEvent* event) {
  return guarded_call([&](Device& device) {
    if (event != nullptr) *event = handle_of(device.streams.create_event());
    return event != nullptr;
  });
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return on_event("aclrtDestroyEvent", event, [](Device& device, int number) {
    device.streams.destroy(number);
    return true;
  });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return on_event("aclrtRecordEvent", event, [&](Device& device, int number) {
    const std::optional<int> on = stream_number(device, "aclrtRecordEvent", stream);
    if (on) device.streams.record(number, *on);
    return on.has_value();
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return on_event("aclrtStreamWaitEvent", event, [&](Device& device, int number) {
    const std::optional<int> waiter = stream_number(device, "aclrtStreamWaitEvent", stream);
    if (waiter) device.streams.wait(*waiter, number);
    return waiter.has_value();
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return on_event("aclrtSynchronizeEvent", event, await);
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
  return on_event("aclrtEventElapsedTime", start, [&](Device& device, int first) {
    const std::optional<int> last = event_number(device, "aclrtEventElapsedTime", end);
    const auto seconds = last ? device.streams.seconds_between(first, *last) : std::nullopt;
    if (seconds) *milliseconds = static_cast<float>(*seconds * 1e3);
    return seconds.has_value();
  });
}

aclError aclrtGetDeviceInfo(uint32_t /*device*/, aclrtDevAttr what, int64_t* value) {
  return guarded_call([&](Device& device) {
    *value = what == ACL_DEV_ATTR_VECTOR_CORE_NUM ? device.soc.cores : device.soc.cube_cores;
    return true;
  });
}

/// The names in the table of chips are literals, and so end with a zero.
const char* aclrtGetSocName() { return Runtime::instance().device.soc.name.data(); }

aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) {
  return std::exchange(tilewright::runtime::last_error, ACL_SUCCESS);
}
