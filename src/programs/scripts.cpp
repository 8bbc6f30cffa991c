#include "programs/scripts.h"

#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "base/error.h"
#include "base/file.h"
#include "base/installation.h"
#include "base/process.h"
#include "base/rules.h"
#include "base/system_error.h"
#include "base/text.h"
#include "programs/build_files.h"

namespace tilewright::programs {
namespace {

using ScriptWords = std::vector<std::string>;

constexpr const char* kGenerator = "scripts/gen_data.py";
constexpr const char* kVerifier = "scripts/verify_result.py";

/// Most generators set no seed. With one, a finding comes again when its command is repeated.
constexpr const char* kSeededRun = R"(import os, random, runpy, sys
del sys.argv[0]
sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
random.seed(0)
try:
    import numpy
    numpy.random.seed(0)
except ImportError:
    pass
runpy.run_path(sys.argv[0], run_name="__main__")
)";

/// `--scenario-num`, `-scenarioNum` and SCENARIO_NUM are one name.
std::string plain_option(std::string_view name) {
  std::string plain = lower_case(name);
  std::erase_if(plain, [](char letter) { return letter == '-' || letter == '_'; });
  return plain;
}

/// The option of a script's argparse that is named as the macro and takes a value, or empty.
std::string option_for(std::string_view script, std::string_view macro) {
  constexpr std::string_view kCall = "add_argument(";
  for (size_t at = script.find(kCall); at != script.npos; at = script.find(kCall, at + 1)) {
    const std::string_view call = script.substr(at, script.find(')', at) - at);
    const size_t open = call.find_first_of("\"'");
    if (open == call.npos || call.find("store_") != call.npos) continue;
    const std::string_view name = call.substr(open + 1, call.find(call[open], open + 1) - open - 1);
    if (name.starts_with('-') && plain_option(name) == plain_option(macro))
      return std::string(name);
  }
  return "";
}

/// The outputs, and then the expected ones.
ScriptWords result_files(const std::string& folder) {
  ScriptWords files;
  for (const std::string& path : paths_matching(folder + "/output/*.bin")) {
    files.push_back("output/" + std::string(file_name_of(path)));
  }
  const auto is_output = [](const std::string& path) { return path.find("golden") == path.npos; };
  std::stable_partition(files.begin(), files.end(), is_output);
  if (std::ranges::none_of(files, is_output)) files.insert(files.begin(), "output/output.bin");
  return files;
}

std::string last_line(std::string_view output) {
  output = trim(output);
  return to_utf8(trim(output.substr(output.rfind('\n') + 1)));
}

Finished run_script(const std::string& script, const ScriptWords& arguments,
                    const std::string& copy, bool in_build, const Scripts::Note& note,
                    bool prints) {
  ScriptWords shown = {script};
  for (const std::string& argument : arguments) shown.push_back(shell_quote(argument));
  note(tr("running {}, in a scratch copy", "在临时副本中运行 {}", join(shown, " ")));
  ScriptWords words = {python_program(), "-c", kSeededRun, copy + '/' + script};
  words.insert(words.end(), arguments.begin(), arguments.end());
  Finished finished;
  try {
    Process python(words, {.captures_output = true, .folder = copy + (in_build ? "/build" : "")});
    finished.output = python.read_output();
    const int status = python.wait();
    finished.succeeded = status == 0;
    // A shell starts it, which has these statuses for a program that it cannot run.
    if (const int code = WEXITSTATUS(status); code == 126 || code == 127) {
      throw std::system_error(code == 126 ? EACCES : ENOENT, std::generic_category());
    }
  } catch (const std::system_error& error) {
    throw NoVerdict(Reason::Environment,
                    tr("{} needs Python, but '{}' did not start ({}); name one in "
                       "$TILEWRIGHT_PYTHON, or leave the scripts out with --no-scripts",
                       "{} 需要 Python，但“{}”未能启动（{}）；请在 $TILEWRIGHT_PYTHON 中指定，或用 "
                       "--no-scripts 跳过脚本",
                       script, words[0], system_error_text(error.code().value())));
  }
  const std::string last = last_line(finished.output);
  if (!finished.succeeded && matches_glob("ModuleNotFoundError:* ImportError:*", last)) {
    throw NoVerdict(Reason::Environment,
                    tr("{} cannot run: {}; install that package for '{}', or name another Python "
                       "in $TILEWRIGHT_PYTHON",
                       "{} 无法运行：{}；请为“{}”安装该软件包，或在 $TILEWRIGHT_PYTHON 中指定其他 "
                       "Python",
                       script, last, words[0]));
  }
  if (prints) std::fwrite(finished.output.data(), 1, finished.output.size(), stderr);
  return finished;
}

}  // namespace

bool tells_of_failure(std::string_view output) {
  const std::string text = lower_case(output);
  const auto has = [&](std::string_view part) { return text.find(part) != text.npos; };
  const auto starts_with_failure = [](std::string_view line) {
    return matches_glob("[[]error]* [[]fail* failed failed[:!]* test?failed*", trim(line));
  };
  if (std::ranges::any_of(split(text, '\n'), starts_with_failure)) return true;
  return (has("result error") || has("failed") || has("失败")) && !has("pass") && !has("success");
}

Scripts::Scripts(const ProgramLayout& layout, const std::vector<std::string>& arguments)
    : layout_(layout), verifiers_(calls_of(kVerifier)) {
  if (const std::vector<Call> calls = calls_of(kGenerator); !calls.empty()) generator_ = calls[0];
  if (generator_ && generator_->open && generator_->options.empty())
    generator_->arguments = arguments;
}

std::vector<Scripts::Call> Scripts::calls_of(const std::string& script) const {
  const std::optional<std::string> text = try_read_text(layout_.home + '/' + script);
  if (!text) return {};
  Call plain{script};
  for (const std::string& define : layout_.project.defines) {
    const size_t equals = define.find('=');
    const std::string option = option_for(*text, define.substr(0, equals));
    if (option.empty() || equals == std::string::npos) continue;
    plain.options.insert(plain.options.end(), {option, define.substr(equals + 1)});
  }
  std::vector<Call> calls;
  const Instructions& instructions = layout_.instructions;
  for (const std::string& line : instructions.lines) {
    const size_t at = line.find(script);
    if (at == std::string::npos || line.find("python") > at) continue;
    Call call = plain;
    call.in_build = line.substr(0, at).ends_with("../");
    call.arguments = instructions.words_of(line.substr(at + script.size()), layout_.variables);
    call.open = !call.arguments;
    // A README shows other cases after the usual one, while run.sh may check several outputs.
    const bool further = instructions.file == "run.sh" && call.arguments &&
                         std::ranges::count(calls, call.arguments, &Call::arguments) == 0;
    if (calls.empty() || further) calls.push_back(std::move(call));
  }
  if (calls.empty()) calls.push_back(plain);
  for (Call& call : calls) {
    const bool takes_arguments =
        text->find("argv") != text->npos || text->find("argparse") != text->npos;
    if (!call.arguments && (script == kGenerator || !takes_arguments)) call.arguments.emplace();
  }
  return calls;
}

bool Scripts::generator_follows(const std::string& macro) const {
  const auto passes_it = [&](const std::string& line) {
    return line.find(kGenerator) != line.npos && line.find(macro) != line.npos;
  };
  return !option_for(try_read_text(layout_.home + '/' + kGenerator).value_or(""), macro).empty() ||
         std::ranges::any_of(layout_.instructions.lines, passes_it);
}

std::string Scripts::program_folder() const {
  return (generator_ && generator_->in_build) || layout_.reads_above ? "/build" : "";
}

/// The judge's run.sh puts one case's files in place: `cp input/case0/* input/`.
void Scripts::copy_files(const std::string& folder) const {
  for (const std::string& line : layout_.instructions.lines) {
    const auto words =
        line.starts_with("cp ") ? layout_.instructions.words_of(line, {}) : std::nullopt;
    if (!words || words->size() != 3 || line.find("..") != line.npos) continue;
    const auto is_data = [](const std::string& path) {
      return matches_glob("input* output*", path);
    };
    if (!is_data((*words)[1]) || !is_data((*words)[2])) continue;
    for (const std::string& file : paths_matching(folder + '/' + (*words)[1])) {
      std::error_code ignored;
      std::filesystem::copy(file, folder + '/' + (*words)[2],
                            std::filesystem::copy_options::overwrite_existing, ignored);
    }
  }
}

void Scripts::generate(const std::string& copy, const Note& note, bool prints) const {
  if (!generator_) return;
  ScriptWords arguments = generator_->arguments.value_or(ScriptWords());
  arguments.insert(arguments.end(), generator_->options.begin(), generator_->options.end());
  const Finished finished =
      run_script(kGenerator, arguments, copy, generator_->in_build, note, prints);
  if (!finished.succeeded) {
    const Prose remedy =
        generator_->open && arguments.empty()
            ? tr("; {} passes it arguments, so give those after --",
                 "；{} 会向它传递参数，请在 -- 之后给出这些参数", layout_.instructions.file)
            : Prose();
    throw NoVerdict(Reason::Environment, tr("{} fails, so the program has no data: {}{}",
                                            "{} 运行失败，程序没有数据可用：{}{}", kGenerator,
                                            last_line(finished.output), remedy));
  }
  copy_files(copy + program_folder());
}

std::optional<Finding> Scripts::verify(const std::string& copy, const Note& note,
                                       bool prints) const {
  for (const Call& call : verifiers_) {
    const bool in_build = generator_ ? generator_->in_build : call.in_build;
    ScriptWords arguments =
        call.arguments.value_or(result_files(copy + (in_build ? "/build" : "")));
    arguments.insert(arguments.end(), call.options.begin(), call.options.end());
    const Finished finished = run_script(kVerifier, arguments, copy, in_build, note, prints);
    if (finished.succeeded && !tells_of_failure(finished.output)) continue;
    Finding found = finding<Rule::VerifierFails>(Severity::Error, kVerifier);
    found.file = layout_.home + '/' + kVerifier;
    if (const std::string last = last_line(finished.output); !last.empty()) {
      found.details.push_back(tr("its last line: {}", "它输出的最后一行：{}", last));
    }
    return found;
  }
  return std::nullopt;
}

}  // namespace tilewright::programs
