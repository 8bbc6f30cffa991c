// Parses the command line, runs one command, and turns its failure into an exit code.
#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <new>

#include "base/text.h"
#include "cli/command.h"
#include "cli/help.h"
#include "cli/output.h"

namespace tilewright::cli {
namespace {

using Words = std::vector<std::string>;

std::string last_name(const Option& option) { return std::string(split(option.names, ',').back()); }

[[noreturn]] void refuse_extra(const Command& command, const std::string& word) {
  if (!word.starts_with('-')) {
    throw BadInput(
        fmt::format("unexpected argument '{}'; see 'tilewright {} --help'", word, command.name));
  }
  Words known;
  for (const Option& option : command.options) {
    if (option.names.starts_with('-')) known.push_back(last_name(option));
  }
  throw BadInput(unknown_name("option", word.substr(0, word.find('=')), known));
}

void declare(CLI::App& parser, const Option& option) {
  if (!option.names.starts_with('-')) {
    parser.add_option(option.names);
  } else if (option.value.empty()) {
    parser.add_flag(option.names)->disable_flag_override();
  } else {
    parser.add_option(option.names)->type_name(option.value)->take_all();
  }
}

Arguments parse(const Command& command, const Words& words) {
  for (const Option& option : command.options) {
    const bool is_last =
        !words.empty() && std::ranges::count(split(option.names, ','), words.back()) > 0;
    if (is_last && option.names.starts_with('-') && !option.value.empty()) {
      throw BadInput(fmt::format("{0} needs a value: {0} {1}", words.back(), option.value));
    }
  }
  CLI::App parser;
  parser.allow_extras()->set_help_flag();
  for (const Option& option : command.options) declare(parser, option);
  try {
    parser.parse(Words(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    throw BadInput(fmt::format("{}; see 'tilewright {} --help'", error.what(), command.name));
  }
  for (const std::string& word : parser.remaining()) {
    if (word != "--") refuse_extra(command, word);
  }

  Arguments arguments;
  for (const Option& option : command.options) {
    const std::string name = last_name(option);
    const Words& values = parser.get_option(name)->results();
    if (values.empty() && option.required) {
      throw BadInput(fmt::format("{} needs {}, as in: {}", command.name, name,
                                 split(command.example, '\n').front()));
    }
    if (values.size() > 1 && !option.repeats && !option.value.empty()) {
      throw BadInput(fmt::format("{} is given {} times, but takes one value", name, values.size()));
    }
    if (!values.empty()) arguments.given[name] = values;
  }
  return arguments;
}

Command find_command(const std::string& name) {
  Words known;
  for (Command& command : all_commands()) {
    if (command.name == name) {
      command.options.push_back({"--json", "", "Print one JSON object on standard output"});
      return command;
    }
    known.push_back(command.name);
  }
  throw BadInput(unknown_name("command", name, known));
}

bool remove_word(Words& words, std::string_view word) { return std::erase(words, word) > 0; }

Exit dispatch(Words words) {
  const bool json = remove_word(words, "--json");
  bool help = remove_word(words, "--help");
  help = remove_word(words, "-h") || help;
  if (!words.empty() && words.front() == "help") {
    help = true;
    words.erase(words.begin());
  }
  if (!words.empty() && words.front() == "--version") {
    std::puts("tilewright " TILEWRIGHT_VERSION);
    return Exit::Done;
  }
  if (words.empty()) {
    std::fputs(overview(all_commands()).c_str(), help ? stdout : stderr);
    if (help) return Exit::Done;
    throw BadInput("no command was given");
  }
  const Command command = find_command(words.front());
  if (help) {
    std::fputs(usage(command).c_str(), stdout);
    return Exit::Done;
  }
  words.erase(words.begin());
  Arguments arguments = parse(command, words);
  if (json) arguments.given["--json"] = {};
  return command.run(arguments);
}

Exit guarded(const Words& words) {
  const bool json = std::ranges::count(words, "--json") > 0;
  try {
    const Exit exit = dispatch(words);
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return exit;
    throw BadInput(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  } catch (const Error& error) {
    print_error(error.what(), json);
    return error.exit();
  } catch (const std::bad_alloc&) {
    print_error("out of memory", json);
  } catch (const std::exception& error) {
    print_error(error.what(), json);
  }
  return Exit::NoVerdict;
}

}  // namespace
}  // namespace tilewright::cli

int main(int argc, char** argv) {
  return static_cast<int>(tilewright::cli::guarded({argv + 1, argv + argc}));
}
