// The table of commands.
#include "commands/command.h"

#include <string>
#include <vector>

namespace tilewright::commands {
namespace {

constexpr Command kCommands[] = {
    {"plan",
     plan,
     {"Split a tensor between cores and into tiles", "把张量切分到各核，再切成切块"},
     "tilewright plan --shape 1000,1001 --dtype float32 --inputs 3\n"
     "tilewright plan --shape 4,3 --cores 5 --tile-blocks 2 --align 1 --policy classic"},
    {"explain",
     explain,
     {"Draw a plan, or the copies that an operator makes", "画出切分方案，或算子的数据搬运"},
     "tilewright explain --shape 4,3 --cores 5 --align 1\n"
     "tilewright explain --shape 1000,1001 --lang zh -o tiling.html\n"
     "tilewright explain operators/addcdiv --shape 1000,1001 -o addcdiv.svg"},
    {"run",
     run,
     {"Run an operator once on virtual cores, and check what it does",
      "在虚拟核上运行一次算子，并检查它的行为"},
     "tilewright run operators/addcdiv --shape 8,2049 --dtype float16\n"
     "tilewright run add.asc -D LENGTH=1000 -- ARGUMENTS OF ITS MAIN\n"
     "tilewright run AddCustom --input x=x.npy --input y=y.npy --expect z=golden.npy"},
    {"check",
     check,
     {"Find the smallest shape that breaks an operator, on all its types and chips",
      "在算子的所有数据类型和芯片上，找出使它出错的最小形状"},
     "tilewright check operators/addcdiv\n"
     "tilewright check LayerNorm --shape x=m,n --shape gamma=n --dim n=8..4096:8 --sarif "
     "out.sarif"},
    {"profile",
     profile,
     {"Predict an operator's time on the chip, and what would shorten it",
      "预测算子在芯片上的耗时，并指出如何缩短"},
     "tilewright profile operators/addcdiv --shape 8,2048 --trace addcdiv.json"},
    {"build",
     build,
     {"Compile and load an operator without running it, and print what it declares",
      "编译并加载算子但不运行，打印它的声明"},
     "tilewright build operators/addcdiv"},
    {"new",
     new_operator,
     {"Write an operator project from a formula", "根据公式生成算子工程"},
     "tilewright new Addcdiv --expr 'y = x + value * a / b' --scalar value"},
    {"socs", socs, {"List the chips", "列出芯片"}, "tilewright socs"},
    {"rules",
     rules,
     {"List the kinds of finding, and their rules", "列出问题的类别及其规则"},
     "tilewright rules"},
};

}  // namespace

std::span<const Command> all_commands() { return kCommands; }

const Command& find_command(std::string_view name) {
  std::vector<std::string> known;
  for (const Command& command : kCommands) {
    if (command.name == name) return command;
    known.emplace_back(command.name);
  }
  throw BadInput(unknown_name(tr("command", "命令"), name, known));
}

}  // namespace tilewright::commands
