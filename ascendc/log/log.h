// The logging and checking macros of the open operator repositories.
#pragma once

#include <cstdint>
#include <sstream>
#include <string>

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

template <class Name, class... Parts>
void log_invalid(const char* what, const Name& name, const Parts&... parts) {
  log_parts("invalid ", what, " of ", name, concatenate(": ", parts)...);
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

inline std::string ToString(const gert::Shape* shape) { return shape ? ToString(*shape) : "nil"; }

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

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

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

/// Operators ask before they build a long debug message. No level but that of errors is on.
namespace tilewright::host::log_levels {
enum : int32_t { DLOG_DEBUG, DLOG_INFO, DLOG_WARN, DLOG_ERROR };
enum : int32_t { OP = 63 };  ///< The log's module for operators.
}  // namespace tilewright::host::log_levels
using namespace tilewright::host::log_levels;
#define AlogCheckDebugLevel(module, level) ((level) >= DLOG_ERROR ? 1 : 0)

#define CheckLogLevel AlogCheckDebugLevel

// The older spellings.
#define D_OP_LOGD OP_LOGD
#define D_OP_LOGI OP_LOGI
#define D_OP_LOGW OP_LOGW
#define D_OP_LOGE OP_LOGE
#define OP_CHECK OP_CHECK_IF
#define OPS_CHECK OP_CHECK_IF
#define OPS_ERR_IF OP_CHECK_IF
#define OP_TILING_CHECK OP_CHECK_IF
#define OPS_CHECK_NULL_WITH_CONTEXT OP_CHECK_NULL_WITH_CONTEXT
#define OPS_CHECK_NULL_WITH_CONTEXT_RET(context, pointer, result) \
  OPS_LOG_E_IF_NULL(context, pointer, return result)
#define OPS_LOG_E_IF_NULL(context, pointer, leave) \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), leave)
#define OPS_LOG_E_IF(condition, context, leave, ...) \
  OP_CHECK_IF(condition, OP_LOGE(context, __VA_ARGS__), leave)
#define OPS_LOG_D OP_LOGD
#define OPS_LOG_I OP_LOGI
#define OPS_LOG_W OP_LOGW
#define OPS_LOG_FULL OP_LOGD
#define OPS_LOG_E OP_LOGE
#define OPS_REPORT_VECTOR_INNER_ERR OP_LOGE
#define VECTOR_INNER_ERR_REPORT_TILIING OP_LOGE
#define VECTOR_INFER_SHAPE_INNER_ERR_REPORT(op, text) ::tilewright::host::log_parts(text)
#define REPORT_INNER_ERR_MSG OP_LOGE
#define REPORT_INNER_ERROR OP_LOGE
#define REPORT_CALL_ERROR OP_LOGE

// These name the parameter, what it was given, and what is right or why that is wrong.
#define TILEWRIGHT_LOG_INVALID(what, op, name, ...) \
  ::tilewright::host::log_invalid(what, name, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) TILEWRIGHT_LOG_INVALID("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON OP_LOGE_FOR_INVALID_VALUE
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) TILEWRIGHT_LOG_INVALID("values", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(...) TILEWRIGHT_LOG_INVALID("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON OP_LOGE_FOR_INVALID_SHAPE
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) TILEWRIGHT_LOG_INVALID("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) TILEWRIGHT_LOG_INVALID("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON OP_LOGE_FOR_INVALID_SHAPEDIM
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) TILEWRIGHT_LOG_INVALID("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) TILEWRIGHT_LOG_INVALID("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON OP_LOGE_FOR_INVALID_SHAPESIZE
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) TILEWRIGHT_LOG_INVALID("sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) TILEWRIGHT_LOG_INVALID("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON OP_LOGE_FOR_INVALID_DTYPE
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) TILEWRIGHT_LOG_INVALID("types", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) TILEWRIGHT_LOG_INVALID("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON OP_LOGE_FOR_INVALID_FORMAT
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) TILEWRIGHT_LOG_INVALID("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) TILEWRIGHT_LOG_INVALID("list length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON OP_LOGE_FOR_INVALID_LISTSIZE
#define OP_LOGE_FOR_INVALID_TENSORNUM(...) TILEWRIGHT_LOG_INVALID("number of tensors", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM_WITH_REASON OP_LOGE_FOR_INVALID_TENSORNUM
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON OP_LOGE_FOR_INVALID_TENSORNUM
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE OP_LOGE_FOR_INVALID_DTYPE
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE OP_LOGE_FOR_INVALID_SHAPE
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT OP_LOGE_FOR_INVALID_FORMAT
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE OP_LOGE_FOR_INVALID_SHAPESIZE
#define OP_LOGE_WITH_INVALID_ATTR OP_LOGE_FOR_INVALID_VALUE
#define OP_LOGE_WITH_INVALID_ATTR_SIZE OP_LOGE_FOR_INVALID_LISTSIZE
#define OP_LOGE_WITH_INVALID_INPUT(op, name) ::tilewright::host::log_parts("invalid input ", name)
