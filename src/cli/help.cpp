// The text of --help.
#include "cli/help.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "io/options.h"
#include "report/escape.h"

namespace tilewright::cli {
namespace {

constexpr int kWidth = 100;

/// The start of `text`, up to the first place where a line may break.
std::string_view first_word(std::string_view text) {
  size_t end = text.size();
  for (const std::string_view mark : {" ", "，", "、", "。", "："}) {
    if (const size_t at = text.find(mark); at < end) end = at + mark.size();
  }
  return text.substr(0, end);
}

/// `label`, then `text` wrapped in a column that starts at `indent`.
std::string row(std::string_view label, std::string_view text, size_t indent) {
  std::string result;
  std::string line = fmt::format("  {:<{}}", label, indent - 2);
  while (!text.empty()) {
    const std::string_view word = first_word(text);
    if (line.size() > indent && columns_of(line) + columns_of(trim(word)) > kWidth) {
      if (line.ends_with(' ')) line.pop_back();
      result += line + "\n";
      line.assign(indent, ' ');
    }
    line += word;
    text.remove_prefix(word.size());
  }
  return result + line + "\n";
}

std::string label_of(const Option& option) {
  std::string label(option.flag);
  if (!option.alias.empty()) label = fmt::format("{}, {}", option.alias, label);
  if (!option.value.empty()) label.append(" ").append(option.value);
  return option.repeats ? label + " ..." : label;
}

}  // namespace

std::string overview(Language language) {
  std::string rows;
  for (const commands::Command& command : commands::all_commands()) {
    rows += row(command.name, command.summary.in(language), 12);
  }
  return tr("Plan, explain, run and check the tiling of Ascend C operators, with no NPU.\n\n"
            "Usage: tilewright COMMAND [OPTIONS]\n\nCommands:\n{}\n"
            "Example:\n  tilewright check path/to/MyOperator\n\n"
            "Exit codes: 0 done, 1 a fault was found, 2 bad usage or input, 3 no verdict.\n"
            "See 'tilewright COMMAND --help' for a command's options, and "
            "'tilewright --version'.\n",
            "无需 NPU，即可规划、图解、运行和检查 Ascend C 算子的 Tiling。\n\n"
            "用法：tilewright 命令 [选项]\n\n命令：\n{}\n"
            "示例：\n  tilewright check path/to/MyOperator\n\n"
            "退出码：0 完成，1 发现错误，2 用法或输入有误，3 无法给出结论。\n"
            "用“tilewright 命令 --help”查看命令的选项，用“tilewright --version”查看版本。\n",
            rows)
      .in(language);
}

std::string usage(const commands::Command& command, Language language) {
  const std::vector<const Option*> options = options_of(command.name);
  std::string synopsis = fmt::format("tilewright {}", command.name);
  size_t widest = 0;
  for (const Option* option : options) {
    widest = std::max(widest, label_of(*option).size());
    if (option->required) {
      synopsis.append(" ").append(label_of(*option));
    } else if (option->is_positional()) {
      synopsis += fmt::format(" [{}]", option->flag);
    }
  }
  std::string rows;
  for (const Option* option : options) {
    rows += row(label_of(*option), option->help.in(language), widest + 4);
  }
  std::string examples;
  for (const std::string_view line : split(command.examples, '\n')) {
    examples += fmt::format("  {}\n", line);
  }
  return tr("{}\n\nUsage: {} [OPTIONS]\n\n{}\nExample:\n{}",
            "{}\n\n用法：{} [选项]\n\n{}\n示例：\n{}", command.summary.in(language), synopsis, rows,
            examples)
      .in(language);
}

}  // namespace tilewright::cli
