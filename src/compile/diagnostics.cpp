#include "compile/diagnostics.h"

#include <cxxabi.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <vector>

#include "base/file.h"
#include "base/installation.h"
#include "base/text.h"
#include "compile/documented.h"
#include "compile/tokens.h"

namespace tilewright::compile {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

/// What a compiler says just before or after a name that it does not know.
constexpr std::string_view kUnknownBefore[] = {"undeclared identifier '", "no member named '",
                                               "unknown type name '",     "no template named '",
                                               "no type named '",         "no arguments to '"};
constexpr std::string_view kUnknownAfter[] = {
    "' in namespace '",        "' in 'class ",
    "' in 'struct ",           "' was not declared",
    "' has not been declared", "' is not a member of",
    "' does not name a",       "' is not a namespace-name"};

struct Problem {
  Location at;  ///< In the user's own files, if anywhere.
  std::string message;
};

std::string_view between(std::string_view text, std::string_view before, std::string_view after) {
  const size_t start = text.find(before);
  if (start == kNowhere) return "";
  text.remove_prefix(start + before.size());
  return text.substr(0, text.find(after));
}

std::string_view unknown_in(std::string_view message) {
  if (const auto member = between(message, "has no member named '", "'"); !member.empty())
    return member;
  for (const std::string_view before : kUnknownBefore) {
    if (const auto name = between(message, before, "'"); !name.empty()) return name;
  }
  for (const std::string_view after : kUnknownAfter) {
    const std::string_view start = message.substr(0, message.find(after));
    if (start.size() < message.size()) return start.substr(start.rfind('\'') + 1);
  }
  return "";
}

std::string_view missing_header_in(std::string_view message) {
  if (message.ends_with("' file not found")) return between(message, "'", "' file");
  return message.ends_with(": No such file or directory") ? message.substr(0, message.rfind(':'))
                                                          : "";
}

Failure not_in_scope(std::string_view name, ApiPart part) {
  return {Reason::NotModelled, tr("'{}' belongs to {}, which Tilewright does not model",
                                  "“{}”属于{}，Tilewright 不对其建模", name, name_of(part))};
}

/// For the first name in `text` that shows a feature which is out of scope.
std::optional<Failure> out_of_scope_in(std::string_view text) {
  for (const Token& token : tokenize(text)) {
    if (const auto part = out_of_scope(token.text)) return not_in_scope(token.text, *part);
  }
  return {};
}

/// An error inside our headers goes to the user's line that led there, which g++ names before it
/// ("required from") and clang++ after it, as both do for a macro.
std::vector<Problem> problems_in(std::string_view output, std::span<const std::string> own_files) {
  std::vector<Problem> problems;
  Location led_from;
  for (const std::string_view line : split(output, '\n')) {
    const Location at = position_in(line, own_files);
    const size_t error = line.find(" error: ");
    if (error != kNowhere) {
      problems.push_back({at.line != 0 ? at : led_from, to_utf8(line.substr(error + 8))});
    } else if (line.find(": In ") != kNowhere || line.find(": At ") != kNowhere) {
      led_from = {};
    } else if (line.find(" note: ") == kNowhere) {
      if (led_from.line == 0) led_from = at;
    } else if (!problems.empty() && problems.back().at.line == 0) {
      problems.back().at = at;
    }
  }
  // clang++ names the user's line only for the first error of an instantiation.
  const auto repeats = [](const Problem& first, const Problem& next) {
    return next.at.line == 0 && next.message == first.message;
  };
  problems.erase(std::unique(problems.begin(), problems.end(), repeats), problems.end());
  return problems;
}

Failure placed(const Location& location, const std::string& dir, Failure failure) {
  if (location.line != 0)
    failure.message = verbatim(place_of(location, dir) + ": ") + failure.message;
  failure.location = location;
  return failure;
}

Failure undefined(std::string_view symbol) {
  return out_of_scope_in(symbol).value_or(
      Failure{Reason::CompileError,
              tr("'{}' is used, but neither the operator's files nor Tilewright define it",
                 "用到了“{}”，但算子的文件和 Tilewright 都没有定义它", symbol)});
}

Failure missing_header(std::string_view header) {
  if (auto failure = out_of_scope_in(header)) return *failure;
  if (is_documented_header(header)) {
    return {Reason::NotModelled,
            tr("the vendor documents the header '{}', but Tilewright does not model it",
               "头文件“{}”见于官方文档，但 Tilewright 尚未建模", header)};
  }
  return {
      Reason::CompileError,
      tr("cannot find the header '{}'; Tilewright does not provide it, so give its folder with -I",
         "找不到头文件“{}”；Tilewright 不提供它，请用 -I 给出它所在的目录", header)};
}

bool our_headers_have(std::string_view name) {
  return std::ranges::any_of(files_below(ascendc_headers().string()), [&](const std::string& path) {
    const std::string text = try_read_text(path).value_or("");
    const std::vector<Token> tokens = tokenize(text);
    return std::find(tokens.begin(), tokens.end(), name) != tokens.end();
  });
}

/// Whether the name was looked for in a class or a namespace, and that is not the vendor's.
bool is_in_own_scope(std::string_view message) {
  const auto has = [&](std::string_view part) { return message.find(part) != kNowhere; };
  if (!has("member") && !has("' in ")) return false;
  std::string names(message.substr(0, message.find("did you mean")));
  std::ranges::replace(names, '\'', ' ');
  return std::ranges::none_of(tokenize(names), [](const Token& token) {
    return matches_glob("AscendC ge gert ops platform_ascendc tilewright", token.text);
  });
}

Failure unknown_name_failure(std::string_view name, std::string_view message,
                             std::string_view output) {
  if (name == "TilewrightUnregisteredTiling") {
    return {
        Reason::CompileError,
        tr("GET_TILING_DATA has no struct to read: register one with REGISTER_TILING_DATA_CLASS, "
           "under the operator's name, or with REGISTER_TILING_DEFAULT",
           "GET_TILING_DATA 没有可读取的结构体：请用 REGISTER_TILING_DATA_CLASS 以算子名注册，或用 "
           "REGISTER_TILING_DEFAULT 注册")};
  }
  if (name.ends_with("kTilewrightDeclared")) {
    return {Reason::CompileError,
            tr("a template kernel's keys need ASCENDC_TPL_ARGS_DECL and ASCENDC_TPL_SEL",
               "模板核函数的 tiling key 需要 ASCENDC_TPL_ARGS_DECL 和 ASCENDC_TPL_SEL")};
  }
  const bool member =
      message.find("member named") != kNowhere && message.find("namespace") == kNowhere;
  const NameUse use = member ? NameUse::Member : NameUse::Free;
  const bool own_scope = is_in_own_scope(message);
  const std::string qualified = fmt::format("AscendC::{}", name);
  // A name that we have, used without its namespace or on another class, is the user's slip.
  const bool unqualified =
      !member && output.find(fmt::format("'{}'", qualified)) != kNowhere && our_headers_have(name);
  const auto part = documented_in(name, use);
  if (part && !own_scope && !unqualified && !(member && our_headers_have(name))) {
    if (*part != ApiPart::Vector) return not_in_scope(name, *part);
    return {Reason::NotModelled, tr("the vendor documents '{}', but Tilewright does not model it",
                                    "“{}”见于官方文档，但 Tilewright 尚未建模", name)};
  }
  std::string guess =
      unqualified ? qualified : std::string(between(message, "did you mean '", "'"));
  if (guess.empty() && !own_scope) guess = nearest_documented(name, use);
  Prose text = member ? tr("there is no member '{}'", "没有成员“{}”", name)
                      : tr("'{}' is not declared", "“{}”未声明", name);
  if (!guess.empty()) text += tr("; did you mean '{}'?", "；是否想写“{}”？", guess);
  return {Reason::CompileError, text};
}

std::string shortened(std::string text) {
  constexpr size_t kMostBytes = 300;
  if (text.size() <= kMostBytes) return text;
  return text.substr(0, text.rfind(' ', kMostBytes)) + " ...";
}

bool is_about_the_computer(const Problem& problem) {
  const auto says = [&](std::string_view part) { return problem.message.find(part) != kNowhere; };
  return says("No space left on device") || says("Disk quota exceeded") ||
         says("signal terminated program") || says("cannot execute") ||
         says("unable to execute command");
}

/// What a Chinese input method types in place of punctuation or a space.
std::optional<Failure> full_width_in(std::string_view name) {
  constexpr std::pair<std::string_view, std::string_view> kMarks[] = {
      {"，", ","}, {"；", ";"}, {"（", "("}, {"）", ")"}, {"：", ":"},    {"。", "."},
      {"、", ","}, {"！", "!"}, {"？", "?"}, {"＝", "="}, {"＋", "+"},    {"－", "-"},
      {"＊", "*"}, {"／", "/"}, {"＜", "<"}, {"＞", ">"}, {"《", "<"},    {"》", ">"},
      {"【", "["}, {"】", "]"}, {"［", "["}, {"］", "]"}, {"｛", "{"},    {"｝", "}"},
      {"“", "\""}, {"”", "\""}, {"‘", "'"},  {"’", "'"},  {"\u3000", " "}};
  for (const auto& [wide, plain] : kMarks) {
    if (name.find(wide) == kNowhere) continue;
    return Failure{
        Reason::CompileError,
        tr("the code has a full-width '{}', as a Chinese input method types it; write '{}'",
           "代码中有中文输入法的全角字符“{}”；请改为半角的“{}”", wide, plain)};
  }
  return {};
}

/// The compiler takes such a mark for a part of a name, and may stumble only a few lines later.
std::optional<Failure> full_width_before(const Location& error, const std::string& dir) {
  constexpr int kMostLinesBack = 2;
  const std::string text = to_utf8(try_read_text(error.file).value_or(""));
  for (const Token& token : tokenize(text)) {
    const bool literal = token.text.ends_with('"') || token.text.ends_with('\'');
    if (literal || token.line > error.line || token.line < error.line - kMostLinesBack) continue;
    if (std::optional<Failure> failure = full_width_in(token.text)) {
      failure->message += verbatim(
          fmt::format("\n{:5} | {}", token.line, shortened(source_line(error.file, token.line))));
      return placed({error.file, token.line}, dir, *failure);
    }
  }
  return {};
}

/// The compiler's own words, which stay in English.
Failure list_of(const std::vector<Problem>& problems, const std::string& dir) {
  constexpr size_t kMostErrors = 3;
  Failure failure{Reason::CompileError, tr("the operator does not compile", "算子无法编译")};
  std::vector<Location> shown;
  for (const auto& [location, message] : problems) {
    if (shown.size() == kMostErrors || std::ranges::count(shown, location) != 0) continue;
    shown.push_back(location);
    const std::string place = location.line == 0 ? "" : place_of(location, dir) + ": ";
    failure.message += tr("\n{}error: {}", "\n{}错误：{}", place, shortened(message));
    if (place.empty()) continue;
    if (failure.location.line == 0) failure.location = location;
    failure.message += verbatim(fmt::format("\n{:5} | {}", location.line,
                                            shortened(source_line(location.file, location.line))));
  }
  return failure;
}

}  // namespace

Location position_in(std::string_view line, std::span<const std::string> own_files) {
  for (const std::string& file : own_files) {
    if (!line.starts_with(file + ':')) continue;
    const long number =
        std::strtol(std::string(line.substr(file.size() + 1, 10)).c_str(), nullptr, 10);
    if (number > 0) return {file, static_cast<int>(number)};
  }
  return {};
}

std::string place_of(const Location& location, const std::string& dir) {
  const std::string& file = location.file;
  return fmt::format("{}:{}", file.starts_with(dir + '/') ? file.substr(dir.size() + 1) : file,
                     location.line);
}

Failure describe_failure(std::string_view output, const std::string& dir,
                         std::span<const std::string> own_files) {
  for (const std::string_view start :
       {"undefined reference to '", "undefined reference to `", "hidden symbol '"}) {
    if (const auto symbol = between(output, start, "'"); !symbol.empty()) return undefined(symbol);
  }
  const std::vector<Problem> problems = problems_in(output, own_files);
  if (problems.empty() || is_about_the_computer(problems[0])) {
    return {Reason::Environment,
            tr("the compiler failed: {}", "编译器运行失败：{}", shortened(to_utf8(trim(output))))};
  }
  for (const Problem& problem : problems) {
    if (auto failure = out_of_scope_in(unknown_in(problem.message)))
      return placed(problem.at, dir, *failure);
  }
  if (const Problem& first = problems[0]; first.at.line != 0) {
    if (auto failure = full_width_before(first.at, dir)) return *failure;
    if (const auto header = missing_header_in(first.message); !header.empty()) {
      return placed(first.at, dir, missing_header(header));
    }
    if (const auto name = unknown_in(first.message); !name.empty()) {
      return placed(first.at, dir, unknown_name_failure(name, first.message, output));
    }
  }
  return list_of(problems, dir);
}

Failure describe_load_failure(std::string_view error) {
  std::string symbol(between(error, "undefined symbol: ", ","));
  if (symbol.empty()) {
    return {Reason::Environment,
            tr("the compiled operator does not load: {}", "编译出的算子无法加载：{}", error)};
  }
  char* readable = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr);
  if (readable != nullptr) symbol = readable;
  std::free(readable);
  return undefined(symbol);
}

}  // namespace tilewright::compile
