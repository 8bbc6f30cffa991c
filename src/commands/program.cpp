// What the commands share when their target is a host program.
#include "commands/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/file.h"
#include "base/text.h"
#include "cases/verdict.h"
#include "commands/operator.h"
#include "programs/nearest.h"
#include "programs/scripts.h"

namespace tilewright::commands {
namespace {

/// Options that give an operator its case, or that judge its outputs.
constexpr const char* kCaseOptions[] = {
    "--shape",       "--dtype",     "--attr",   "--input",        "--range",
    "--fill",        "--expect",    "--why",    "--no-data",      "--vary-tiling",
    "--save-inputs", "--reference", "--rtol",   "--atol",         "--op",
    "--shard",       "--lcov",      "--values", "--max-elements", "--save-settings"};

/// Options that only a program has a use for.
constexpr const char* kProgramOptions[] = {"--", "--no-scripts", "--launch"};

constexpr const char* kCpuModeMacros[] = {"ASCENDC_CPU_DEBUG", "__CCE_KT_TEST__"};

std::string case_option_in(const Request& request, std::string_view command) {
  for (const char* flag : kCaseOptions) {
    if (request.has(flag)) return flag;
  }
  if (command == "run" && request.has("--output")) return "--output";
  return command != "check" && request.has("--dim") ? "--dim" : "";
}

std::string program_command(const Request& request) {
  const std::string target = request.text("DIR").value_or(".");
  std::string text =
      fmt::format("tilewright run {}{}", target.starts_with('-') ? "./" : "", shell_quote(target));
  for (const char* flag :
       {"-D", "-I", "--soc", "--cores", "--ub-bytes", "--silence", "--auto-sync"}) {
    for (const std::string& value : request.all(flag)) {
      text += fmt::format(" {} {}", flag, shell_quote(value));
    }
  }
  for (const char* flag : {"--no-scripts", "--no-check", "--"}) {
    if (request.has(flag)) text += fmt::format(" {}", flag);
  }
  for (const std::string& argument : request.all("--")) text += ' ' + shell_quote(argument);
  return text;
}

bool may_use_files(const programs::ProgramLayout& layout) {
  const auto is_used = [&](const char* name) { return layout.names.contains(name); };
  return std::ranges::any_of(std::initializer_list<const char*>{"open", "fopen", "freopen",
                                                                "ifstream", "fstream", "system"},
                             is_used);
}

/// Returns the folder in which the program runs.
std::string fill_scratch(const Request& request, const HostProgram& program,
                         const programs::Scripts& scripts, programs::ScratchFolder& scratch) {
  const programs::ProgramLayout& layout = program.layout;
  const bool generates = scripts.generates() && !request.has("--no-scripts");
  if (scripts.generates() || scripts.verifies() || may_use_files(layout)) {
    // What an earlier run left must not pass for this one's result.
    const auto left_out =
        generates ? std::vector<std::string>{"output"} : std::vector<std::string>{};
    if (!scratch.copy_from(layout.home, left_out)) {
      request.on_note(tr("{} is too large to copy whole, so the program may miss some of its files",
                         "{} 太大，无法完整复制，程序可能找不到其中的某些文件",
                         layout.project.dir));
    }
  }
  // With no generator, the data that the user has lies in the folder itself.
  std::string folder =
      scratch.path() + (generates || layout.reads_above ? scripts.program_folder() : "");
  for (const std::string& base : {scratch.path(), folder}) {
    std::error_code ignored;
    for (const char* part : {"/input", "/output"})
      std::filesystem::create_directories(base + part, ignored);
  }
  return folder;
}

/// An argument that names one of the user's files must still do so from the scratch folder.
std::vector<std::string> arguments_for(const Request& request, const HostProgram& program,
                                       const std::string& folder) {
  std::vector<std::string> words = {program.layout.name};
  for (const std::string& word : request.all("--")) {
    const bool elsewhere = is_file(word) && !word.starts_with('/') && !is_file(folder + '/' + word);
    std::error_code ignored;
    if (elsewhere)
      std::filesystem::copy_file(word, folder + '/' + std::string(file_name_of(word)), ignored);
    words.emplace_back(elsewhere ? file_name_of(word) : word);
  }
  return words;
}

void require_program_verdict(const ProgramRun& run) {
  const Outcome& outcome = run.outcome;
  // An error that came before the end is a verdict all the same.
  if (outcome.status == Status::Ran || exit_of(run.findings) == Exit::Fault) return;
  if (outcome.status == Status::NotModelled) throw NoVerdict(Reason::NotModelled, outcome.reason);
  if (outcome.status == Status::Stopped) {
    throw NoVerdict(Reason::Silenced, tr("the program was stopped by a fault that is silenced",
                                         "程序被一个已屏蔽的问题中止"));
  }
  throw NoVerdict(Reason::TooLarge, tr("the program is too large to finish: {}",
                                       "程序规模过大，无法完成：{}", outcome.reason));
}

}  // namespace

std::optional<HostProgram> find_program_in(const Request& request, std::string_view command) {
  const std::string path = request.text("DIR").value_or(".");
  if (request.runner || (!is_file(path) && !programs::may_be_program(path))) {
    if (!request.runner && !is_folder(path) && path.ends_with(".asc")) {
      throw BadInput(tr("{}: no such file", "{}：没有这个文件", path));
    }
    for (const char* flag : kProgramOptions) {
      if (!request.has(flag) || !is_folder(path)) continue;
      throw BadInput(tr("{} is for a program with its own main, but {} is an operator",
                        "{} 用于自带 main 函数的程序，而 {} 是算子工程", flag, path));
    }
    return std::nullopt;
  }
  // Here --dim may name a macro, and not only a letter.
  Flags flags = request.flags;
  flags.erase("--dim");
  Settings settings = read_settings(programs::folder_of_target(path), flags);
  std::optional<programs::ProgramLayout> layout;
  if (programs::may_be_program(path)) {
    layout = programs::find_host_program(path, settings.project, settings.soc);
  }
  // The worker says what such a folder lacks.
  if (!layout && (is_folder(path + "/op_host") || is_folder(path + "/op_kernel")))
    return std::nullopt;
  if (!layout) throw programs::nothing_to_run(path, command);
  settings.project = layout->project;
  settings.soc = layout->soc;
  return HostProgram{std::move(settings), std::move(*layout)};
}

std::optional<HostProgram> program_of(const Request& request, std::string_view command) {
  std::optional<HostProgram> program = find_program_in(request, command);
  const std::string flag = case_option_in(request, command);
  if (!program || flag.empty()) return program;
  if (program->layout.has_run_kernel()) return command == "check" ? program : std::nullopt;
  throw BadInput(
      tr("{} does not work on {}, whose own main chooses its data; -D and the arguments "
         "after -- reach it",
         "{} 不适用于 {}：它的数据由自己的 main 函数决定；可以用 -D 和 -- 之后的参数向它传值", flag,
         program->layout.name));
}

std::shared_ptr<Runner> build_program(const Request& request, const HostProgram& program) {
  const programs::ProgramLayout& layout = program.layout;
  const Soc& soc = find_soc(layout.soc);
  if (!soc.runs()) {
    throw NoVerdict(
        Reason::NotModelled,
        tr("{} is built for {}, whose kernels Tilewright does not run; if it also suits "
           "another chip, name that with --soc",
           "{} 针对 {} 编译，而 Tilewright 不能运行该芯片的核函数；如果它也适用于其他芯片，"
           "请用 --soc 指定",
           layout.name, soc.name));
  }
  for (const std::string& define : request.all("-D")) {
    const std::string name = define.substr(0, define.find('='));
    if (!layout.fixed_macros.contains(name)) continue;
    throw BadInput(
        tr("-D {0} would change nothing, because the code defines {0} itself; put that "
           "definition under #ifndef {0}",
           "-D {0} 不会起作用，因为代码自己定义了 {0}；请把该定义放在 #ifndef {0} 之下", name));
  }
  const auto build = [&](const ProjectOptions& options) {
    auto runner = std::make_shared<Runner>(options);
    const Variant variant{layout.soc};
    runner->prepare({&variant, 1});
    note_compiler(request, *runner);
    return runner;
  };
  try {
    return build(program.settings.project);
  } catch (const NoVerdict& error) {
    const bool has_cpu_half = layout.names.contains("ICPU_RUN_KF");
    if (error.failure().reason != Reason::CompileError || !has_cpu_half) throw;
    ProjectOptions options = program.settings.project;
    options.defines.insert(options.defines.end(), std::begin(kCpuModeMacros),
                           std::end(kCpuModeMacros));
    std::shared_ptr<Runner> runner;
    try {
      runner = build(options);
    } catch (const NoVerdict&) {
      throw_failure(error.failure());
    }
    request.on_note(
        tr("this runs the program's code for the CPU mode, because its code for the chip "
           "does not build: {}",
           "运行的是程序中用于 CPU 模式的代码，因为用于芯片的代码无法编译：{}", error.message()));
    return runner;
  }
}

ProgramRun run_main(const Request& request, const HostProgram& program, Case wanted,
                    bool verifies) {
  const Settings& settings = program.settings;
  ProgramRun run{build_program(request, program), std::make_shared<programs::ScratchFolder>(),
                 std::move(wanted)};
  const programs::Scripts scripts(program.layout, request.all("--"));
  const bool with_scripts = !request.has("--no-scripts");
  const std::string folder = fill_scratch(request, program, scripts, *run.scratch);
  if (with_scripts) scripts.generate(run.scratch->path(), request.on_note, run.one.print);

  run.one.platform = {settings.soc, settings.cores, settings.ub_bytes};
  run.one.program = std::make_shared<ProgramCall>(
      ProgramCall{folder, arguments_for(request, program, folder),
                  static_cast<int>(request.number("--launch", 1, INT32_MAX).value_or(1))});
  run.outcome = run.runner->run(run.one);
  // A worker that died has said nothing.
  if (!run.outcome.program) run.outcome.program = std::make_shared<ProgramOutcome>();
  if (with_scripts && verifies && scripts.verifies() && run.program().exit == 0) {
    std::optional<Finding> found =
        scripts.verify(run.scratch->path(), request.on_note, run.one.print);
    run.verified = !found;
    if (found) run.outcome.findings.push_back(std::move(*found));
  }
  run.findings = reported(run.outcome.findings, settings.silenced);
  for (Finding& found : run.findings) {
    found.soc = settings.soc;
    found.reproduce = program_command(request);
    if (found.kind == Kind::UnsupportedOnSoc && !program.layout.soc_file.empty()) {
      found.details.push_back(tr("the chip is the default in {}; --soc picks another",
                                 "该芯片是 {} 中的默认值；可用 --soc 选择其他芯片",
                                 program.layout.soc_file));
    }
  }
  require_program_verdict(run);
  if (run.outcome.status != Status::Ran && !run.outcome.reason.empty()) {
    request.on_note(
        tr("the program did not run to its end: {}", "程序没有运行到结束：{}", run.outcome.reason));
  }
  return run;
}

ProgramRun run_for_launch(const Request& request, const HostProgram& program, Case wanted) {
  ProgramRun run = run_main(request, program, std::move(wanted), false);
  const std::vector<LaunchSummary>& launches = run.program().launches;
  const int number = run.one.program->launch;
  if (std::ssize(launches) < number && exit_of(run.findings) != Exit::Fault) {
    throw BadInput(tr("there is no launch {1}: {0} makes {2} in all",
                      "没有第 {1} 次启动：{0} 共启动了 {2} 次", program.layout.name, number,
                      launches.size()));
  }
  if (launches.size() > 1 && !request.has("--launch")) {
    request.on_note(tr("this is the first of {} launches, that of {}; --launch N picks another",
                       "这是 {} 次启动中的第一次（{}）；可用 --launch N 选择其他启动",
                       launches.size(), launches[0].kernel));
  }
  return run;
}

std::string name_of_launch(const HostProgram& program, const ProgramRun& run) {
  const std::vector<LaunchSummary>& launches = run.program().launches;
  const int number = run.one.program->launch;
  return number <= std::ssize(launches) ? launches[number - 1].kernel : program.layout.name;
}

void take_findings(OperatorResult& result, const HostProgram& program, const ProgramRun& run) {
  result.set_findings(run.runner, run.one, run.findings);
  result.found.report.name = program.layout.name;
}

}  // namespace tilewright::commands
