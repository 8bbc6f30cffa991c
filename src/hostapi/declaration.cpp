#include "hostapi/declaration.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/soc.h"
#include "graph/utils/type_utils.h"
#include "hostapi/registry.h"

namespace tilewright::hostapi {

using compile::Declaration;
using compile::dtype_of;

namespace {

using Records = std::deque<host::ParameterRecord>;

/// A chip's configuration replaces what it sets, and may add parameters.
void overlay(Records& records, const Records& changes) {
  for (const host::ParameterRecord& change : changes) {
    const auto record = std::ranges::find(records, change.name, &host::ParameterRecord::name);
    if (record == records.end()) {
      records.push_back(change);
    } else if (!change.types.empty()) {
      record->types = change.types;
      record->formats = change.formats;
      record->any_combination = change.any_combination;
    }
  }
}

struct Combination {
  std::vector<ge::DataType> types;  ///< Of the inputs, then the outputs.
  std::vector<ge::Format> formats;
};

/// A list that is shorter than the others repeats its last entry.
template <class T>
T entry_of(const std::vector<T>& list, size_t index, T otherwise) {
  return list.empty() ? otherwise : list[std::min(index, list.size() - 1)];
}

std::vector<Combination> combinations_of(const host::ParameterLists& lists) {
  constexpr size_t kMostCombinations = 4096;
  Records all = lists.inputs;
  all.insert(all.end(), lists.outputs.begin(), lists.outputs.end());
  size_t listed = 1;
  for (const auto& one : all) listed = std::max(listed, one.any_combination ? 0 : one.types.size());
  size_t count = listed;
  for (const auto& one : all) {
    if (one.any_combination) count = std::min(kMostCombinations, count * one.types.size());
  }
  std::vector<Combination> combinations(count);
  for (size_t i = 0; i < count; ++i) {
    size_t rest = i / listed;
    for (const auto& one : all) {
      const size_t choice = one.any_combination ? rest % one.types.size() : i % listed;
      if (one.any_combination) rest /= one.types.size();
      combinations[i].types.push_back(entry_of(one.types, choice, ge::DT_UNDEFINED));
      combinations[i].formats.push_back(entry_of(one.formats, i % listed, ge::FORMAT_ND));
    }
    for (size_t at = 0; at < all.size(); ++at) {
      const auto leader = std::ranges::find(all, all[at].types_of, &host::ParameterRecord::name);
      if (leader != all.end())
        combinations[i].types[at] = combinations[i].types[leader - all.begin()];
    }
  }
  return combinations;
}

std::vector<Parameter> parameters_of(const Records& records) {
  std::vector<Parameter> parameters;
  for (const auto& one : records) {
    parameters.push_back({one.name,
                          one.presence.value_or(Presence::Required),
                          {},
                          one.host_reads_value,
                          one.initial});
  }
  return parameters;
}

/// The parameters as each family that kernels run on declares them.
std::vector<std::pair<std::string, host::ParameterLists>> runnable_configs(
    const host::OperatorRecord& record) {
  std::vector<std::pair<std::string, host::ParameterLists>> configs;
  for (const auto& [family, changes] : record.configs) {
    const auto socs = socs_of({&family, 1});
    if (socs.empty() || !socs[0]->runs()) continue;
    host::ParameterLists& lists = configs.emplace_back(socs[0]->family, record.parameters).second;
    overlay(lists.inputs, changes.inputs);
    overlay(lists.outputs, changes.outputs);
  }
  if (configs.empty()) configs.emplace_back("", record.parameters);
  // The first type combination is the default one, so it has to suit the default chip.
  std::stable_partition(configs.begin(), configs.end(),
                        [](const auto& config) { return config.first == "ascend910b"; });
  return configs;
}

void add_combination(Declaration& declaration, const Combination& combination) {
  Signature& signature = declaration.signature;
  auto type = combination.types.begin();
  for (Parameter& input : signature.inputs) input.dtypes.push_back(dtype_of(*type++));
  for (Parameter& output : signature.outputs) output.dtypes.push_back(dtype_of(*type++));
  declaration.formats.push_back(combination.formats);
  ++signature.combinations;
}

void add_combinations(Declaration& declaration, const host::OperatorRecord& record) {
  Signature& signature = declaration.signature;
  std::map<std::vector<ge::DataType>, int> known;
  std::map<std::string, std::set<int>> of_family;
  ge::DataType unmodelled = ge::DT_UNDEFINED;
  for (const auto& [family, lists] : runnable_configs(record)) {
    for (const Combination& combination : combinations_of(lists)) {
      if (const auto odd = std::ranges::find(combination.types, DType::None, dtype_of);
          odd != combination.types.end()) {
        unmodelled = *odd;
      } else if (combination.types.size() == signature.inputs.size() + signature.outputs.size()) {
        const auto [place, is_new] = known.try_emplace(combination.types, signature.combinations);
        if (is_new) add_combination(declaration, combination);
        // Of type combinations that differ only in format, the plain one suits a tensor of any
        // shape.
        std::vector<ge::Format>& formats = declaration.formats[place->second];
        if (std::ranges::count(combination.formats, ge::FORMAT_ND) >
            std::ranges::count(formats, ge::FORMAT_ND))
          formats = combination.formats;
        of_family[family].insert(place->second);
      }
    }
  }
  for (const auto& [family, combinations] : of_family) {
    for (int combination = 0; combination < signature.combinations; ++combination) {
      if (!combinations.contains(combination))
        signature.undeclared.emplace_back(family, combination);
    }
  }
  if (signature.combinations != 0) return;
  if (unmodelled == ge::DT_UNDEFINED) {
    throw NoVerdict(Reason::CompileError, tr("{} has an input or output with no DataType",
                                             "{} 有输入或输出没有设置 DataType", signature.name));
  }
  throw NoVerdict(Reason::NotModelled,
                  tr("{} needs the type {}, which Tilewright does not model",
                     "{} 需要数据类型 {}，Tilewright 对此尚未建模", signature.name,
                     ge::TypeUtils::DataTypeToSerialString(unmodelled)));
}

}  // namespace

Declaration declaration_of(const std::string& name, const host::OperatorRecord& record) {
  const host::ParameterLists lists = runnable_configs(record)[0].second;
  Declaration declaration{{name, parameters_of(lists.inputs), parameters_of(lists.outputs)}};
  Signature& signature = declaration.signature;
  for (size_t i = 0; i < std::min<size_t>(signature.inputs.size(), 64); ++i) {
    if ((record.functions.inputs_read >> i & 1) != 0) signature.inputs[i].host_reads_value = true;
  }
  for (const auto& output : lists.outputs) {
    const auto leader =
        std::ranges::find(lists.inputs, output.shape_of, &host::ParameterRecord::name);
    auto& source = declaration.shape_sources.emplace_back();
    if (leader != lists.inputs.end()) source = static_cast<int>(leader - lists.inputs.begin());
    declaration.shapes_from_kernel |= output.shape_from_kernel;
  }
  for (const auto& one : record.attributes) signature.attributes.push_back(one.attribute);
  for (const auto& config : record.configs) signature.families.push_back(config.first);
  add_combinations(declaration, record);
  return declaration;
}

}  // namespace tilewright::hostapi
