// The logging and checking macros of the open operator repositories.
#pragma once

#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

#include "graph/utils/type_utils.h"
#include "tilewright_abi/types.h"
#include "tilewright_host/context.h"

namespace tilewright::host {

/// Keeps the text as the reason why the tiling function refuses, should it do so.
TILEWRIGHT_EXPORT void log_error(const char* format, ...);

template <class... Parts>
std::string concatenate(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
void log_parts(const Parts&... parts) {
  log_error("%s", concatenate(parts...).c_str());
}

}  // namespace tilewright::host

namespace Ops::Base {

inline std::string ToString(ge::DataType type) {
  return ge::TypeUtils::DataTypeToSerialString(type);
}
inline std::string ToString(ge::Format format) { return ge::GetFormatName(format); }
inline std::string ToString(const gert::Shape& shape) {
  std::string text = "[";
  for (size_t i = 0; i < shape.GetDimNum(); ++i) {
    text += (i == 0 ? "" : ", ") + std::to_string(shape.GetDim(i));
  }
  return text + "]";
}

}  // namespace Ops::Base

// At the default level the device's log keeps only errors, and does not evaluate the others.
#define OP_LOGD(...) ((void)0)
#define OP_LOGI(...) ((void)0)
#define OP_LOGW(...) ((void)0)
#define OP_EVENT(...) ((void)0)
#define OP_LOGE(op, ...) ::tilewright::host::log_error(__VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define ASC_CPU_LOG_DEBUG OP_LOGD
#define ASC_CPU_LOG_INFO OP_LOGI
#define ASC_CPU_LOG_WARNING OP_LOGW
#define ASC_CPU_LOG_ERROR(...) ::tilewright::host::log_error(__VA_ARGS__)

#define OP_CHECK_IF(condition, log, leave) \
  do {                                     \
    if (condition) {                       \
      log;                                 \
      leave;                               \
    }                                      \
  } while (0)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                          \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), \
              return ge::GRAPH_FAILED)

#define OP_LOGE_IF(condition, result, op, ...) \
  OP_CHECK_IF(condition, OP_LOGE(op, __VA_ARGS__), return result)
