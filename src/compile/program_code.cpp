#include "compile/program_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "base/text.h"
#include "compile/kernel_code.h"
#include "compile/preprocessed.h"
#include "compile/program_calls.h"

namespace tilewright::compile {
namespace {

constexpr std::string_view kQualifiers = "__global__ __aicore__ __gm__ __ubuf__ __cube__ __mix__";
constexpr std::string_view kNumberWords =
    "const bool char short int long signed unsigned float double half bfloat16_t size_t "
    "int[0-9]*_t uint[0-9]*_t std ::";

bool has_token(Tokens tokens, std::string_view text) {
  return std::find(tokens.begin(), tokens.end(), text) != tokens.end();
}

/// As split_at_commas, but not inside a type's template arguments.
std::vector<Tokens> split_parameters(Tokens tokens) {
  std::vector<Tokens> parameters;
  int open_angles = 0;
  for (const Tokens part : split_at_commas(tokens)) {
    if (open_angles > 0) {
      parameters.back() = {parameters.back().data(), part.data() + part.size()};
    } else if (part.size() > 1 || part[0] != "void") {
      parameters.push_back(part);
    }
    open_angles += static_cast<int>(std::count(part.begin(), part.end(), "<") -
                                    std::count(part.begin(), part.end(), ">"));
  }
  return parameters;
}

/// The functions outside classes and other functions.
std::vector<ProgramFunction> definitions_in(const SourceFile& file) {
  const Tokens tokens = file.tokens;
  std::vector<ProgramFunction> definitions;
  size_t start = 0;
  size_t parameters = 0;  // Where the latest list of them opens.
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == "(") {
      const std::string_view before = text_at(tokens, at - 1);
      if (!before.starts_with("__") && !matches_glob("noexcept decltype", before)) parameters = at;
      at = closing(tokens, at);
      continue;
    }
    if (tokens[at] == "{") {
      const Tokens head = tokens.subspan(start, at - start);
      const bool opens_scope =
          has_token(head, "namespace") || (head.size() == 2 && head[0] == "extern");
      const size_t close = opens_scope ? at : closing(tokens, at);
      if (!opens_scope && parameters > start && close < tokens.size()) {
        size_t name = parameters - 1;
        // An explicit specialisation has template arguments after its name.
        if (tokens[name] == ">") {
          while (name > start + 1 && tokens[name] != "<") --name;
          --name;
        }
        const size_t length = closing(tokens, parameters) - parameters - 1;
        definitions.push_back({{&file, name},
                               tokens.subspan(start, name - start),
                               split_parameters(tokens.subspan(parameters + 1, length)),
                               at,
                               close});
      }
      at = close;
    } else if (tokens[at] != ";" && tokens[at] != "}" && tokens[at].directive == 0) {
      continue;
    }
    start = at + 1;
    parameters = 0;
  }
  return definitions;
}

/// The index of a parameter's name, or its length if it has none.
size_t name_index(Tokens parameter) {
  const auto ends_name = [](const Token& token) { return token == "=" || token == "["; };
  const size_t end = std::ranges::find_if(parameter, ends_name) - parameter.begin();
  const auto is_type = [](const Token& token) {
    return !matches_glob("const volatile struct enum __*", token.text);
  };
  const bool named = end > 1 && parameter[end - 1].is_name() && parameter[end - 2] != "::" &&
                     std::ranges::any_of(parameter.first(end - 1), is_type) &&
                     !matches_glob(kNumberWords, parameter[end - 1].text) &&
                     !parameter[end - 1].text.starts_with("__");
  return named ? end - 1 : parameter.size();
}

std::string type_spelling(Tokens parameter) {
  return spelling_of(parameter.first(name_index(parameter)));
}

struct Passed {
  std::vector<std::string> names;
  std::string arguments;  ///< Each with a comma before it.
};

/// A parameter that has no name gets one.
Passed pass_parameters(const ProgramFunction& function, Edits& edits) {
  Passed passed;
  for (const Tokens parameter : function.parameters) {
    const size_t index = name_index(parameter);
    std::string name = fmt::format("argument_{}", passed.names.size() + 1);
    if (index < parameter.size()) {
      name = parameter[index].text;
    } else if (has_token(parameter, "=") || has_token(parameter, "[")) {
      continue;
    } else {
      edit_of(edits, parameter.back()) += ' ' + name;
    }
    passed.arguments += fmt::format(", {}{}", name, has_token(parameter, ".") ? "..." : "");
    passed.names.push_back(std::move(name));
  }
  return passed;
}

std::string description_of(const ProgramFunction& function, const Passed& passed) {
  const Location location = function.name.location();
  return fmt::format("{{\"{}\", \"{}\", {{{}, {}}}}}", function.name.near(0),
                     join(passed.names, " "), string_literal(location.file), location.line);
}

bool uses_cube_cores(Tokens head) {
  const auto mix = std::find(head.begin(), head.end(), "__mix__");
  return has_token(head, "__cube__") ||
         (mix != head.end() && text_at(head, mix - head.begin() + 2) != "0");
}

bool is_device_code(const ProgramFunction& function) {
  return has_token(function.head, "__aicore__") || has_token(function.head, "__global__");
}

std::string launcher_name(const ProgramFunction& kernel) {
  return fmt::format("aclrtlaunch_{}", kernel.name.near(0));
}

/// As the vendor's build declares it: a pointer or a struct is passed by an untyped address.
std::string launcher_head(const ProgramFunction& kernel) {
  std::string text =
      fmt::format("extern \"C\" uint32_t {}(uint32_t blocks, void* stream", launcher_name(kernel));
  for (size_t i = 0; i < kernel.parameters.size(); ++i) {
    const Tokens type = kernel.parameters[i].first(name_index(kernel.parameters[i]));
    const bool number = std::ranges::all_of(
        type, [](const Token& token) { return matches_glob(kNumberWords, token.text); });
    text += fmt::format(", {} a{}", number ? spelling_of(type) : "const void*", i);
  }
  return text + ')';
}

bool declares(const IncludeSet& code, const std::string& function) {
  return std::ranges::any_of(code.find(function), [](const TokenRef& use) {
    return use.near(1) == "(" && !is_called(use.file->tokens, use.at);
  });
}

}  // namespace

std::string program_macros_kept() {
  std::string text;
  for (const std::string_view name : split(kQualifiers, ' ')) text += keep_macros({name});
  return text;
}

ProgramCode::ProgramCode(std::string text, const NameSet& macros)
    : file_(read_preprocessed(std::move(text))),
      code_({file_.get()}),
      functions_(definitions_in(*file_)) {
  std::ranges::copy_if(functions_, std::back_inserter(kernels_), [](const ProgramFunction& one) {
    return has_token(one.head, "__global__");
  });
  for (const auto& [name, uses] : code_.names()) {
    if (macros.contains(name) && !matches_glob(kQualifiers, name)) {
      undefined_ += fmt::format("#undef {}\n", name);
    }
  }
}

const ProgramFunction* ProgramCode::find(std::string_view name) const {
  const auto found = std::ranges::find_if(functions_, [&](const ProgramFunction& one) {
    return one.name.near(0) == name && one.name.near(-1) != "::" && !is_device_code(one);
  });
  return found == functions_.end() ? nullptr : &*found;
}

/// The function becomes the host's stub, so that overloads, templates and conversions are the
/// compiler's work. Its body becomes a lambda that the cores call.
void ProgramCode::wrap_kernel(const ProgramFunction& kernel, Edits& edits) const {
  const Passed passed = pass_parameters(kernel, edits);
  std::string& open = edit_of(edits, file_->tokens[kernel.open]);
  if (workspace_from_end_ != 0 && passed.names.size() >= workspace_from_end_) {
    open += fmt::format(" ::tilewright::program::skip_system_workspace({});",
                        passed.names[passed.names.size() - workspace_from_end_]);
  }
  open += fmt::format(" ::tilewright::program::launch({}, [=]() mutable -> void {{",
                      description_of(kernel, passed));
  if (uses_cube_cores(kernel.head)) {
    open += " ::tilewright::abi::declare_kernel_type(KERNEL_TYPE_AIC_ONLY, false, true);";
  }
  edit_of(edits, file_->tokens[kernel.close]) += passed.arguments + "); }";
}

/// The device's compiler lets a host function and a device function have one signature.
void ProgramCode::separate_device_twins(Edits& edits) const {
  const auto same_signature = [](const ProgramFunction& a, const ProgramFunction& b) {
    return a.name.near(0) == b.name.near(0) && a.name.near(-1) != "::" &&
           std::ranges::equal(a.parameters, b.parameters, {}, type_spelling, type_spelling);
  };
  NameSet twins;
  for (const ProgramFunction& device : functions_) {
    if (!is_device_code(device) || has_token(device.head, "__global__")) continue;
    for (const ProgramFunction& host : functions_) {
      if (!is_device_code(host) && same_signature(device, host)) twins.emplace(device.name.near(0));
    }
  }
  if (twins.empty()) return;
  const Tokens tokens = file_->tokens;
  size_t device_end = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (at >= device_end && (tokens[at] == "__aicore__" || tokens[at] == "__global__")) {
      device_end = at;
      while (!matches_glob("; {", text_at(tokens, device_end)) && device_end < tokens.size()) {
        ++device_end;
      }
      if (text_at(tokens, device_end) == "{") device_end = closing(tokens, device_end);
    }
    if (at < device_end && twins.contains(tokens[at].text) && tokens[at - 1] != "." &&
        text_at(tokens, at - 2) != "AscendC") {
      edits[&tokens[at]] = fmt::format("{}_on_device", tokens[at].text);
    }
  }
}

std::string ProgramCode::launcher_declarations(std::span<const ProgramCode> all) const {
  std::string text;
  for (const ProgramCode& file : all) {
    for (const ProgramFunction& kernel : file.kernels_) {
      const std::string name = launcher_name(kernel);
      if (code_.has(name) && !declares(code_, name)) text += launcher_head(kernel) + ";\n";
    }
  }
  return text;
}

std::string ProgramCode::launcher_definitions(std::span<const ProgramCode> all) const {
  std::string text;
  for (const ProgramFunction& kernel : kernels_) {
    const std::string name = launcher_name(kernel);
    const auto uses = [&](const ProgramCode& file) { return file.code_.has(name); };
    const auto defines = [&](const ProgramCode& file) { return file.find(name) != nullptr; };
    if (std::ranges::none_of(all, uses) || std::ranges::any_of(all, defines)) continue;
    std::string arguments;
    for (size_t i = 0; i < kernel.parameters.size(); ++i) arguments += fmt::format(", a{}", i);
    text += fmt::format(
        "{}{} {{ return ::tilewright::program::launch_untyped(&::{}{}, blocks, stream{}); }}\n",
        line_directive(kernel.name.location()), launcher_head(kernel),
        namespace_at(file_->tokens, kernel.name.at), kernel.name.near(0), arguments);
  }
  return text;
}

std::string ProgramCode::exports(Edits& edits) const {
  std::string text;
  if (find("main") != nullptr) {
    text +=
        "extern \"C\" TILEWRIGHT_EXPORT int tilewright_main(int count, char** words, char** "
        "variables) { return ((int (*)(int, char**, char**))&main)(count, words, variables); }\n";
  }
  const ProgramFunction* entry = find("run_kernel");
  if (entry == nullptr || !code_.has("TensorGroupInfo") || has_token(entry->head, "template")) {
    return text;
  }
  const Passed passed = pass_parameters(*entry, edits);
  edit_of(edits, file_->tokens[entry->open]) +=
      fmt::format(" ::tilewright::program::enter_run_kernel({}{});", description_of(*entry, passed),
                  passed.arguments);
  return text + fmt::format(
                    "extern \"C\" TILEWRIGHT_EXPORT const ::tilewright::abi::Function "
                    "tilewright_run_kernel = {};\n"
                    "extern \"C\" TILEWRIGHT_EXPORT void tilewright_call_run_kernel(const "
                    "::tilewright::abi::Given* given) {{ "
                    "::tilewright::program::call_run_kernel(&::{}run_kernel, given); }}\n",
                    description_of(*entry, passed), namespace_at(file_->tokens, entry->name.at));
}

std::string ProgramCode::text(std::span<const ProgramCode> all) const {
  Edits edits;
  drop_aicore_attributes(code_, edits);
  separate_device_twins(edits);
  rewrite_launches(file_->tokens, edits);
  note_call_sites(file_->tokens, edits);
  place_ub_arrays(file_->tokens, edits);
  for (const ProgramFunction& kernel : kernels_) wrap_kernel(kernel, edits);
  const std::string exported = exports(edits);
  return fault_handlers("program_fault") + "#define __cube__\n#define __mix__(...)\n" + undefined_ +
         launcher_declarations(all) + edited(*file_, edits) + launcher_definitions(all) +
         line_directive({"<tilewright>", 1}) + exported;
}

}  // namespace tilewright::compile
