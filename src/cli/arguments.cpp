// Turns the words of a command line into options. Only this file knows the parsing library.
#include "cli/arguments.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/text.h"
#include "io/options.h"

namespace tilewright::cli {
namespace {

using commands::Command;

[[noreturn]] void refuse_missing_value(std::string_view flag, std::string_view form) {
  throw BadInput(tr("{0} needs a value: {0} {1}", "{0} 需要一个值：{0} {1}", flag, form));
}

[[noreturn]] void refuse_repeats(std::string_view flag, size_t times) {
  throw BadInput(tr("{} is given {} times, but takes one value",
                    "{} 给出了 {} 次，但它只能有一个值", flag, times));
}

[[noreturn]] void refuse_extra(const Command& command, const std::string& word) {
  if (!word.starts_with('-')) {
    throw BadInput(tr("unexpected argument '{}'; see 'tilewright {} --help'",
                      "多余的参数“{}”；参见“tilewright {} --help”", word, command.name));
  }
  Words known;
  for (const Option* option : options_of(command.name)) {
    if (!option->is_positional()) known.emplace_back(option->flag);
  }
  throw BadInput(unknown_name(tr("option", "选项"), word.substr(0, word.find('=')), known));
}

void declare(CLI::App& parser, const Option& option) {
  const std::string flag(option.flag);
  const std::string names = option.alias.empty() ? flag : std::string(option.alias) + "," + flag;
  if (option.is_positional()) {
    parser.add_option(names);
  } else if (option.value.empty()) {
    parser.add_flag(names)->disable_flag_override();
  } else {
    parser.add_option(names)->type_name(std::string(option.value))->take_all();
  }
}

/// The library speaks only English, so the mistakes that it rejects are named here.
[[noreturn]] void refuse_unparsed(const Command& command, const Words& words) {
  for (const Option* option : options_of(command.name)) {
    const std::string with_value = std::string(option->flag) + "=";
    const auto has_value = [&](const std::string& word) { return word.starts_with(with_value); };
    if (option->value.empty() && std::ranges::any_of(words, has_value)) {
      throw BadInput(tr("{} takes no value", "{} 不能带值", option->flag));
    }
    const std::string& last = words.back();
    if (!option->value.empty() &&
        (last == option->flag || last == option->alias || last == with_value)) {
      refuse_missing_value(option->flag, option->value);
    }
  }
  throw BadInput(tr("cannot read these arguments; see 'tilewright {} --help'",
                    "无法解析这些参数；参见“tilewright {} --help”", command.name));
}

}  // namespace

bool take_switch(Words& words, std::string_view word) { return std::erase(words, word) > 0; }

std::optional<std::string> take_language(Words& words) {
  constexpr std::string_view kJoined = "--lang=";
  Words values;
  Words rest;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i].starts_with(kJoined)) {
      values.push_back(words[i].substr(kJoined.size()));
    } else if (words[i] != "--lang") {
      rest.push_back(words[i]);
    } else if (++i < words.size()) {
      values.push_back(words[i]);
    } else {
      refuse_missing_value("--lang", "en|zh");
    }
  }
  if (values.size() > 1) refuse_repeats("--lang", values.size());
  words = rest;
  if (values.empty()) return std::nullopt;
  language_for(values.front());
  return values.front();
}

Flags parse_options(const Command& command, const Words& words) {
  const std::vector<const Option*> options = options_of(command.name);
  CLI::App parser;
  parser.allow_extras()->set_help_flag();
  for (const Option* option : options) declare(parser, *option);
  try {
    parser.parse(Words(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError&) {
    refuse_unparsed(command, words);
  }
  for (const std::string& word : parser.remaining()) {
    if (word != "--") refuse_extra(command, word);
  }

  Flags flags;
  for (const Option* option : options) {
    const std::string flag(option->flag);
    const Words& values = parser.get_option(flag)->results();
    if (values.empty() && option->required) {
      throw BadInput(tr("{} needs {}, as in: {}", "{} 需要 {}，例如：{}", command.name, flag,
                        split(command.examples, '\n').front()));
    }
    if (values.size() > 1 && !option->repeats && !option->value.empty()) {
      refuse_repeats(flag, values.size());
    }
    if (!values.empty()) flags[flag] = values;
  }
  return flags;
}

}  // namespace tilewright::cli
