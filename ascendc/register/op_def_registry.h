// OpDef, with which an operator declares its parameters, types and chips. The worker keeps the
// data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "graph/types.h"
#include "register/op_impl_registry.h"
#include "tilewright_abi/types.h"
#include "tilewright_host/graph_operator.h"

namespace tilewright::host {

/// A braced list or a vector, for the length of one call. Cheaper to compile than a vector.
template <class T>
class List {
 public:
  List(const std::initializer_list<T>& values) : begin_(values.begin()), end_(values.end()) {}
  template <class Allocator>
  List(const std::vector<T, Allocator>& values)
      : begin_(values.data()), end_(begin_ + values.size()) {}
  const T* begin() const { return begin_; }
  const T* end() const { return end_; }

 private:
  const T* begin_;
  const T* end_;
};

struct OperatorRecord;
struct ParameterLists;

}  // namespace tilewright::host

/// A setting that only the vendor's graph compiler, packaging or documentation reads.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define TILEWRIGHT_NO_EFFECT(Class, Method, ...) \
  Class& Method(__VA_ARGS__) { return *this; }

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class DependScope : uint32_t { ALL, TILING, INVALID_SCOPE };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE, INVALID_TYPE };
enum class FormatCheckOption : uint32_t { DEFAULT, STRICT, MAX };
enum class CommentSection : uint32_t {
  CATEGORY,
  BRIEF,
  CONSTRAINTS,
  RESTRICTIONS,
  SEE,
  THIRDPARTYFWKCOMPAT
};
enum class ScalarType : uint32_t {
  UINT64,
  INT64,
  UINT32,
  INT32,
  UINT16,
  INT16,
  UINT8,
  INT8,
  FLOAT32,
  FLOAT16
};

struct ScalarVar {
  template <class T>
  ScalarVar(ScalarType /*type*/, T number) : value(static_cast<double>(number)) {}
  double value;
};

class TILEWRIGHT_EXPORT OpParamDef {
  using Types = tilewright::host::List<ge::DataType>;
  using Formats = tilewright::host::List<ge::Format>;

 public:
  OpParamDef& ParamType(Option presence);
  OpParamDef& DataType(Types types);
  OpParamDef& DataTypeList(Types types);
  OpParamDef& Format(Formats formats);
  OpParamDef& FormatList(Formats formats) { return Format(formats); }
  OpParamDef& Follow(const char* name, FollowType what = FollowType::ALL);
  OpParamDef& ValueDepend(Option option, DependScope scope = DependScope::ALL);
  OpParamDef& InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT64, value)); }
  OpParamDef& InitValue(const ScalarVar& value);
  OpParamDef& InitValue(tilewright::host::List<ScalarVar> values) {
    return InitValue(*values.begin());
  }
  OpParamDef& OutputShapeDependOnCompute();

  TILEWRIGHT_NO_EFFECT(OpParamDef, UnknownShapeFormat, Formats)
  TILEWRIGHT_NO_EFFECT(OpParamDef, UnknownShapeFormatList, Formats)
  TILEWRIGHT_NO_EFFECT(OpParamDef, DataTypeForBinQuery, Types)
  TILEWRIGHT_NO_EFFECT(OpParamDef, FormatForBinQuery, Formats)
  TILEWRIGHT_NO_EFFECT(OpParamDef, AutoContiguous, )
  TILEWRIGHT_NO_EFFECT(OpParamDef, IgnoreContiguous, )
  TILEWRIGHT_NO_EFFECT(OpParamDef, Scalar, )
  TILEWRIGHT_NO_EFFECT(OpParamDef, ScalarList, )
  TILEWRIGHT_NO_EFFECT(OpParamDef, To, ge::DataType)
  TILEWRIGHT_NO_EFFECT(OpParamDef, To, const char*)
  TILEWRIGHT_NO_EFFECT(OpParamDef, Version, uint32_t)
  TILEWRIGHT_NO_EFFECT(OpParamDef, Comment, const char*)

 protected:
  // Only the worker's records derive from it.
  OpParamDef() = default;
  OpParamDef(const OpParamDef&) = default;
  OpParamDef& operator=(const OpParamDef&) = default;
};

class TILEWRIGHT_EXPORT OpAttrDef {
 public:
  OpAttrDef& AttrType(Option presence);
  OpAttrDef& Bool(bool value = false);
  OpAttrDef& Float(float value = 0);
  OpAttrDef& Int(int64_t value = 0);
  OpAttrDef& String(const char* value = "");
  OpAttrDef& ListFloat(const std::vector<float>& values = {}) { return floats(values); }
  OpAttrDef& ListInt(const std::vector<int64_t>& values = {}) { return integers(values); }
  OpAttrDef& ListBool(const std::vector<bool>& values = {}) {
    return bools(std::vector<int64_t>(values.begin(), values.end()));
  }
  OpAttrDef& ListListInt(const std::vector<std::vector<int64_t>>& values = {}) {
    return rows(std::vector<tilewright::host::List<int64_t>>(values.begin(), values.end()));
  }
  TILEWRIGHT_NO_EFFECT(OpAttrDef, Version, uint32_t)
  TILEWRIGHT_NO_EFFECT(OpAttrDef, Comment, const char*)

 protected:
  OpAttrDef() = default;
  OpAttrDef(const OpAttrDef&) = default;
  OpAttrDef& operator=(const OpAttrDef&) = default;

 private:
  OpAttrDef& floats(tilewright::host::List<float> values);
  OpAttrDef& integers(tilewright::host::List<int64_t> values);
  OpAttrDef& bools(tilewright::host::List<int64_t> values);
  OpAttrDef& rows(tilewright::host::List<tilewright::host::List<int64_t>> values);
};

/// What differs on one family of chips.
class TILEWRIGHT_EXPORT OpAICoreConfig {
 public:
  explicit OpAICoreConfig(const char* family);
  OpAICoreConfig() : OpAICoreConfig("") {}
  OpAICoreConfig(const OpAICoreConfig& other);
  OpAICoreConfig& operator=(const OpAICoreConfig& other);
  ~OpAICoreConfig();

  OpParamDef& Input(const char* name);
  OpParamDef& Output(const char* name);
  TILEWRIGHT_NO_EFFECT(OpAICoreConfig, ExtendCfgInfo, const char*, const char*)
  TILEWRIGHT_NO_EFFECT(OpAICoreConfig, DynamicCompileStaticFlag, bool)
  TILEWRIGHT_NO_EFFECT(OpAICoreConfig, DynamicFormatFlag, bool)
  TILEWRIGHT_NO_EFFECT(OpAICoreConfig, DynamicRankSupportFlag, bool)
  TILEWRIGHT_NO_EFFECT(OpAICoreConfig, DynamicShapeSupportFlag, bool)
  TILEWRIGHT_NO_EFFECT(OpAICoreConfig, NeedCheckSupportFlag, bool)
  TILEWRIGHT_NO_EFFECT(OpAICoreConfig, PrecisionReduceFlag, bool)

 private:
  friend class OpAICoreDef;
  tilewright::host::ParameterLists* parameters_;
};

class TILEWRIGHT_EXPORT OpAICoreDef {
 public:
  explicit OpAICoreDef(tilewright::host::OperatorRecord* record) : record_(record) {}
  OpAICoreDef& SetTiling(gert::OpImplRegisterV2::TilingKernelFunc tiling);
  OpAICoreDef& AddConfig(const char* family, const OpAICoreConfig& config = {});
  TILEWRIGHT_NO_EFFECT(OpAICoreDef, SetCheckSupport, optiling::OP_CHECK_FUNC)
  TILEWRIGHT_NO_EFFECT(OpAICoreDef, SetOpSelectFormat, optiling::OP_CHECK_FUNC)
  TILEWRIGHT_NO_EFFECT(OpAICoreDef, SetOpSupportInfo, optiling::OP_CHECK_FUNC)
  TILEWRIGHT_NO_EFFECT(OpAICoreDef, SetOpSpecInfo, optiling::OP_CHECK_FUNC)
  TILEWRIGHT_NO_EFFECT(OpAICoreDef, SetParamGeneralize, optiling::PARAM_GENERALIZE_FUNC)
  TILEWRIGHT_NO_EFFECT(OpAICoreDef, LaunchWithZeroEleOutputTensors, bool)

 private:
  tilewright::host::OperatorRecord* record_;
};

class TILEWRIGHT_EXPORT OpDef {
 public:
  explicit OpDef(const char* name);
  OpParamDef& Input(const char* name);
  OpParamDef& Output(const char* name);
  OpAttrDef& Attr(const char* name);
  OpAICoreDef& AICore() { return core_; }
  OpDef& SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc infer);
  TILEWRIGHT_NO_EFFECT(OpDef, SetInferShapeRange, gert::OpImplRegisterV2::InferShapeRangeKernelFunc)
  OpDef& SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc infer);
  TILEWRIGHT_NO_EFFECT(OpDef, FormatMatchMode, FormatCheckOption)
  TILEWRIGHT_NO_EFFECT(OpDef, Comment, CommentSection, const char*)
  TILEWRIGHT_NO_EFFECT(OpDef, EnableFallBack, )

 private:
  tilewright::host::OperatorRecord* record_;
  OpAICoreDef core_;
};

}  // namespace ops

#undef TILEWRIGHT_NO_EFFECT

namespace tilewright::host {

/// `declare` runs once the whole library is loaded. Configurations run after the declarations.
TILEWRIGHT_EXPORT bool register_operator(void (*declare)());
TILEWRIGHT_EXPORT bool register_config(const char* op, const char* family,
                                       ops::OpAICoreConfig (*config)());

}  // namespace tilewright::host

#define OP_ADD(op, ...)                      \
  static const bool TILEWRIGHT_UNIQUE_NAME = \
      ::tilewright::host::register_operator([] { op tilewright_definition(#op); })

#define REGISTER_OP_AICORE_CONFIG(op, family, ...) \
  static const bool TILEWRIGHT_UNIQUE_NAME =       \
      ::tilewright::host::register_config(#op, #family, __VA_ARGS__)
