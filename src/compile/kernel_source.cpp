#include "compile/kernel_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/text.h"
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
  for (const TokenRef& name : code.find("aicore")) {
    if (name.near(-1) != "[" || name.near(1) != "]") continue;
    for (size_t at = name.at - 1; at <= name.at + 1; ++at) edits[&name.file->tokens[at]] = "";
  }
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

/// In `#if` or `if constexpr`.
bool needs_constant(const TokenRef& test) {
  const Tokens tokens = test.file->tokens;
  size_t at = test.at;
  for (; at > 0 && tokens[at] != "if" && tokens[at] != "elif" && tokens[at] != "constexpr"; --at) {
    if (tokens[at] == ";" || tokens[at] == "{" || tokens[at].directive != tokens[test.at].directive)
      return false;
  }
  return tokens[at] == "constexpr" || text_at(tokens, at - 1) == "#";
}

std::string define(std::string_view name, std::string_view value) {
  return fmt::format("#define {} {}\n", name, value);
}

/// Whether the source may use a macro that starts with `prefix`, if only by pasting its name.
bool may_use(const IncludeSet& code, const std::string& prefix, const std::string& name) {
  return code.has(prefix + name) || code.has(prefix);
}

std::string upper_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

/// They are macros, since kernels compare ORIG_DTYPE_X with them in `#if`.
std::string numbered_macros(const IncludeSet& code) {
  std::string text;
#define TILEWRIGHT_ROW(name, number, bits) \
  if (code.has("DT_" #name)) text += define("DT_" #name, #number);
  TILEWRIGHT_DATA_TYPES(TILEWRIGHT_ROW)
#undef TILEWRIGHT_ROW
  for (int format = 0; format < ge::FORMAT_END; ++format) {
    const std::string name =
        fmt::format("FORMAT_{}", ge::GetFormatName(static_cast<ge::Format>(format)));
    const auto& uses = code.find(name);
    const bool own = std::ranges::any_of(
        uses, [](const TokenRef& use) { return use.near(1) == "=" && use.near(2) != "="; });
    if (!uses.empty() && !own) text += define(name, std::to_string(format));
  }
  return text;
}

/// The device has no INT_MAX or M_PI, so kernels declare constants of such names themselves.
std::string freed_names(const IncludeSet& code) {
  std::string text;
  for (const SourceFile* file : code.files()) {
    const Tokens tokens = file->tokens;
    for (size_t i = 1; i < tokens.size(); ++i) {
      if (text_at(tokens, i + 1) != "=" || text_at(tokens, i + 2) == "=" ||
          tokens[i].directive != 0)
        continue;
      const std::string name(tokens[i].text);
      if (tokens[i - 1].is_name() && tokens[i].is_name() && upper_case(name) == name)
        text += "#undef " + name + '\n';
    }
  }
  return text;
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

KernelSource::KernelSource(const Sources& sources, const Layout& layout)
    : layout_(layout),
      code_(layout.kernel),
      copies_(copy_sources(sources, code_, kernel_edits(code_))),
      template_arguments_(template_arguments(layout.entry)),
      tested_keys_(keys_tested_in(code_)) {}

bool KernelSource::is_built_per_key(const Declaration& host) const {
  const bool struct_by_key = !host.structs.by_key.empty() ||
                             code_.has("REGISTER_TILING_FOR_TILINGKEY") ||
                             code_.has("ASCENDC_TPL_TILING_STRUCT_SEL");
  return (struct_by_key && code_.has("GET_TILING_DATA")) || code_.has("TILING_KEY_VAR") ||
         std::ranges::any_of(key_tests(code_), needs_constant);
}

std::string KernelSource::chip_macros(const Soc& soc) const {
  // In the order of Arch.
  constexpr std::string_view kFlags[] = {"__DAV_C100__", "__DAV_M200__", "__DAV_M300__",
                                         "__DAV_C220__ __DAV_C220_VEC__ __DAV_VEC__",
                                         "__DAV_C310__ __DAV_VEC__"};
  std::string text;
  for (const std::string_view flag : split(kFlags[static_cast<int>(soc.arch)], ' ')) {
    if (code_.has(flag)) text += define(flag, "1");
  }
  for (const auto& [name, value] :
       {std::pair{"__CCE_AICORE__", soc.cce_aicore}, {"__NPU_ARCH__", soc.npu_arch}}) {
    const bool compared = std::ranges::any_of(code_.find(name), [](const TokenRef& use) {
      return use.near(-1) != "ifdef" && use.near(-1) != "ifndef" && use.near(-1) != "defined" &&
             use.near(-2) != "defined";
    });
    text += define(name, std::to_string(compared ? value : 1));
  }
  return text + define("__CCE__", "1") + define("__NPU_DEVICE__", "1");
}

std::string KernelSource::type_macros(const Declaration& host, int combination) const {
  const Declaration& declaration = host;
  std::string text;
  std::string numbers[2][2];  // Types and formats, of inputs and outputs.
  std::set<std::string> named;
  auto format = declaration.formats.at(combination).begin();
  for (const bool output : {false, true}) {
    for (const Parameter& parameter :
         output ? declaration.signature.outputs : declaration.signature.inputs) {
      const TypeNames& type = names_of(parameter.dtypes[combination]);
      const std::string type_number = std::to_string(type.host);
      const std::string format_number = std::to_string(*format++);
      numbers[0][output] += type_number + ',';
      numbers[1][output] += format_number + ',';
      std::string name = upper_case(parameter.name);
      // An output that is named like an input is a reference to it.
      if (!named.insert(name).second) name += "_REF";
      if (may_use(code_, "DTYPE_", name)) text += define("DTYPE_" + name, type.kernel);
      if (may_use(code_, "ORIG_DTYPE_", name)) text += define("ORIG_DTYPE_" + name, type_number);
      if (may_use(code_, "FORMAT_", name)) text += define("FORMAT_" + name, format_number);
    }
  }
  if (!code_.has("ASCENDC_TPL_INPUT") && !code_.has("ASCENDC_TPL_OUTPUT")) {
    return text + define("TILEWRIGHT_TENSORS", "");
  }
  return text + define("TILEWRIGHT_TENSORS",
                       fmt::format("{{{{{}}}, {{{}}}}}, {{{{{}}}, {{{}}}}}", numbers[0][0],
                                   numbers[0][1], numbers[1][0], numbers[1][1]));
}

std::string KernelSource::tiling_structs(const Declaration& host,
                                         const KernelChoice& choice) const {
  const MacroStructs& structs = host.structs;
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

std::string KernelSource::preamble(const Declaration& host, const KernelChoice& choice) const {
  std::string text = tiling_structs(host, choice) + chip_macros(*choice.soc) +
                     type_macros(host, choice.combination);
  const bool per_key = is_built_per_key(host);
  if (per_key) {
    text += define("TILING_KEY_VAR", fmt::format("{}UL", choice.key.value_or(0)));
    text += "#undef TILING_KEY_IS\n#undef TILING_KEY_LIST\n";
    text += define("TILING_KEY_IS(key)", "(TILING_KEY_VAR == (key))");
    text += define("TILING_KEY_LIST(...)",
                   "::tilewright::entry::is_among(TILING_KEY_VAR, __VA_ARGS__)");
  }
  return text + define("TILEWRIGHT_WANTS(key, count)",
                       choice.key ? fmt::format("(key == {}UL)", *choice.key)
                       : per_key  ? "false"
                                  : fmt::format("(count <= {})", kMostInstances));
}

std::string KernelSource::table() const {
  const TokenRef& entry = layout_.entry;
  const std::string scope = namespace_at(entry.file->tokens, entry.at);
  const std::string name = "::" + scope + new_name(entry);
  const std::string start =
      "extern \"C\" TILEWRIGHT_EXPORT const ::tilewright::entry::Table tilewright_kernel = "
      "::tilewright::entry::";
  if (!is_template()) return fmt::format("{}Plain<&{}>::kTable;\n", start, name);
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
      join(template_arguments_, ", "), start);
}

Unit KernelSource::unit(const std::string& preamble) const {
  Unit unit = copies_;
  unit.files.emplace_back(
      "kernel.cpp", fault_handlers("kernel_fault") + freed_names(code_) + preamble +
                        numbered_macros(code_) +
                        fmt::format("#include \"{}\"\n", copy_name(code_, layout_.kernel_file)) +
                        line_directive(layout_.entry.file->path, layout_.entry.line()) + table());
  return unit;
}

}  // namespace tilewright::compile
