// tilewright build: compiles and loads an operator, and prints what it declares.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "cases/attribute.h"
#include "cases/case_maker.h"
#include "cli/operator_options.h"
#include "pool/runner.h"
#include "report/escape.h"
#include "report/json.h"
#include "report/text_table.h"

namespace tilewright::cli {
namespace {

constexpr const char* kPresences[] = {"required", "optional", "dynamic"};

struct Built {
  const Signature& signature;
  std::string soc;
  std::vector<int> columns;
  std::vector<uint64_t> keys;
};

const char* name_of(Presence presence) { return kPresences[static_cast<int>(presence)]; }

std::vector<std::string> types_of(const Parameter& parameter, const std::vector<int>& columns) {
  std::vector<std::string> types;
  types.reserve(columns.size());
  for (const int column : columns) types.emplace_back(name_of(parameter.dtypes[column]));
  return types;
}

Json parameters_json(const std::vector<Parameter>& parameters, const std::vector<int>& columns) {
  Json list = Json::array();
  for (const Parameter& one : parameters) {
    list.push_back({{"name", one.name},
                    {"presence", name_of(one.presence)},
                    {"dtypes", types_of(one, columns)}});
  }
  return list;
}

Json built_json(const Built& built) {
  Json attributes = Json::array();
  for (const Attribute& one : built.signature.attributes) {
    const Json value = std::visit([](const auto& any) { return Json(any); }, one.value);
    attributes.push_back({{"name", one.name},
                          {"type", type_name(one.value)},
                          {"required", one.required},
                          {"default", one.required ? Json() : value}});
  }
  return {{"operator", built.signature.name},
          {"soc", built.soc},
          {"inputs", parameters_json(built.signature.inputs, built.columns)},
          {"outputs", parameters_json(built.signature.outputs, built.columns)},
          {"attributes", attributes},
          {"socs", built.signature.families},
          {"tiling_keys", built.keys}};
}

/// The first few, and how many are left.
std::string some_of(std::vector<std::string> items) {
  constexpr size_t kMostShown = 12;
  if (items.size() <= kMostShown) return join(items, ", ");
  const size_t left = items.size() - kMostShown;
  items.resize(kMostShown);
  return fmt::format("{} and {} more", join(items, ", "), left);
}

void add_parameters(std::vector<TextRow>& rows, const char* role,
                    const std::vector<Parameter>& parameters, const std::vector<int>& columns) {
  for (const Parameter& one : parameters) {
    std::string text = some_of(types_of(one, columns));
    if (one.presence != Presence::Required) text += fmt::format(" ({})", name_of(one.presence));
    if (one.host_reads_value) text += " (the host reads its value)";
    rows.push_back({role, printable(one.name), text});
  }
}

std::string built_text(const Built& built) {
  const Signature& signature = built.signature;
  std::vector<TextRow> rows;
  add_parameters(rows, "input", signature.inputs, built.columns);
  add_parameters(rows, "output", signature.outputs, built.columns);
  for (const Attribute& one : signature.attributes) {
    const std::string value = one.required ? "required" : "default " + to_text(one.value);
    rows.push_back({"attribute", printable(one.name),
                    printable(fmt::format("{}, {}", type_name(one.value), value))});
  }
  rows.push_back({"chips", "", printable(join(signature.families, ", "))});
  std::vector<std::string> keys;
  keys.reserve(built.keys.size());
  for (const uint64_t key : built.keys) keys.push_back(std::to_string(key));
  if (!keys.empty()) rows.push_back({"tiling keys", "", some_of(keys)});
  return fmt::format("{} builds and loads for {}\n{}", signature.name, built.soc,
                     text_table(rows, "<<<"));
}

Exit build(const Arguments& arguments) {
  const Settings settings = settings_of(arguments);
  Runner runner(settings.project);
  // Nothing runs, so no attribute needs a value.
  Signature lenient = runner.signature();
  for (Attribute& attribute : lenient.attributes) attribute.required = false;
  const CaseMaker maker(settings, lenient);

  Built built{runner.signature(), maker.platform().soc, maker.columns()};
  const std::string_view family = find_soc(built.soc).family;
  const auto declared = [&](int column) { return built.signature.declares(family, column); };
  if (std::ranges::any_of(built.columns, declared))
    std::erase_if(built.columns, std::not_fn(declared));
  std::vector<Variant> variants;
  variants.reserve(built.columns.size());
  for (const int column : built.columns) variants.push_back({built.soc, column});
  built.keys = runner.prepare(variants);
  arguments.json() ? print_json(built_json(built)) : fmt::print("{}", built_text(built));
  return Exit::Done;
}

Command describe() {
  return {"build",
          "Compile and load an operator without running it, and print what it declares",
          "tilewright build operators/addcdiv",
          operator_options({}),
          build,
          6};
}

const Registration kBuild(describe);

}  // namespace
}  // namespace tilewright::cli
