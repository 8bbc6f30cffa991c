#include "compile/build_files.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <vector>

#include "base/cmake_syntax.h"
#include "base/file.h"
#include "base/text.h"

namespace tilewright::compile {
namespace {

/// A command's name and then the words of its arguments, in lower case.
std::vector<std::string> lower_words_of(const CmakeCommand& command) {
  std::vector<std::string> words = {command.name};
  for (CmakeArgument argument : command.arguments) {
    std::ranges::replace_if(
        argument.text,
        [](char letter) {
          return letter == ';' || letter == '"' ||
                 std::isspace(static_cast<unsigned char>(letter)) != 0;
        },
        ' ');
    for (const std::string_view word : split(argument.text, ' ')) {
      if (!word.empty()) words.push_back(lower_case(word));
    }
  }
  return words;
}

std::optional<bool> auto_sync_in(const std::vector<std::string>& command, std::string_view op,
                                 std::string_view family) {
  std::optional<bool> setting;
  std::optional<bool> for_family;
  for (size_t at = 1; at < command.size(); ++at) {
    const std::string& word = command[at];
    if (word == "--cce-auto-sync" || word == "--cce-auto-sync=on") setting = true;
    if (word == "--cce-auto-sync=off") setting = false;
    if (command[at - 1] == "auto_sync") setting = word != "false";
    // A chip may be named in full, as Ascend910B4, and ascend910 is a family of its own.
    if (word.starts_with("ascend")) {
      const bool names_it =
          word.starts_with(family) && (word.size() == family.size() || family != "ascend910");
      for_family = for_family.value_or(false) || names_it;
    }
  }
  const auto has = [&](std::string_view word) { return std::ranges::count(command, word) != 0; };
  if (!setting || ((has("compute_unit") || has("compute_units")) && for_family == false))
    return std::nullopt;
  const bool names_operators =
      command[0].ends_with("add_ops_compile_options") || command[0] == "npu_op_kernel_options";
  const auto is_variable = [](const std::string& word) { return word.starts_with("${"); };
  const bool for_op =
      has("all") || has(lower_case(op)) ||
      std::any_of(command.begin(), std::ranges::find(command, "options"), is_variable);
  return !names_operators || for_op ? setting : std::nullopt;
}

/// The open repositories list their operators in one file, with one setting or one for each family.
std::optional<bool> auto_sync_in_config(const std::string& text, std::string_view op,
                                        const std::string& family) {
  std::optional<bool> setting;
  for (const nlohmann::json& entry : nlohmann::json::parse(text, nullptr, false, true)) {
    if (!entry.contains("name") || entry["name"] != op || !entry.contains("auto_sync")) continue;
    const nlohmann::json units = entry.value("compute_units", nlohmann::json::array({family}));
    if (std::count(units.begin(), units.end(), family) == 0) continue;
    const nlohmann::json& given = entry["auto_sync"];
    const nlohmann::json& value = given.contains(family) ? given[family] : given;
    if (value.is_boolean()) setting = value.get<bool>();
  }
  return setting;
}

}  // namespace

bool synchronises_automatically(const std::string& dir, std::string_view op,
                                std::string_view family) {
  std::optional<bool> setting;
  for (const char* below : {"", "/op_host", "/op_kernel"}) {
    const std::string text = try_read_text(dir + below + "/CMakeLists.txt").value_or("");
    for (const CmakeCommand& command : parse_cmake(text)) {
      if (const std::optional<bool> its = auto_sync_in(lower_words_of(command), op, family))
        setting = its;
    }
  }
  for (std::filesystem::path folder = dir; !setting && folder.has_relative_path();) {
    folder = folder.parent_path();
    const auto text = try_read_text(folder / "scripts/kernel/binary_config/ascendc_config.json");
    if (text) return auto_sync_in_config(*text, op, std::string(family)).value_or(true);
  }
  return setting.value_or(true);
}

}  // namespace tilewright::compile
