// What a host library declares as it is loaded.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/signature.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace tilewright::host {

struct ParameterRecord : ops::OpParamDef {
  std::string name;
  std::optional<Presence> presence;
  std::vector<ge::DataType> types;
  bool any_combination = false;  ///< DataTypeList: each type goes with all those of the others.
  std::vector<ge::Format> formats;
  std::string types_of;  ///< The inputs that it follows.
  std::string shape_of;
  bool host_reads_value = false;
  bool shape_from_kernel = false;
  std::optional<double> initial;
};

struct AttributeRecord : ops::OpAttrDef {
  Attribute attribute;
};

/// Deques, since the operator holds references to their elements.
struct ParameterLists {
  std::deque<ParameterRecord> inputs;
  std::deque<ParameterRecord> outputs;
};

struct OperatorRecord {
  bool declared = false;
  ParameterLists parameters;
  std::deque<AttributeRecord> attributes;
  std::vector<std::pair<std::string, ParameterLists>> configs;
  Functions functions;
};

}  // namespace tilewright::host

namespace tilewright::hostapi {

struct Registry {
  std::map<std::string, host::OperatorRecord> operators;
  std::map<std::string, const optiling::TilingDef*>
      tiling_data;  ///< By the name it is registered for.
  std::map<std::string, const optiling::TilingDef*> tiling_structs;  ///< All, by their own names.
};

/// Loads a host library and runs its declarations.
const Registry& load_host_library(const std::string& path);

}  // namespace tilewright::hostapi
