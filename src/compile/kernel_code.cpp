#include "compile/kernel_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "base/text.h"
#include "compile/device_code.h"
#include "compile/device_macros.h"
#include "compile/entries.h"
#include "compile/preprocessed.h"
#include "compile/unit.h"
#include "compile/unset_variables.h"
#include "kernel_tiling/kernel_tiling.h"

namespace tilewright::compile {
namespace {

/// Entries are renamed, since one may be called `sinh` or `div`, or share its name with a template.
std::string new_name(const TokenRef& entry) {
  const bool plain = template_parameters(entry).empty() && entry.near(1) != "<";
  return fmt::format("tilewright_{}_{}", plain ? "entry" : "template", entry.near(0));
}

/// A template kernel with more instances than this gets a build for each key that is launched.
constexpr int kMostInstances = 12;

/// Drops each `kernel<<<...>>>(...)`: a launch from the host, which only the vendor's compiler
/// reads.
void drop_launches(Tokens tokens, Edits& edits) {
  for (size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i] != "<" || text_at(tokens, i + 1) != "<" || text_at(tokens, i + 2) != "<")
      continue;
    if (tokens[i - 1] == "operator") continue;
    const auto in_statement = [&](size_t at) {
      return tokens[at].directive == tokens[i].directive && tokens[at] != "else" &&
             std::string_view(";{})").find(tokens[at].text) == std::string_view::npos;
    };
    for (size_t at = i; at > 0 && in_statement(at - 1); --at) edits[&tokens[at - 1]] = "";
    for (size_t at = i;
         at < tokens.size() && tokens[at] != ";" && tokens[at].directive == tokens[i].directive;
         ++at) {
      edits[&tokens[at]] = "";
    }
  }
}

Edits kernel_edits(const IncludeSet& code) {
  Edits edits;
  for (const TokenRef& entry : entries_in(code)) {
    edits[&entry.file->tokens[entry.at]] = new_name(entry);
  }
  drop_aicore_attributes(code, edits);
  for (const SourceFile* file : code.files()) drop_launches(file->tokens, edits);
  return edits;
}

/// For each template parameter of the entry, the expression that takes it from `kKey`.
std::vector<std::string> template_arguments(const TokenRef& entry) {
  std::vector<std::string> arguments;
  for (Tokens parameter : split_at_commas(template_parameters(entry))) {
    parameter =
        parameter.first(std::find(parameter.begin(), parameter.end(), "=") - parameter.begin());
    const std::string value =
        fmt::format("::tilewright::keys::decode(declared, kKey, {})", arguments.size());
    const std::string type =
        spelling_of(parameter.first(parameter.size() - (parameter.size() > 1 ? 1 : 0)));
    arguments.push_back(
        type == "typename" || type == "class"
            ? fmt::format("typename ::tilewright::entry::TypeNumbered<{}>::Type", value)
        : type == "auto" ? value
                         : fmt::format("static_cast<{}>({})", type, value));
  }
  return arguments;
}

std::vector<TokenRef> key_tests(const IncludeSet& code) {
  std::vector<TokenRef> tests = code.find("TILING_KEY_IS");
  const auto& lists = code.find("TILING_KEY_LIST");
  tests.insert(tests.end(), lists.begin(), lists.end());
  return tests;
}

bool is_in_constant_expression(const TokenRef& test) {
  const Tokens tokens = test.file->tokens;
  size_t at = test.at;
  while (at > 0 && tokens[at] != "constexpr" && tokens[at] != "if" && tokens[at] != ";" &&
         tokens[at] != "{") {
    --at;
  }
  return tokens[at] == "constexpr";
}

/// The numbers of the {types, formats} of the {inputs, outputs}, as a C++ array.
std::string tensor_numbers(const Declaration& host, int combination) {
  std::string types[2];
  std::string formats[2];
  auto format = host.formats.at(combination).begin();
  for (const bool output : {false, true}) {
    for (const Parameter& parameter : output ? host.signature.outputs : host.signature.inputs) {
      types[output] += std::to_string(names_of(parameter.dtypes[combination]).host) + ',';
      formats[output] += std::to_string(*format++) + ',';
    }
  }
  return fmt::format("{{{{{}}}, {{{}}}}}, {{{{{}}}, {{{}}}}}", types[0], types[1], formats[0],
                     formats[1]);
}

bool is_call_tiling(std::string_view name) {
#define TILEWRIGHT_ROW(Name, FIELDS) #Name,
  constexpr std::string_view kNames[] = {TILEWRIGHT_CALL_TILINGS(TILEWRIGHT_ROW)};
#undef TILEWRIGHT_ROW
  return std::ranges::count(kNames, name) != 0;
}

void define_struct(const TilingStruct& layout, const IncludeSet* taken,
                   std::set<std::string>& defined, std::string& text) {
  if (!defined.insert(layout.name).second || (taken != nullptr && taken->find_struct(layout.name)))
    return;
  for (const TilingField& field : layout.fields) {
    if (field.nested && !is_call_tiling(field.nested->name))
      define_struct(*field.nested, taken, defined, text);
  }
  text += kernel_definition(layout);
}

}  // namespace

std::string ub_constants(const IncludeSet& code, const Soc& soc) {
  const std::pair<std::string_view, int64_t> constants[] = {
      {"TOTAL_UB_SIZE", soc.ub_limit},
      {"TOTAL_VEC_LOCAL_SIZE", soc.ub_scratch},
      {"TMP_UB_OFFSET", soc.ub_scratch},
      {"TMP_UB_SIZE", 8192}};
  const auto declares = [](const TokenRef& use) {
    return use.near(1) == "=" && use.near(2) != "=";
  };
  std::string text;
  for (const auto& [name, value] : constants) {
    if (!code.has(name) || std::ranges::any_of(code.find(name), declares)) continue;
    text += fmt::format("namespace AscendC {{ constexpr uint32_t {} = {}; }}\n", name, value);
  }
  return text;
}

void drop_aicore_attributes(const IncludeSet& code, Edits& edits) {
  for (const TokenRef& name : code.find("aicore")) {
    if (name.near(-1) != "[" || name.near(1) != "]") continue;
    for (size_t at = name.at - 1; at <= name.at + 1; ++at) edits[&name.file->tokens[at]] = "";
  }
}

std::string kernel_macros_kept() {
  return keep_macros({"__global__", "__aicore__", "__gm__", "TILING_KEY_IS", "TILING_KEY_LIST",
                      "GET_TILING_DATA", "BEGIN_TILING_DATA_DEF", "REGISTER_TILING_DEFAULT",
                      "REGISTER_TILING_FOR_TILINGKEY", "REGISTER_NONE_TILING", "ASCENDC_TPL_SEL",
                      "ASCENDC_TPL_TILING_STRUCT_SEL", "ASCENDC_TPL_INPUT", "ASCENDC_TPL_OUTPUT"});
}

std::optional<std::vector<uint64_t>> keys_tested_in(const IncludeSet& code) {
  std::set<uint64_t> keys;
  for (const TokenRef& test : key_tests(code)) {
    for (const Tokens argument : test.arguments()) {
      const auto key = code.evaluate(argument);
      if (!key) return {};
      keys.insert(*key);
    }
  }
  return std::vector(keys.begin(), keys.end());
}

KernelCode::KernelCode(std::string text, const NameSet& macros)
    : file_(read_preprocessed(std::move(text))), code_({file_.get()}) {
  const std::string kept = kernel_macros_kept();
  for (const auto& [name, uses] : code_.names()) {
    if (!macros.contains(name)) continue;
    const std::string line = fmt::format("#undef {}\n", name);
    if (kept.find(line) == std::string::npos) undefined_ += line;
  }
}

std::vector<TokenRef> KernelCode::entries() const {
  std::vector<TokenRef> entries = entries_in(code_);
  std::erase_if(entries, std::not_fn(is_definition));
  return entries;
}

TilingRegistration KernelCode::registration() const {
  const auto& uses = code_.find("REGISTER_TILING_DEFAULT");
  const auto arguments = uses.empty() ? std::vector<Tokens>() : uses[0].arguments();
  return {std::string(arguments.empty() ? "" : arguments[0].back().text),
          code_.has("REGISTER_NONE_TILING")};
}

bool KernelCode::needs_constant_key(const Declaration& host) const {
  const bool struct_by_key = !host.structs.by_key.empty() ||
                             code_.has("REGISTER_TILING_FOR_TILINGKEY") ||
                             code_.has("ASCENDC_TPL_TILING_STRUCT_SEL");
  return (struct_by_key && code_.has("GET_TILING_DATA")) ||
         std::ranges::any_of(key_tests(code_), is_in_constant_expression);
}

std::string KernelCode::tiling_structs(const MacroStructs& structs,
                                       const KernelChoice& choice) const {
  std::set<std::string> registered;
  for (const TokenRef& use : code_.find("REGISTER_TILING_DEFAULT")) {
    const size_t end = closing(use.file->tokens, use.at + 1);
    if (use.near(1) == "(")
      registered.insert(
          spelling_of(Tokens(use.file->tokens).subspan(use.at + 2, end - use.at - 2)));
  }
  // A kernel that registers a struct may define any of these names itself.
  const IncludeSet* taken = registered.empty() ? nullptr : &code_;
  std::string text;
  std::set<std::string> defined;
  if (structs.usual) define_struct(*structs.usual, taken, defined, text);
  for (const auto& [key, layout] : structs.by_key) define_struct(layout, taken, defined, text);
  for (const TilingStruct& layout : structs.all) {
    if (code_.has(layout.name)) define_struct(layout, &code_, defined, text);
  }

  const TilingStruct* generated = choice.key      ? structs.for_key(*choice.key)
                                  : structs.usual ? &*structs.usual
                                                  : nullptr;
  std::string type = registered.size() == 1 ? *registered.begin()
                     : !registered.empty()  ? "TilewrightDefaultTiling"
                     : generated != nullptr ? "::" + generated->name
                                            : "TilewrightUnregisteredTiling";
  const auto& conditions = code_.find("REGISTER_TILING_FOR_TILINGKEY");
  for (auto use = conditions.rbegin(); choice.key && use != conditions.rend(); ++use) {
    const auto arguments = use->arguments();
    if (arguments.size() != 2 || !arguments[0][0].text.starts_with('"')) continue;
    const std::string_view condition = arguments[0][0].text;
    type = fmt::format("::std::conditional_t<bool({}), {}, {}>",
                       condition.substr(1, condition.size() - 2), spelling_of(arguments[1]), type);
  }
  return text + define("TILEWRIGHT_TILING_DATA",
                       choice.tiling_struct.empty() ? type : choice.tiling_struct);
}

std::string KernelCode::preamble(const Declaration& host, const KernelChoice& choice,
                                 bool per_key) const {
  const bool follows_tensors = code_.has("ASCENDC_TPL_INPUT") || code_.has("ASCENDC_TPL_OUTPUT");
  // The conditions of REGISTER_TILING_FOR_TILINGKEY were strings, and so still name the key.
  return ub_constants(code_, *choice.soc) + tiling_structs(host.structs, choice) +
         (per_key ? key_macros(choice.key.value_or(0)) : "") +
         define("TILEWRIGHT_TENSORS",
                follows_tensors ? tensor_numbers(host, choice.combination) : "") +
         define("TILEWRIGHT_WANTS(key, count)",
                choice.key ? fmt::format("(key == {}UL)", *choice.key)
                : per_key  ? "false"
                           : fmt::format("(count <= {})", kMostInstances));
}

std::string KernelCode::table(const TokenRef& entry) const {
  const std::vector<std::string> arguments = template_arguments(entry);
  const std::string scope = namespace_at(entry.file->tokens, entry.at);
  const std::string name = "::" + scope + new_name(entry);
  const std::string start =
      "extern \"C\" TILEWRIGHT_EXPORT const ::tilewright::entry::Table tilewright_kernel = "
      "::tilewright::entry::";
  if (arguments.empty()) return fmt::format("{}Plain<&{}>::kTable;\n", start, name);
  const auto& selections = code_.find("ASCENDC_TPL_SEL");
  const std::string keys =
      selections.empty() ? "" : namespace_at(selections[0].file->tokens, selections[0].at);
  // One line, so that every error in it is at the entry.
  return fmt::format(
      "{0} struct TilewrightKernel {{ "
      "static constexpr const auto& declared = ::{1}kTilewrightDeclared; "
      "static constexpr const auto& selected = ::{1}kTilewrightSelected; "
      "static constexpr uint64_t tensors[2][2][64] = {{TILEWRIGHT_TENSORS}}; "
      "static constexpr bool wants(uint64_t key, size_t count) {{ return TILEWRIGHT_WANTS(key, "
      "count); }} "
      "template <uint64_t kKey> static constexpr auto instance() {{ return &{2}<{3}>; }} }}; "
      "{4}Templated<TilewrightKernel>::kTable;\n",
      scope.empty() ? "" : "using namespace " + scope.substr(0, scope.size() - 2) + ';', keys, name,
      join(arguments, ", "), start);
}

std::string KernelCode::text(const std::string& preamble, const TokenRef& entry) const {
  Edits edits = kernel_edits(code_);
  const std::string unset_variables = mark_unset_variables(code_, edits);
  return fault_handlers("kernel_fault") + undefined_ + library_declarations(code_) + preamble +
         edited(*file_, edits) + line_directive(entry.location()) + table(entry) + unset_variables;
}

}  // namespace tilewright::compile
