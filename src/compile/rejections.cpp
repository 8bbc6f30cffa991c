#include "compile/rejections.h"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <optional>
#include <set>
#include <tuple>

#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include "base/rules.h"
#include "base/text.h"
#include "compile/device_code.h"
#include "compile/intermediate_code.h"
#include "compile/preprocessed.h"

namespace tilewright::compile {
namespace {

constexpr std::string_view kRejectionsMark = "\n# Tilewright: rejected on the device\n";

/// Of several on one line the first is shown, so a cause comes before its effects.
enum class Rejected : uint8_t {
  LibraryCall,
  HostCall,
  Double,
  UnsignedToFloat,
  FloatToUnsigned,
  DropsGm,
  OtherScalar,
  ConstObject,
  BufferCount,
  OtherDepth,
  Narrowing,
};

/// The file, the line, what is rejected there, and a name.
using Rejections = std::set<std::tuple<std::string, int, Rejected, std::string>>;

Finding finding_for(Rejected what, const std::string& name) {
  const auto overload = [&](PhraseId form, PhraseId remedy) {
    return finding<Rule::OverloadNotDeclared>(Severity::Warning, name, Phrase{form},
                                              Phrase{remedy});
  };
  switch (what) {
    case Rejected::LibraryCall:
      return finding<Rule::LibraryCall>(Severity::Error, name);
    case Rejected::HostCall:
      return finding<Rule::HostFunctionCall>(Severity::Error, name);
    case Rejected::Double:
      return finding<Rule::DoubleInKernel>(Severity::Error);
    case Rejected::UnsignedToFloat:
      return finding<Rule::UnsignedToFloat>(Severity::Error);
    case Rejected::FloatToUnsigned:
      return finding<Rule::FloatToUnsigned>(Severity::Error);
    case Rejected::DropsGm:
      return finding<Rule::CastDropsGm>(Severity::Warning, name);
    case Rejected::OtherScalar:
      return overload(PhraseId::WithOtherScalar, PhraseId::ConvertTheScalar);
    case Rejected::ConstObject:
      return overload(PhraseId::WithConstObject, PhraseId::UsePlainVariable);
    case Rejected::BufferCount:
      return overload(PhraseId::WithBufferCount, PhraseId::DropBufferCount);
    case Rejected::OtherDepth:
      return overload(PhraseId::WithOtherDepth, PhraseId::MatchTheDepth);
    case Rejected::Narrowing:
      break;
  }
  return finding<Rule::NarrowingInBraces>(Severity::Warning);
}

/// "a::B::f" for the symbol of `int a::B<int>::f<2>(int)`.
std::string qualified_name_of(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> readable(
      ::__cxxabiv1::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!symbol.starts_with("_Z") || readable == nullptr) return symbol;
  std::string name;
  int depth = 0;
  bool after_brackets = false;
  for (const char letter : std::string_view(readable.get())) {
    if (letter == '<' || letter == '(') ++depth;
    if (depth == 0 && letter == ' ' && after_brackets) break;
    if (depth == 0) name = letter == ' ' ? "" : name + letter;
    if (letter == '>' || letter == ')') --depth;
    after_brackets = letter == ')';
  }
  return name;
}

/// The overloads of tilewright_kernel/constraints.h.
std::optional<Rejected> rejected_overload(std::string_view symbol) {
  constexpr std::pair<std::string_view, Rejected> kMarks[] = {
      {"8rejected11OtherScalarE", Rejected::OtherScalar},
      {"8rejected11ConstObjectE", Rejected::ConstObject},
      {"8rejected11BufferCountE", Rejected::BufferCount},
      {"8rejected10OtherDepthE", Rejected::OtherDepth}};
  for (const auto& [mark, what] : kMarks) {
    if (symbol.find(mark) != symbol.npos) return what;
  }
  return std::nullopt;
}

void review_call(const IntermediateCode::Statement& call, const IntermediateCode& made,
                 const DeviceCode& code, Rejections& found) {
  const bool is_own = made.own_functions.contains(call.callee);
  const std::optional<Rejected> overload = rejected_overload(call.callee);
  const bool is_standard = !call.callee.starts_with("_Z") || call.callee.starts_with("_ZSt");
  if (!is_own && !overload && !is_standard) return;
  const std::string qualified = qualified_name_of(call.callee);
  const std::string name = qualified.substr(qualified.rfind(':') + 1);
  const auto& [file, line] = call.at;
  if (overload) {
    found.emplace(file, line, *overload, name);
  } else if (is_own ? code.is_host_function(name) : is_library_function(name)) {
    found.emplace(file, line, is_own ? Rejected::HostCall : Rejected::LibraryCall,
                  is_own ? name : qualified);
  }
}

/// The lines that have a warning under `flag`.
std::vector<Location> lines_warned_of(std::string_view output, std::string_view flag) {
  std::vector<Location> lines;
  for (std::string_view line : split(output, '\n')) {
    const size_t end = line.find(": warning: ");
    if (end == line.npos || !line.ends_with(flag)) continue;
    line = line.substr(0, line.rfind(':', end - 1));
    const size_t colon = line.rfind(':');
    Location& at = lines.emplace_back(Location{std::string(line.substr(0, colon))});
    std::from_chars(line.data() + colon + 1, line.data() + line.size(), at.line);
  }
  return lines;
}

Rejections review(const DeviceCode& code, const IntermediateCode& made, std::string_view output) {
  using Operation = IntermediateCode::Operation;
  Rejections found;
  const auto add = [&](const Location& at, Rejected what, std::string_view name = "") {
    if (code.holds(at) && made.lines.contains({at.file, at.line}))
      found.emplace(at.file, at.line, what, name);
  };
  for (const IntermediateCode::Statement& each : made.statements) {
    if (each.operation == Operation::OnDouble) add(each.at, Rejected::Double);
    if (each.operation == Operation::UnsignedToFloat) add(each.at, Rejected::UnsignedToFloat);
    if (each.operation == Operation::FloatToUnsigned) add(each.at, Rejected::FloatToUnsigned);
    if (each.operation == Operation::Call && code.holds(each.at))
      review_call(each, made, code, found);
  }
  // g++ makes float arithmetic of `x * 2.0` at once, and warns even if `x` is a constant.
  for (const Location& at : lines_warned_of(output, "[-Wdouble-promotion]")) {
    if (code.mixes_double_literal(at)) add(at, Rejected::Double);
  }
  for (const Location& at : lines_warned_of(output, "narrowing]")) add(at, Rejected::Narrowing);
  for (const TokenRef& name : code.casts_dropping_gm())
    add(name.location(), Rejected::DropsGm, name.near(0));
  return found;
}

Finding placed_at(const Location& place, Finding found) {
  found.file = place.file;
  found.line = place.line;
  return found;
}

std::string gimple_file(const std::string& scratch) { return scratch + "/unit.ssa"; }

/// g++ writes none for a file with no function, which only a program can have.
std::string gimple_of(const Unit& unit, const std::string& scratch) {
  if (is_file(gimple_file(scratch))) return read_text(gimple_file(scratch));
  if (unit.side == Side::Program) return "";
  throw NoVerdict(Reason::Environment,
                  tr("the compiler did not write the intermediate code that -fdump-tree-ssa asks "
                     "for, and the checks need it; set CXX to a plain g++ or clang++",
                     "编译器没有按 -fdump-tree-ssa 写出中间代码，而检查需要它；请把 CXX "
                     "设为普通的 g++ 或 clang++"));
}

}  // namespace

std::vector<std::string> plain_call_flags() {
  std::vector<std::string> flags;
  for (const char* name : {"fabs", "floor", "ceil", "trunc", "round", "rint", "nearbyint", "fmax",
                           "fmin", "copysign"}) {
    for (const char* suffix : {"", "f"})
      flags.push_back(fmt::format("-fno-builtin-{}{}", name, suffix));
  }
  return flags;
}

std::vector<std::string> rejection_flags(bool clang, const std::string& scratch) {
  std::vector<std::string> flags = split_words(
      clang ? "-Wc++11-narrowing -Wno-error=c++11-narrowing -mllvm -print-before=forceattrs"
            : "-Wdouble-promotion -Wno-error=narrowing");
  // The path needs a flag of its own: after an option, g++ 10 ends it at its first dash.
  if (!clang) {
    flags.insert(flags.end(),
                 {"-fdump-tree-ssa-lineno-asmname-uid", "-fdump-tree-ssa=" + gimple_file(scratch)});
  }
  return flags;
}

void append_rejections(const Unit& unit, bool clang, std::string_view output,
                       const std::string& scratch, const std::string& library) {
  const std::unique_ptr<SourceFile> file = read_preprocessed(unit.files.back().second);
  const IncludeSet tokens({file.get()});
  const DeviceCode code(tokens);
  const IntermediateCode made =
      clang ? read_llvm_module(output, code) : read_gimple(gimple_of(unit, scratch), code);
  std::string text;
  for (const auto& [path, line, what, name] : review(code, made, output)) {
    text += fmt::format("{1}{0}{2}{0}{3}{0}{4}{0}", '\0', path, line, static_cast<int>(what), name);
  }
  if (!text.empty()) write_file(library, read_text(library).append(kRejectionsMark) + text);
}

std::vector<Finding> device_rejections(const std::string& library) {
  const std::string text = read_text(library);
  const size_t mark = text.rfind(kRejectionsMark);
  if (mark == std::string::npos) return {};
  const auto fields = split(std::string_view(text).substr(mark + kRejectionsMark.size()), '\0');
  std::vector<Finding> findings;
  for (size_t at = 0; at + 3 < fields.size(); at += 4) {
    const auto what = static_cast<Rejected>(std::stoi(std::string(fields[at + 2])));
    const Location place{std::string(fields[at]), std::stoi(std::string(fields[at + 1]))};
    findings.push_back(placed_at(place, finding_for(what, std::string(fields[at + 3]))));
  }
  return findings;
}

std::vector<Finding> undeclared_names(const IncludeSet& written, const IncludeSet& kept) {
  struct Standard {
    std::string_view name;
    std::string_view header;  ///< A part of the name of each header that has it.
  };
  constexpr Standard kNames[] = {{"FLT_MAX", "float"},     {"FLT_MIN", "float"},
                                 {"FLT_EPSILON", "float"}, {"INFINITY", "math"},
                                 {"NAN", "math"},          {"numeric_limits", "limits"}};
  const auto is_kept = [&](const TokenRef& use) {
    const SourceFile* file = kept.files()[0];
    for (size_t at = 0; at < file->tokens.size(); ++at) {
      if (file->tokens[at].line == use.location().line &&
          TokenRef{file, at}.location().file == use.file->path)
        return true;
    }
    return false;
  };
  const auto declares = [](const TokenRef& use) {
    return use.near(-1) == "define" || use.near(-1) == "struct" ||
           (use.near(1) == "=" && use.near(2) != "=");
  };
  std::vector<Finding> findings;
  for (const Standard& standard : kNames) {
    const std::vector<TokenRef>& uses = written.find(standard.name);
    const auto brings_it = [&](const TokenRef& include) {
      // <cmath> and the containers include <limits>.
      const std::string_view header = include.near(1);
      return header.find(standard.header) != header.npos ||
             (standard.header == "limits" && header.starts_with('<') &&
              header.find("std") == header.npos);
    };
    if (std::ranges::any_of(uses, declares) ||
        std::ranges::any_of(written.find("include"), brings_it))
      continue;
    if (const auto use = std::ranges::find_if(uses, is_kept); use != uses.end()) {
      findings.push_back(placed_at(
          use->location(), finding<Rule::NameNotDeclared>(Severity::Warning, standard.name)));
    }
  }
  return findings;
}

std::vector<Finding> key_rejections(const IncludeSet& code, uint64_t key) {
  std::vector<Finding> findings;
  bool has_numbers = false;
  for (const TokenRef& test : code.find("TILING_KEY_IS")) {
    const std::vector<Tokens> arguments = test.arguments();
    if (arguments.empty() || arguments[0].empty()) continue;
    const bool is_number = !arguments[0][0].is_name();
    has_numbers = has_numbers || is_number;
    if (code.evaluate(arguments[0]) != key) continue;
    if (is_number) return {};
    findings.push_back(
        placed_at(test.location(),
                  finding<Rule::KeyNotLiteral>(Severity::Error, spelling_of(arguments[0]), key)));
  }
  // A kernel that names no key is built for key 0.
  if (key == 0 && !has_numbers) findings.clear();
  return findings;
}

}  // namespace tilewright::compile
