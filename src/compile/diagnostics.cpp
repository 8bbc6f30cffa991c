#include "compile/diagnostics.h"

#include <cxxabi.h>
#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "base/text.h"
#include "compile/tokens.h"

namespace tilewright::compile {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

struct Feature {
  const char* what;
  std::string_view names;  ///< Globs, apart by spaces.
};

constexpr Feature kOutOfScope[] = {
    {"the Cube unit and Matmul",
     "[Mm]atmul [Mm]atmul_* Matmul* *MatmulTiling TCubeTiling Mmad* LoadData* Fixpipe* Gemm* "
     "Conv[23]D* "
     "REGIST_MATMUL_OBJ CubeFormat CubeResGroupHandle KfcWorkspace catlass GroupBarrier"},
    {"communication between devices", "[Hh]ccl* MC2 Mc2* shmem*"},
    {"SIMT", "Simt simt_api __simt_* threadIdx blockIdx asc_vf_call LAUNCH_BOUND"},
    {"the 950's register API",
     "MicroAPI Reg RegTensor MaskReg __simd_vf__ __VEC_SCOPE__ VF_CALL atvoss"},
    {"the AI CPU", "AICPU HostCPU aicpu*"},
};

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

/// "X belongs to ...", if a name in `text` does.
std::string out_of_scope_in(std::string_view text) {
  for (const Token& token : tokenize(text)) {
    for (const Feature& feature : kOutOfScope) {
      const auto matches = [&](std::string_view glob) {
        return fnmatch(std::string(glob).c_str(), std::string(token.text).c_str(), 0) == 0;
      };
      if (std::ranges::any_of(split(feature.names, ' '), matches)) {
        return fmt::format("'{}' belongs to {}, which Tilewright does not model", token.text,
                           feature.what);
      }
    }
  }
  return "";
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
  return problems;
}

std::string place_of(const Problem& problem, const std::string& dir) {
  if (problem.at.line == 0) return "";
  const std::string& file = problem.at.file;
  return fmt::format("{}:{}: ", file.starts_with(dir + '/') ? file.substr(dir.size() + 1) : file,
                     problem.at.line);
}

std::string undefined(std::string_view symbol) {
  if (std::string scope = out_of_scope_in(symbol); !scope.empty()) return scope;
  return fmt::format("'{}' is used, but neither the operator's files nor Tilewright define it",
                     symbol);
}

/// One line, if the problem is that something is missing.
std::string what_is_missing(const Problem& problem) {
  const std::string_view header = missing_header_in(problem.message);
  const std::string_view name = unknown_in(problem.message);
  if (problem.at.line == 0 || (header.empty() && name.empty())) return "";
  if (std::string scope = out_of_scope_in(header.empty() ? name : header); !scope.empty())
    return scope;
  if (!header.empty()) {
    return fmt::format(
        "cannot find the header '{}'; Tilewright does not provide it, so give its folder with -I",
        header);
  }
  if (name == "TilewrightUnregisteredTiling") {
    return "GET_TILING_DATA has no struct to read: register one with REGISTER_TILING_DATA_CLASS, "
           "under the operator's name, or with REGISTER_TILING_DEFAULT";
  }
  if (name.ends_with("kTilewrightDeclared"))
    return "a template kernel's keys need ASCENDC_TPL_ARGS_DECL and ASCENDC_TPL_SEL";
  const std::string_view guess = between(problem.message, "did you mean '", "'");
  return fmt::format("'{}' is neither declared by the operator nor modelled by Tilewright{}", name,
                     guess.empty() ? "" : fmt::format("; did you mean '{}'?", guess));
}

std::string shortened(std::string text) {
  constexpr size_t kMostBytes = 300;
  if (text.size() <= kMostBytes) return text;
  return text.substr(0, text.rfind(' ', kMostBytes)) + " ...";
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

std::string describe_failure(std::string_view output, const std::string& dir,
                             std::span<const std::string> own_files) {
  constexpr size_t kMostErrors = 3;
  for (const std::string_view start :
       {"undefined reference to '", "undefined reference to `", "hidden symbol '"}) {
    if (const auto symbol = between(output, start, "'"); !symbol.empty()) return undefined(symbol);
  }
  const std::vector<Problem> problems = problems_in(output, own_files);
  if (problems.empty()) return "the compiler failed: " + shortened(to_utf8(trim(output)));
  for (const Problem& problem : problems) {
    const std::string scope = out_of_scope_in(unknown_in(problem.message));
    if (!scope.empty()) return place_of(problem, dir) + scope;
  }
  if (const std::string missing = what_is_missing(problems[0]); !missing.empty()) {
    return place_of(problems[0], dir) + missing;
  }
  std::string text = "the operator does not compile";
  std::vector<std::string> shown;
  for (const Problem& problem : problems) {
    const std::string place = place_of(problem, dir);
    if (shown.size() == kMostErrors || std::ranges::count(shown, place) != 0) continue;
    shown.push_back(place);
    text += fmt::format("\n{}error: {}", place, shortened(problem.message));
    if (place.empty()) continue;
    text += fmt::format("\n{:5} | {}", problem.at.line,
                        shortened(source_line(problem.at.file, problem.at.line)));
  }
  return text;
}

std::string describe_load_failure(std::string_view error) {
  std::string symbol(between(error, "undefined symbol: ", ","));
  if (symbol.empty()) return fmt::format("the compiled operator does not load: {}", error);
  char* readable = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr);
  if (readable != nullptr) symbol = readable;
  std::free(readable);
  return undefined(symbol);
}

}  // namespace tilewright::compile
