// The table of options. A row gives an option its flag, its help, its key in tilewright.toml and
// its keyword in Python.
#include "io/options.h"

#include <algorithm>

#include "base/text.h"
#include "io/number.h"
#include "io/setting_values.h"
#include "io/settings.h"

namespace tilewright {
namespace {

using Text = const std::string&;

constexpr std::string_view kOnOperators = "explain run check profile build";
constexpr std::string_view kOnPlans = "plan explain";
constexpr int64_t kMostCores = 1024;
constexpr int64_t kMostUbBytes = int64_t{64} << 20;

constexpr Option kOptions[] = {
    {.flag = "DIR",
     .commands = "run check profile build",
     .help = {"The operator's folder, which holds op_host and op_kernel",
              "算子目录，其中包含 op_host 和 op_kernel"},
     .required = true},

    // explain
    {.flag = "DIR",
     .commands = "explain",
     .help = {"An operator's folder, to draw what its kernel copies. Without it, draws a plan",
              "算子目录，画出其核函数的数据搬运。不给出时画出切分方案"}},
    {.flag = "--output",
     .alias = "-o",
     .value = "FILE",
     .commands = "explain",
     .help = {"Write FILE.svg or FILE.html, in place of text",
              "写入 FILE.svg 或 FILE.html，而不输出文本"}},

    // plan
    {.flag = "--shape",
     .value = "DIMS",
     .commands = "plan",
     .help = {"The tensor's shape, such as 8,2048", "张量的形状，例如 8,2048"},
     .key = "shape",
     .required = true},
    {.flag = "--dtype",
     .value = "T",
     .commands = "plan",
     .help = {"The element type (default float16)", "数据类型（默认 float16）"},
     .key = "dtype"},
    {.flag = "--soc",
     .value = "S",
     .commands = "plan",
     .help = {"The chip (default Ascend910B1)", "芯片（默认 Ascend910B1）"},
     .key = "soc"},
    {.flag = "--cores",
     .value = "C",
     .commands = "plan",
     .help = {"The cores to split between (default all of the chip's)",
              "参与切分的核数（默认为芯片的全部核）"},
     .key = "cores"},
    {.flag = "--ub-bytes",
     .value = "N",
     .commands = "plan",
     .help = {"The size of UB, in place of what the chip reports", "UB 的大小，取代芯片报告的值"},
     .key = "ub_bytes"},
    {.flag = "--policy",
     .value = "P",
     .commands = kOnPlans,
     .help = {"balanced (the default), classic or auto", "balanced（默认）、classic 或 auto"},
     .key = "policy"},
    {.flag = "--tile-blocks",
     .value = "U",
     .commands = kOnPlans,
     .help = {"Blocks in a full tile (default as many as fit in UB)",
              "一个完整切块包含的数据块数（默认为 UB 能容纳的最大值）"},
     .key = "tile_blocks"},
    {.flag = "--inputs",
     .value = "I",
     .commands = kOnPlans,
     .help = {"Input queues in UB (default 2)", "UB 中的输入队列数（默认 2）"},
     .key = "inputs"},
    {.flag = "--outputs",
     .value = "O",
     .commands = kOnPlans,
     .help = {"Output queues in UB (default 1)", "UB 中的输出队列数（默认 1）"},
     .key = "outputs"},
    {.flag = "--temps",
     .value = "K",
     .commands = kOnPlans,
     .help = {"Temporary buffers in UB (default 0)", "UB 中的临时缓冲区数（默认 0）"},
     .key = "temps"},
    {.flag = "--buffers",
     .value = "N",
     .commands = kOnPlans,
     .help = {"Buffers in each queue (default 2)", "每个队列的缓冲区数（默认 2）"},
     .key = "buffers"},
    {.flag = "--align",
     .value = "A",
     .commands = kOnPlans,
     .help = {"Elements in a block (default 32 bytes' worth)",
              "一个数据块的元素数（默认合 32 字节）"},
     .key = "align"},

    // run
    {.flag = "--output",
     .value = "NAME=FILE",
     .commands = "run",
     .help = {"Save an output, if the run succeeds: .npy, or else raw",
              "运行成功时保存一个输出：.npy 文件，其他扩展名则为裸数据"},
     .repeats = true},
    {.flag = "--expect",
     .value = "NAME=FILE",
     .commands = "run",
     .help = {"Compare an output with a file", "将一个输出与文件比较"},
     .repeats = true},
    {.flag = "--no-check",
     .commands = "run",
     .help = {"Run without looking for faults, which is faster", "运行时不做检查，速度更快"}},
    {.flag = "--no-data",
     .commands = "run",
     .help = {"Check addresses alone, for tensors too large for memory",
              "只检查地址，用于内存放不下的张量"}},
    {.flag = "--threads",
     .value = "N",
     .commands = "run",
     .help = {"The threads that share the cores (default: one for each CPU)",
              "分担各核的线程数（默认每个 CPU 一个）"}},

    // check
    {.flag = "--reference",
     .value = "FILE.py",
     .commands = "check",
     .help = {"Compare each result with the file's reference function",
              "将每个结果与该文件中的 reference 函数比较"}},
    {.flag = "--budget",
     .value = "N",
     .commands = "check",
     .help = {"The work to spend, in millions of steps (default: 400)",
              "工作量预算，以百万步计（默认 400）"},
     .key = "budget"},
    {.flag = "--shard",
     .value = "I/N",
     .commands = "check",
     .help = {"Run only part I of N, for parallel CI jobs",
              "只运行 N 份中的第 I 份，用于并行的 CI 任务"}},
    {.flag = "--sarif",
     .value = "FILE",
     .commands = "check",
     .help = {"Also write the report as SARIF", "同时将报告写为 SARIF"}},
    {.flag = "--junit",
     .value = "FILE",
     .commands = "check",
     .help = {"Also write the report as JUnit XML", "同时将报告写为 JUnit XML"}},
    {.flag = "--html",
     .value = "FILE",
     .commands = "check",
     .help = {"Also write the report as a page, with a picture of each finding",
              "同时将报告写为网页，每个问题配一张图"}},
    {.flag = "--threads",
     .value = "N",
     .commands = "check",
     .help = {"The cases that run at once (default: one for each CPU, up to 16)",
              "同时运行的用例数（默认每个 CPU 一个，最多 16 个）"}},

    // profile
    {.flag = "--trace",
     .value = "FILE",
     .commands = "profile",
     .help = {"Write the predicted timeline, for Perfetto", "写出预测的时间线，供 Perfetto 查看"}},

    // new
    {.flag = "NAME",
     .commands = "new",
     .help = {"The operator's name", "算子的名称"},
     .required = true},
    {.flag = "--expr",
     .value = "FORMULA",
     .commands = "new",
     .help = {"The output, '=', then inputs, numbers, + - * / and functions such as exp, log, "
              "sqrt, abs, relu, tanh and sigmoid",
              "先写输出和“=”，再写输入、数字、+ - * / 以及 exp、log、sqrt、abs、relu、tanh、"
              "sigmoid 等函数"},
     .required = true},
    {.flag = "--scalar",
     .value = "NAME[=DEFAULT]",
     .commands = "new",
     .help = {"Makes a name a float attribute (default: 1)", "将一个名称作为 float 属性（默认 1）"},
     .repeats = true},
    {.flag = "--output",
     .alias = "-o",
     .value = "DIR",
     .commands = "new",
     .help = {"The folder to create (default: NAME). Nothing is overwritten",
              "要创建的目录（默认为 NAME）。不会覆盖任何文件"}},

    // An operator's settings
    {.flag = "--shape",
     .value = "[NAME=]DIMS",
     .commands = kOnOperators,
     .help = {"The shape of every input, or of one tensor: 8,2048 or m,2*n",
              "所有输入或某个张量的形状：8,2048 或 m,2*n"},
     .key = "shape",
     .repeats = true,
     .read = add_shape},
    {.flag = "--dtype",
     .value = "[NAME=]TYPE",
     .commands = kOnOperators,
     .help = {"Picks among the operator's types, by its first input or by name",
              "按第一个输入或按名称，从算子的数据类型中选择"},
     .key = "dtype",
     .repeats = true,
     .read = add_dtype},
    {.flag = "--soc",
     .value = "CHIP",
     .commands = kOnOperators,
     .help = {"The chip (default: the operator's first, preferring Ascend910B1)",
              "芯片（默认为算子声明的第一个，优先选 Ascend910B1）"},
     .key = "soc",
     .read = set_soc},
    {.flag = "--cores",
     .value = "N",
     .commands = kOnOperators,
     .help = {"The number of cores that the platform reports", "平台报告的核数"},
     .key = "cores",
     .read =
         [](Settings& to, Text text) {
           to.cores = static_cast<int>(parse_integer("--cores", text, 1, kMostCores));
         }},
    {.flag = "--ub-bytes",
     .value = "N",
     .commands = kOnOperators,
     .help = {"The UB size that the platform reports", "平台报告的 UB 大小"},
     .key = "ub_bytes",
     .read = [](Settings& to,
                Text text) { to.ub_bytes = parse_integer("--ub-bytes", text, 1, kMostUbBytes); }},
    {.flag = "--attr",
     .value = "NAME=VALUE",
     .commands = kOnOperators,
     .help = {"Sets an attribute. check sweeps one that is given several times",
              "设置一个属性。多次给出时，check 会遍历这些值"},
     .key = "attr",
     .repeats = true,
     .read = add_attribute},
    {.flag = "--dim",
     .value = "n=LO..HI[:STEP]",
     .commands = kOnOperators,
     .help = {"The values of a letter in the shapes", "形状中某个字母的取值"},
     .key = "dim",
     .repeats = true,
     .read = add_dim},
    {.flag = "--input",
     .value = "NAME=FILE",
     .commands = kOnOperators,
     .help = {"An input's data: .npy, or raw with --shape and --dtype",
              "某个输入的数据：.npy 文件，或配合 --shape 和 --dtype 的裸数据"},
     .repeats = true,
     .read = [](Settings& to,
                Text text) { to.input_files.push_back(split_named("--input NAME=FILE", text)); }},
    {.flag = "--range",
     .value = "NAME=LO..HI",
     .commands = kOnOperators,
     .help = {"The range of an input's seeded data (default: 0.5..2, integers 1..4)",
              "某个输入的随机数据的范围（默认 0.5..2，整数为 1..4）"},
     .key = "range",
     .repeats = true,
     .read = add_range},
    {.flag = "--fill",
     .value = "NAME=V",
     .commands = kOnOperators,
     .help = {"One value for all of an input, or for an output to start from",
              "用一个值填满某个输入，或作为某个输出的初始值"},
     .key = "fill",
     .repeats = true,
     .read = add_fill},
    {.flag = "--rtol",
     .value = "X",
     .commands = kOnOperators,
     .help = {"The relative tolerance of comparisons (default: by type)",
              "比较时的相对容差（默认取决于数据类型）"},
     .key = "rtol",
     .read = [](Settings& to, Text text) { to.rtol = parse_tolerance("--rtol", text); }},
    {.flag = "--atol",
     .value = "X",
     .commands = kOnOperators,
     .help = {"The absolute tolerance of comparisons (default: by type)",
              "比较时的绝对容差（默认取决于数据类型）"},
     .key = "atol",
     .read = [](Settings& to, Text text) { to.atol = parse_tolerance("--atol", text); }},
    {.flag = "--silence",
     .value = "KIND|RULE",
     .commands = kOnOperators,
     .help = {"Leaves out the findings of a kind or a rule. 'tilewright rules' lists them",
              "屏蔽某一类别或某条规则的问题。“tilewright rules”可列出它们"},
     .key = "silence",
     .repeats = true,
     .read = add_silence},
    {.flag = "--op",
     .value = "NAME",
     .commands = kOnOperators,
     .help = {"Picks one of several operators in the folder", "从目录中的多个算子里选择一个"},
     .key = "op",
     .read = [](Settings& to, Text text) { to.project.op = text; }},
    {.flag = "-I",
     .value = "DIR",
     .commands = kOnOperators,
     .help = {"Another folder to search for headers", "额外的头文件搜索目录"},
     .key = "include",
     .repeats = true,
     .read = [](Settings& to, Text text) { to.project.include_dirs.push_back(text); }},

    // Every command
    {.flag = "--lang",
     .value = "en|zh",
     .help = {"The language (default: the locale's, but English in JSON)",
              "语言（默认跟随区域设置，但 JSON 默认为英文）"},
     .key = "lang"},
    {.flag = "--json",
     .help = {"Print one JSON object on standard output", "在标准输出上打印一个 JSON 对象"}},
};

}  // namespace

bool Option::is_taken_by(std::string_view command) const {
  return commands.empty() || std::ranges::count(split(commands, ' '), command) > 0;
}

std::span<const Option> all_options() { return kOptions; }

std::vector<const Option*> options_of(std::string_view command) {
  std::vector<const Option*> options;
  for (const Option& option : kOptions) {
    if (option.is_taken_by(command)) options.push_back(&option);
  }
  return options;
}

const Option* find_option(std::string_view command, std::string_view flag) {
  for (const Option& option : kOptions) {
    if (option.flag == flag && option.is_taken_by(command)) return &option;
  }
  return nullptr;
}

}  // namespace tilewright
