#include "base/cmake_syntax.h"

#include <regex.h>

#include <algorithm>
#include <cstdlib>

#include "base/file.h"
#include "base/text.h"

namespace tilewright {
namespace {

using Arguments = std::span<const CmakeArgument>;

bool is_false_constant(std::string_view value) {
  return value.empty() || matches_glob("0 OFF NO FALSE N IGNORE *NOTFOUND", upper_case(value));
}

void skip_blanks(std::string_view& text) {
  while (!text.empty() && (text[0] == '#' || static_cast<unsigned char>(text[0]) <= ' ')) {
    const size_t end = text.starts_with("#[[") ? text.find("]]") + 1
                       : text[0] == '#'        ? text.find('\n')
                                               : 0;
    text.remove_prefix(std::min(end, text.size() - 1) + 1);
  }
}

CmakeArgument take_argument(std::string_view& text) {
  CmakeArgument argument{.quoted = text[0] == '"'};
  size_t at = 0;
  for (bool in_quotes = false; at < text.size(); ++at) {
    const char letter = text[at];
    if (!in_quotes && (letter == '(' || letter == ')' || static_cast<unsigned char>(letter) <= ' '))
      break;
    if (letter == '"') in_quotes = !in_quotes;
    if (letter == '\\' && at + 1 < text.size()) {
      argument.text += text[++at];
    } else if (letter != '"' || !argument.quoted) {
      argument.text += letter;
    }
  }
  if (at == 0) argument.text = text[at++];
  text.remove_prefix(at);
  return argument;
}

bool matches_pattern(const std::string& text, const std::string& pattern) {
  regex_t compiled;
  if (regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0) return false;
  const bool matches = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return matches;
}

std::string generator_value(std::string_view name, std::string_view rest) {
  const std::vector<std::string_view> parts = split(rest, ',');
  const auto truth = [](bool value) { return value ? "1" : "0"; };
  if (name == "1" || name == "BUILD_INTERFACE") return std::string(rest);
  if (name == "COMPILE_LANGUAGE") return "1";
  if (name == "BOOL") return truth(!is_false_constant(rest));
  if (name == "NOT") return truth(rest != "1");
  if (name == "OR") return truth(std::ranges::count(parts, "1") > 0);
  if (name == "AND") return truth(std::ranges::count(parts, "1") == std::ssize(parts));
  if (parts.size() != 2) return "";
  if (name == "STREQUAL" || name == "EQUAL") return truth(parts[0] == parts[1]);
  return name == "IN_LIST" ? truth(std::ranges::count(split(parts[1], ';'), parts[0]) > 0) : "";
}

class Condition {
 public:
  Condition(Arguments arguments, const Variables& variables)
      : rest_(arguments), variables_(variables) {}

  /// AND and OR bind alike, from the left.
  bool value() {
    bool result = test();
    for (;;) {
      const bool both = take("AND");
      if (!both && !take("OR")) return result;
      const bool other = test();
      result = both ? result && other : result || other;
    }
  }

 private:
  bool take(std::string_view word) {
    if (rest_.empty() || rest_[0].quoted || rest_[0].text != word) return false;
    rest_ = rest_.subspan(1);
    return true;
  }

  CmakeArgument next() {
    if (rest_.empty()) return {};
    CmakeArgument first = rest_[0];
    rest_ = rest_.subspan(1);
    return first;
  }

  [[nodiscard]] std::string value_of(const CmakeArgument& word) const {
    const auto found = word.quoted ? variables_.end() : variables_.find(word.text);
    return found == variables_.end() ? word.text : found->second;
  }

  bool test() {
    if (take("NOT")) return !test();
    if (take("DEFINED")) return variables_.contains(next().text);
    if (take("EXISTS")) {
      const std::string path = next().text;
      return is_file(path) || is_folder(path);
    }
    if (take("(")) {
      const bool inside = value();
      take(")");
      return inside;
    }
    const CmakeArgument word = next();
    const std::string left = value_of(word);
    const auto difference = [&] {
      return std::strtod(left.c_str(), nullptr) - std::strtod(value_of(next()).c_str(), nullptr);
    };
    if (take("STREQUAL")) return left == value_of(next());
    if (take("MATCHES")) return matches_pattern(left, next().text);
    if (take("IN_LIST")) {
      const std::string list = value_of(next());
      return std::ranges::count(split(list, ';'), left) > 0;
    }
    if (take("EQUAL")) return difference() == 0;
    if (take("LESS")) return difference() < 0;
    if (take("GREATER")) return difference() > 0;
    if (take("LESS_EQUAL")) return difference() <= 0;
    if (take("GREATER_EQUAL")) return difference() >= 0;
    if (!word.quoted && variables_.contains(word.text)) return !is_false_constant(left);
    return matches_glob("ON YES TRUE Y [1-9]*", upper_case(left));
  }

  Arguments rest_;
  const Variables& variables_;
};

}  // namespace

std::vector<CmakeCommand> parse_cmake(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<CmakeCommand> commands;
  std::string name;
  int depth = 0;
  for (skip_blanks(text); !text.empty(); skip_blanks(text)) {
    CmakeArgument argument = take_argument(text);
    const bool opens = !argument.quoted && argument.text == "(";
    const bool closes = !argument.quoted && argument.text == ")";
    if (depth == 0 && opens) {
      commands.push_back({lower_case(name)});
    } else if (depth == 0) {
      name = argument.text;
    } else if (depth > 1 || !closes) {
      commands.back().arguments.push_back(std::move(argument));
    }
    depth = std::max(0, depth + (opens ? 1 : closes ? -1 : 0));
  }
  return commands;
}

std::string expand_variables(std::string text,
                             const std::function<std::string(const std::string&)>& value_of) {
  for (size_t open = text.rfind("${"); open != std::string::npos;) {
    const size_t close = text.find('}', open);
    if (close != std::string::npos) {
      text.replace(open, close + 1 - open, value_of(text.substr(open + 2, close - open - 2)));
    }
    open = open == 0 ? std::string::npos : text.rfind("${", open - 1);
  }
  return text;
}

std::string expand_generator_expressions(std::string text) {
  for (size_t open = text.rfind("$<"); open != std::string::npos; open = text.rfind("$<")) {
    const size_t close = std::min(text.find('>', open), text.size());
    const std::string inside = text.substr(open + 2, close - open - 2);
    const size_t colon = std::min(inside.find(':'), inside.size());
    text.replace(open, close + 1 - open,
                 generator_value(inside.substr(0, colon),
                                 inside.substr(std::min(colon + 1, inside.size()))));
  }
  return text;
}

bool cmake_condition(Arguments arguments, const Variables& variables) {
  return Condition(arguments, variables).value();
}

}  // namespace tilewright
