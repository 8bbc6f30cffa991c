// The part of ACL with which a host program launches its own kernels: memory, streams and events.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tilewright_abi/narrow_float.h"
#include "tilewright_abi/types.h"

using aclError = int;
using aclFloat16 = uint16_t;
using aclrtContext = void*;
using aclrtEvent = void*;
using aclrtStream = void*;

constexpr aclError ACL_SUCCESS = 0;
constexpr aclError ACL_ERROR_NONE = 0;
constexpr aclError ACL_RT_SUCCESS = 0;
constexpr aclError ACL_ERROR_INVALID_PARAM = 100000;
constexpr aclError ACL_ERROR_UNINITIALIZE = 100001;
constexpr aclError ACL_ERROR_REPEAT_INITIALIZE = 100002;
constexpr aclError ACL_ERROR_BAD_ALLOC = 200000;
constexpr aclError ACL_ERROR_INTERNAL_ERROR = 500000;
constexpr aclError ACL_ERROR_FAILURE = 500001;

constexpr uint32_t ACL_EVENT_SYNC = 1;
constexpr uint32_t ACL_EVENT_CAPTURE_STREAM_PROGRESS = 2;
constexpr uint32_t ACL_EVENT_TIME_LINE = 8;
constexpr uint32_t ACL_STREAM_FAST_LAUNCH = 1;
constexpr uint32_t ACL_STREAM_FAST_SYNC = 2;

enum aclrtMemMallocPolicy {
  ACL_MEM_MALLOC_HUGE_FIRST,
  ACL_MEM_MALLOC_HUGE_ONLY,
  ACL_MEM_MALLOC_NORMAL_ONLY,
  ACL_MEM_MALLOC_HUGE_FIRST_P2P,
  ACL_MEM_MALLOC_HUGE_ONLY_P2P,
  ACL_MEM_MALLOC_NORMAL_ONLY_P2P,
};

/// A copy goes by its pointers, whichever of these it names.
enum aclrtMemcpyKind {
  ACL_MEMCPY_HOST_TO_HOST,
  ACL_MEMCPY_HOST_TO_DEVICE,
  ACL_MEMCPY_DEVICE_TO_HOST,
  ACL_MEMCPY_DEVICE_TO_DEVICE,
  ACL_MEMCPY_DEFAULT,
};

enum aclrtDevAttr {
  ACL_DEV_ATTR_AICORE_CORE_NUM = 101,
  ACL_DEV_ATTR_CUBE_CORE_NUM = 102,
  ACL_DEV_ATTR_VECTOR_CORE_NUM = 201,
};

enum aclrtRunMode { ACL_DEVICE, ACL_HOST };
enum aclrtLastErrLevel { ACL_RT_THREAD_LEVEL };
enum aclrtStreamStatus { ACL_STREAM_STATUS_COMPLETE, ACL_STREAM_STATUS_NOT_READY };
enum aclrtEventRecordedStatus {
  ACL_EVENT_RECORDED_STATUS_NOT_READY,
  ACL_EVENT_RECORDED_STATUS_COMPLETE,
};

enum aclDataType {
  ACL_DT_UNDEFINED = -1,
  ACL_FLOAT = 0,
  ACL_FLOAT16 = 1,
  ACL_INT8 = 2,
  ACL_INT32 = 3,
  ACL_UINT8 = 4,
  ACL_INT16 = 6,
  ACL_UINT16 = 7,
  ACL_UINT32 = 8,
  ACL_INT64 = 9,
  ACL_UINT64 = 10,
  ACL_DOUBLE = 11,
  ACL_BOOL = 12,
  ACL_BF16 = 27,
};

extern "C" {

TILEWRIGHT_EXPORT aclError aclrtMalloc(void** memory, size_t bytes, aclrtMemMallocPolicy policy);
TILEWRIGHT_EXPORT aclError aclrtFree(void* memory);
TILEWRIGHT_EXPORT aclError aclrtMallocHost(void** memory, size_t bytes);
TILEWRIGHT_EXPORT aclError aclrtFreeHost(void* memory);
TILEWRIGHT_EXPORT aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t bytes,
                                       aclrtMemcpyKind kind);
TILEWRIGHT_EXPORT aclError aclrtMemcpyAsync(void* to, size_t room, const void* from, size_t bytes,
                                            aclrtMemcpyKind kind, aclrtStream stream);
TILEWRIGHT_EXPORT aclError aclrtMemset(void* to, size_t room, int32_t value, size_t bytes);
TILEWRIGHT_EXPORT aclError aclrtMemsetAsync(void* to, size_t room, int32_t value, size_t bytes,
                                            aclrtStream stream);

TILEWRIGHT_EXPORT aclError aclrtCreateStream(aclrtStream* stream);
TILEWRIGHT_EXPORT aclError aclrtDestroyStream(aclrtStream stream);
TILEWRIGHT_EXPORT aclError aclrtSynchronizeStream(aclrtStream stream);
TILEWRIGHT_EXPORT aclError aclrtSynchronizeDevice();
TILEWRIGHT_EXPORT aclError aclrtResetDevice(int32_t device);

TILEWRIGHT_EXPORT aclError aclrtCreateEvent(aclrtEvent* event);
TILEWRIGHT_EXPORT aclError aclrtDestroyEvent(aclrtEvent event);
TILEWRIGHT_EXPORT aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream);
TILEWRIGHT_EXPORT aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event);
TILEWRIGHT_EXPORT aclError aclrtSynchronizeEvent(aclrtEvent event);
/// The time that passed on this CPU.
TILEWRIGHT_EXPORT aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start,
                                                 aclrtEvent end);

TILEWRIGHT_EXPORT aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr what, int64_t* value);
TILEWRIGHT_EXPORT const char* aclrtGetSocName();
TILEWRIGHT_EXPORT aclError aclrtGetLastError(aclrtLastErrLevel level);

// There is one device with one context, and it needs no start.
inline aclError aclInit(const char* /*configuration*/) { return ACL_SUCCESS; }
inline aclError aclFinalize() { return ACL_SUCCESS; }
inline aclError aclrtSetDevice(int32_t /*device*/) { return ACL_SUCCESS; }
inline aclError aclrtGetDevice(int32_t* device) { return *device = 0; }
inline aclError aclrtGetDeviceCount(uint32_t* count) { return *count = 1, ACL_SUCCESS; }
inline aclError aclrtGetRunMode(aclrtRunMode* mode) { return *mode = ACL_HOST, ACL_SUCCESS; }
inline aclError aclrtGetCurrentContext(aclrtContext* context) {
  static char only;
  *context = &only;
  return ACL_SUCCESS;
}
inline aclError aclrtCreateContext(aclrtContext* context, int32_t /*device*/) {
  return aclrtGetCurrentContext(context);
}
inline aclError aclrtSetCurrentContext(aclrtContext /*context*/) { return ACL_SUCCESS; }
inline aclError aclrtDestroyContext(aclrtContext /*context*/) { return ACL_SUCCESS; }
/// A call that fails is a finding, which says more.
inline const char* aclGetRecentErrMsg() { return nullptr; }

// Forms whose further arguments change no result.
inline aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/,
                                            uint32_t /*flags*/) {
  return aclrtCreateStream(stream);
}
inline aclError aclrtDestroyStreamForce(aclrtStream stream) { return aclrtDestroyStream(stream); }
inline aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t /*milliseconds*/) {
  return aclrtSynchronizeStream(stream);
}
inline aclError aclrtSynchronizeDeviceWithTimeout(int32_t /*milliseconds*/) {
  return aclrtSynchronizeDevice();
}
inline aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t /*flags*/) {
  return aclrtCreateEvent(event);
}
inline aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t /*flags*/) {
  return aclrtCreateEvent(event);
}
inline aclError aclrtResetEvent(aclrtEvent /*event*/, aclrtStream /*stream*/) {
  return ACL_SUCCESS;
}

// Work is always complete when it is asked about, and the host then knows that it is.
inline aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  *status = ACL_STREAM_STATUS_COMPLETE;
  return aclrtSynchronizeStream(stream);
}
inline aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  *status = ACL_EVENT_RECORDED_STATUS_COMPLETE;
  return aclrtSynchronizeEvent(event);
}

inline aclFloat16 aclFloatToFloat16(float value) {
  return tilewright::abi::NarrowFloat<5>::narrow(value);
}
inline float aclFloat16ToFloat(aclFloat16 bits) {
  tilewright::abi::NarrowFloat<5> value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof bits);
  return value;
}
}
