// tilewright build: compiles and loads an operator, and prints what it declares.
#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/text.h"
#include "cases/attribute.h"
#include "commands/command.h"
#include "commands/compile_commands.h"
#include "commands/operator.h"
#include "commands/program.h"
#include "report/escape.h"
#include "report/text_table.h"

namespace tilewright::commands {
namespace {

constexpr const char* kPresences[] = {"required", "optional", "dynamic"};

struct Built : Result {
  Signature signature;
  std::string soc;
  std::vector<int> combinations;
  std::vector<uint64_t> keys;
  Compilers compilers;

  [[nodiscard]] Json json(Language language) const override;
  [[nodiscard]] std::string text(Language language, Colour colour) const override;
};

const char* name_of(Presence presence) { return kPresences[static_cast<int>(presence)]; }

std::vector<std::string> types_of(const Parameter& parameter,
                                  const std::vector<int>& combinations) {
  std::vector<std::string> types;
  types.reserve(combinations.size());
  for (const int combination : combinations)
    types.emplace_back(name_of(parameter.dtypes[combination]));
  return types;
}

Json parameters_json(const std::vector<Parameter>& parameters,
                     const std::vector<int>& combinations) {
  Json list = Json::array();
  for (const Parameter& one : parameters) {
    list.push_back({{"name", one.name},
                    {"presence", name_of(one.presence)},
                    {"dtypes", types_of(one, combinations)}});
  }
  return list;
}

Json Built::json(Language /*language*/) const {
  Json attributes = Json::array();
  for (const Attribute& one : signature.attributes) {
    const Json value = std::visit([](const auto& any) { return Json(any); }, one.value);
    attributes.push_back({{"name", one.name},
                          {"type", type_name(one.value)},
                          {"required", one.required},
                          {"default", one.required ? Json() : value}});
  }
  return {{"operator", signature.name},
          {"soc", soc},
          {"inputs", parameters_json(signature.inputs, combinations)},
          {"outputs", parameters_json(signature.outputs, combinations)},
          {"attributes", attributes},
          {"socs", signature.families},
          {"tiling_keys", keys},
          {"compiler", {{"host", compilers.host}, {"kernel", compilers.kernel}}}};
}

/// The first few, and how many are left.
Prose some_of(std::vector<std::string> items) {
  constexpr size_t kMostShown = 12;
  if (items.size() <= kMostShown) return verbatim(join(items, ", "));
  const size_t left = items.size() - kMostShown;
  items.resize(kMostShown);
  return tr("{} and {} more", "{}，另有 {} 个", join(items, ", "), left);
}

Prose parameter_text(const Parameter& parameter, const std::vector<int>& combinations) {
  Prose text = some_of(types_of(parameter, combinations));
  if (parameter.presence == Presence::Optional) text += tr(" (optional)", "（可选）");
  if (parameter.presence == Presence::Dynamic) text += tr(" (dynamic)", "（动态）");
  if (parameter.host_reads_value) text += tr(" (the host reads its value)", "（Host 侧读取其值）");
  return text;
}

std::string Built::text(Language language, Colour /*colour*/) const {
  std::vector<TextRow> rows;
  const auto add = [&](const Prose& role, std::string_view name, const Prose& value) {
    rows.push_back({role.in(language), printable(name), printable(value.in(language))});
  };
  for (const Parameter& one : signature.inputs) {
    add(tr("input", "输入"), one.name, parameter_text(one, combinations));
  }
  for (const Parameter& one : signature.outputs) {
    add(tr("output", "输出"), one.name, parameter_text(one, combinations));
  }
  for (const Attribute& one : signature.attributes) {
    const Prose value =
        one.required ? tr("required", "必选") : tr("default {}", "默认值 {}", to_text(one.value));
    add(tr("attribute", "属性"), one.name, tr("{}, {}", "{}，{}", type_text(one.value), value));
  }
  add(tr("chips", "芯片"), "", verbatim(join(signature.families, ", ")));
  std::vector<std::string> key_texts;
  key_texts.reserve(keys.size());
  for (const uint64_t key : keys) key_texts.push_back(std::to_string(key));
  if (!keys.empty()) add(tr("tiling keys", "tiling key"), "", some_of(key_texts));
  add(tr("compiler", "编译器"), "",
      compilers.host == compilers.kernel
          ? verbatim(compilers.host)
          : tr("{} for the host, {} for the kernel", "Host 侧为 {}，核函数为 {}", compilers.host,
               compilers.kernel));
  return tr("{} builds and loads for {}\n", "{} 已针对 {} 编译并加载成功\n", signature.name, soc)
             .in(language) +
         text_table(rows, "<<<");
}

}  // namespace

std::unique_ptr<Result> build(const Request& request) {
  const std::optional<std::string> commands = request.text("--compile-commands");
  if (commands) require_writable(*commands);
  if (const auto program = program_of(request, "build"))
    return build_program_command(request, *program);
  const Settings settings = settings_of(request);
  const std::shared_ptr<Runner> runner = runner_of(request, settings);
  // Nothing runs, so no attribute needs a value.
  Signature lenient = runner->signature();
  for (Attribute& attribute : lenient.attributes) attribute.required = false;
  const CaseMaker maker(settings, lenient);

  auto result = std::make_unique<Built>();
  result->signature = runner->signature();
  result->soc = maker.platform().soc;
  result->combinations = maker.combinations();
  const std::string_view family = find_soc(result->soc).family;
  const auto declared = [&](int combination) { return lenient.declares(family, combination); };
  if (std::ranges::any_of(result->combinations, declared)) {
    std::erase_if(result->combinations, std::not_fn(declared));
  }
  std::vector<Variant> variants;
  variants.reserve(result->combinations.size());
  for (const int combination : result->combinations) variants.push_back({result->soc, combination});
  // Before the kernel is built, since one with errors needs the editor most.
  if (commands) {
    write_compile_commands(*commands, lenient.name, runner->sources(variants.front()));
    request.on_note(tr("wrote {}", "已写入 {}", *commands));
  }
  result->keys = runner->prepare(variants);
  result->compilers = runner->compilers();
  note_compiler(request, *runner);
  return result;
}

}  // namespace tilewright::commands
