#include "hostapi/registry.h"

#include <functional>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "compile/library.h"

namespace tilewright::hostapi {
namespace {

struct Loading {
  Registry registry;
  /// These run the user's code, which may need statics that the library initialises later.
  std::vector<std::function<void()>> declarations;
  std::vector<std::function<void()>> configurations;
};

/// The library that is being loaded, or was loaded last.
Loading* loading = nullptr;

host::ParameterRecord& record_of(ops::OpParamDef* parameter) {
  return *static_cast<host::ParameterRecord*>(parameter);
}

Attribute& attribute_of(ops::OpAttrDef* attribute) {
  return static_cast<host::AttributeRecord*>(attribute)->attribute;
}

host::ParameterRecord& named(std::deque<host::ParameterRecord>& parameters, const char* name) {
  for (host::ParameterRecord& parameter : parameters) {
    if (parameter.name == name) return parameter;
  }
  parameters.emplace_back().name = name;
  return parameters.back();
}

}  // namespace

const Registry& load_host_library(const std::string& path) {
  // A library's statics are initialised once, however many projects load it.
  static std::map<std::string, Loading> libraries;
  loading = &libraries[path];
  compile::load_library(path);
  try {
    for (const auto& declare : std::exchange(loading->declarations, {})) declare();
    for (const auto& configure : std::exchange(loading->configurations, {})) configure();
  } catch (const std::exception& error) {
    throw NoVerdict(Reason::CompileError, tr("the operator's OpDef throws an exception: {}",
                                             "算子的 OpDef 抛出异常：{}", to_utf8(error.what())));
  }
  return loading->registry;
}

}  // namespace tilewright::hostapi

namespace tilewright::host {

using hostapi::loading;

Functions& functions_of(const char* op) { return loading->registry.operators[op].functions; }

bool register_operator(void (*declare)()) {
  loading->declarations.emplace_back(declare);
  return true;
}

bool register_config(const char* op, const char* family, ops::OpAICoreConfig (*config)()) {
  loading->configurations.emplace_back(
      [=] { ops::OpAICoreDef(&loading->registry.operators[op]).AddConfig(family, config()); });
  return true;
}

bool register_tiling_data(const char* op, const optiling::TilingDef* (*sample)()) {
  // A host program's structs belong to no operator.
  if (loading == nullptr) return true;
  loading->declarations.emplace_back([=] {
    loading->registry.tiling_structs[sample()->GetTilingClassName()] = sample();
    if (op != nullptr) loading->registry.tiling_data[op] = sample();
  });
  return true;
}

}  // namespace tilewright::host

namespace ops {

using tilewright::Presence;
using tilewright::host::List;
using tilewright::host::ParameterLists;
using tilewright::hostapi::attribute_of;
using tilewright::hostapi::named;
using tilewright::hostapi::record_of;

OpParamDef& OpParamDef::ParamType(Option presence) {
  record_of(this).presence = presence == DYNAMIC    ? Presence::Dynamic
                             : presence == REQUIRED ? Presence::Required
                                                    : Presence::Optional;
  return *this;
}

OpParamDef& OpParamDef::DataType(Types types) {
  record_of(this).types.assign(types.begin(), types.end());
  return *this;
}

OpParamDef& OpParamDef::DataTypeList(Types types) {
  record_of(this).any_combination = true;
  return DataType(types);
}

OpParamDef& OpParamDef::Format(Formats formats) {
  record_of(this).formats.assign(formats.begin(), formats.end());
  return *this;
}

OpParamDef& OpParamDef::Follow(const char* name, FollowType what) {
  if (what == FollowType::ALL || what == FollowType::DTYPE) record_of(this).types_of = name;
  if (what == FollowType::ALL || what == FollowType::SHAPE) record_of(this).shape_of = name;
  return *this;
}

OpParamDef& OpParamDef::ValueDepend(Option option, DependScope /*scope*/) {
  record_of(this).host_reads_value = option != IGNORE;
  return *this;
}

OpParamDef& OpParamDef::InitValue(const ScalarVar& value) {
  record_of(this).initial = value.value;
  return *this;
}

OpParamDef& OpParamDef::OutputShapeDependOnCompute() {
  record_of(this).shape_from_kernel = true;
  return *this;
}

OpAttrDef& OpAttrDef::AttrType(Option presence) {
  attribute_of(this).required = presence == REQUIRED;
  return *this;
}

namespace {

OpAttrDef& with_default(OpAttrDef* attribute, tilewright::AttrValue value) {
  attribute_of(attribute).value = std::move(value);
  return *attribute;
}

template <class To, class From>
std::vector<To> vector_of(List<From> values) {
  return std::vector<To>(values.begin(), values.end());
}

}  // namespace

OpAttrDef& OpAttrDef::Bool(bool value) { return with_default(this, value); }
OpAttrDef& OpAttrDef::Float(float value) { return with_default(this, double{value}); }
OpAttrDef& OpAttrDef::Int(int64_t value) { return with_default(this, value); }
OpAttrDef& OpAttrDef::String(const char* value) {
  return with_default(this, std::string(value != nullptr ? value : ""));
}
OpAttrDef& OpAttrDef::floats(List<float> values) {
  return with_default(this, vector_of<double>(values));
}
OpAttrDef& OpAttrDef::integers(List<int64_t> values) {
  return with_default(this, vector_of<int64_t>(values));
}
OpAttrDef& OpAttrDef::bools(List<int64_t> values) {
  return with_default(this, vector_of<bool>(values));
}

OpAttrDef& OpAttrDef::rows(List<List<int64_t>> values) {
  std::vector<std::vector<int64_t>> rows;
  for (const List<int64_t> row : values) rows.push_back(vector_of<int64_t>(row));
  return with_default(this, rows);
}

OpAICoreConfig::OpAICoreConfig(const char* /*family*/) : parameters_(new ParameterLists) {}
OpAICoreConfig::OpAICoreConfig(const OpAICoreConfig& other)
    : parameters_(new ParameterLists(*other.parameters_)) {}
OpAICoreConfig::~OpAICoreConfig() { delete parameters_; }

OpAICoreConfig& OpAICoreConfig::operator=(const OpAICoreConfig& other) {
  if (this != &other) *parameters_ = *other.parameters_;
  return *this;
}

OpParamDef& OpAICoreConfig::Input(const char* name) { return named(parameters_->inputs, name); }
OpParamDef& OpAICoreConfig::Output(const char* name) { return named(parameters_->outputs, name); }

OpAICoreDef& OpAICoreDef::SetTiling(gert::OpImplRegisterV2::TilingKernelFunc tiling) {
  record_->functions.tiling = tiling;
  return *this;
}

OpAICoreDef& OpAICoreDef::AddConfig(const char* family, const OpAICoreConfig& config) {
  std::erase_if(record_->configs, [&](const auto& known) { return known.first == family; });
  record_->configs.emplace_back(family, *config.parameters_);
  return *this;
}

OpDef::OpDef(const char* name)
    : record_(&tilewright::hostapi::loading->registry.operators[name]), core_(record_) {
  record_->declared = true;
}

OpParamDef& OpDef::Input(const char* name) { return named(record_->parameters.inputs, name); }
OpParamDef& OpDef::Output(const char* name) { return named(record_->parameters.outputs, name); }

OpAttrDef& OpDef::Attr(const char* name) {
  for (auto& record : record_->attributes) {
    if (record.attribute.name == name) return record;
  }
  record_->attributes.emplace_back().attribute = {name, true, int64_t{0}};
  return record_->attributes.back();
}

OpDef& OpDef::SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc infer) {
  record_->functions.infer_type = infer;
  return *this;
}

OpDef& OpDef::SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc infer) {
  record_->functions.infer_shape = infer;
  return *this;
}

}  // namespace ops
