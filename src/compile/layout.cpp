#include "compile/layout.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

namespace tilewright::compile {
namespace {

using Files = std::vector<const SourceFile*>;

/// `AddCustom` and `add_custom` are one name.
std::string plain_name(std::string_view name) {
  std::string plain = lower_case(name);
  std::erase(plain, '_');
  return plain;
}

std::string_view stem_of(std::string_view path) {
  const std::string_view name = file_name_of(path);
  return name.substr(0, name.rfind('.'));
}

bool holds(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.find(part) != text.npos; });
}

/// The open repositories keep the 950's code apart, by these names.
bool is_for_950(std::string_view relative) { return holds(relative, {"arch35", "_apt."}); }

/// The aclnn interface and framework plugins lie among host files, but go into other libraries.
bool is_front_end(const SourceFile& file) {
  for (size_t i = 1; i < file.tokens.size(); ++i) {
    const std::string_view text = file.tokens[i].text;
    if (text == "OP_ADD" || text.starts_with("IMPL_OP")) return false;
  }
  const IncludeSet code({&file});
  return std::ranges::any_of(code.find("include"),
                             [](const TokenRef& include) {
                               return holds(include.near(1), {"opdev/", "aclnn", "gtest/"});
                             }) ||
         code.has("REGISTER_CUSTOM_OP");
}

Files compiled_files(const std::string& folder, Sources& sources, bool with_950) {
  Files files;
  for (const std::string& path : files_below(folder)) {
    const std::string_view relative = std::string_view(path).substr(folder.size());
    if (!path.ends_with(".cpp") && !path.ends_with(".cc") && !path.ends_with(".cxx")) continue;
    if (holds(relative, {"/op_api/", "/CMakeFiles/"}) || (!with_950 && is_for_950(relative)))
      continue;
    files.push_back(&sources.load(path));
  }
  return files;
}

/// The first argument of each use of these macros.
std::vector<std::string> operators_in(const IncludeSet& code,
                                      std::initializer_list<std::string_view> macros) {
  std::vector<std::string> names;
  for (const std::string_view macro : macros) {
    for (const TokenRef& use : code.find(macro)) {
      if (use.near(1) != "(" || use.file->tokens[use.at].directive != 0) continue;
      if (std::ranges::count(names, use.near(2)) == 0) names.emplace_back(use.near(2));
    }
  }
  return names;
}

std::string choose_operator(const std::vector<std::string>& names, const ProjectOptions& options) {
  if (names.empty()) {
    throw BadInput(
        fmt::format("{} is no operator project: nothing in op_host/ calls OP_ADD", options.dir));
  }
  std::string wanted =
      options.op.empty() ? std::string(file_name_of(clean_path(options.dir))) : options.op;
  if (std::ranges::count(names, wanted) != 0) return wanted;
  for (const std::string& name : names) {
    if (plain_name(name) == plain_name(wanted)) return name;
  }
  if (!options.op.empty()) throw BadInput(unknown_name("operator", options.op, names));
  if (names.size() == 1) return names[0];
  throw BadInput(fmt::format("{} holds several operators ({}); choose one with --op", options.dir,
                             join(names, ", ")));
}

/// Leaves out the files of other operators, and files that another includes.
Files files_of(const std::string& op, const Files& all) {
  Files files;
  Files included;
  for (const SourceFile* file : all) {
    const IncludeSet code({file});
    const auto names =
        operators_in(code, {"OP_ADD", "IMPL_OP", "IMPL_OP_OPTILING", "IMPL_OP_INFERSHAPE"});
    if (!names.empty() && std::ranges::count(names, op) == 0) continue;
    files.push_back(file);
    included.insert(included.end(), code.files().begin() + 1, code.files().end());
  }
  std::erase_if(files,
                [&](const SourceFile* file) { return std::ranges::count(included, file) != 0; });
  return files;
}

/// The names that the operator gives its kernel: its own, and those set with ExtendCfgInfo.
std::vector<std::string> kernel_names(const Layout& layout) {
  std::vector<std::string> names = {plain_name(layout.op)};
  for (const TokenRef& call : layout.host.find("ExtendCfgInfo")) {
    const std::string_view value = call.near(4);
    if (holds(call.near(2), {"opFile.value", "opInterface.value"}) && value.starts_with('"')) {
      names.push_back(plain_name(value.substr(1, value.size() - 2)));
    }
  }
  return names;
}

void find_kernel(Layout& layout, const std::string& folder, Sources& sources, bool only_operator) {
  const auto names = kernel_names(layout);
  const auto named = [&](std::string_view name) {
    return std::ranges::count(names, plain_name(name)) != 0;
  };
  int best = only_operator ? -1 : 3;
  for (const SourceFile* file : compiled_files(folder, sources, true)) {
    const IncludeSet code({file});
    for (const TokenRef& entry : entries_in(code)) {
      const bool modelled = !is_for_950(std::string_view(file->path).substr(folder.size()));
      // A template often has a plain twin for the vendor's unit tests.
      const bool fits_keys = template_parameters(entry).empty() != code.has("ASCENDC_TPL_SEL");
      const int score = (named(entry.near(0)) ? 8 : 0) + (named(stem_of(file->path)) ? 4 : 0) +
                        (modelled ? 2 : 0) + (fits_keys ? 1 : 0);
      const bool defined =
          text_at(entry.file->tokens, closing(entry.file->tokens, entry.at + 1) + 1) != ";";
      if (score <= best || !defined) continue;
      best = score;
      layout.entry = entry;
      layout.kernel_file = file;
    }
  }
  if (layout.kernel_file == nullptr) {
    throw BadInput(
        fmt::format("no file in {} defines a __global__ function for {}", folder, layout.op));
  }
  layout.kernel = IncludeSet({layout.kernel_file});
}

Location find_tiling_function(const Layout& layout) {
  for (const std::string_view setter : {"SetTiling", "Tiling"}) {
    for (const TokenRef& call : layout.host.find(setter)) {
      const auto arguments = call.arguments();
      if (call.near(-1) != "." || arguments.empty()) continue;
      for (const TokenRef& name : layout.host.find(arguments[0].back().text)) {
        const Tokens tokens = name.file->tokens;
        if (name.near(1) == "(" && text_at(tokens, closing(tokens, name.at + 1) + 1) == "{") {
          return {name.file->path, name.line()};
        }
      }
      return {call.file->path, call.line()};
    }
  }
  return {layout.host_files[0]->path, 1};
}

}  // namespace

std::vector<TokenRef> entries_in(const IncludeSet& code) {
  std::vector<TokenRef> entries;
  for (TokenRef name : code.find("__global__")) {
    if (name.near(-1) == "define" || name.near(-1).starts_with("if")) continue;
    constexpr int kMostQualifiers = 16;
    for (int i = 0; i < kMostQualifiers && name.near(1) != ";"; ++i) {
      ++name.at;
      if (name.near(0).starts_with("__") || name.near(0) == "(" || name.near(0) == ")") continue;
      if (name.near(1) != "(" && name.near(1) != "<") continue;
      entries.push_back(name);
      break;
    }
  }
  return entries;
}

Tokens template_parameters(const TokenRef& entry) {
  const Tokens tokens = entry.file->tokens;
  size_t start = entry.at;
  while (start > 0 && tokens[start] != "template" && tokens[start] != ";" && tokens[start] != "}")
    --start;
  if (tokens[start] != "template" || tokens[start + 1] != "<") return {};
  size_t end = entry.at;
  while (end > start + 2 && tokens[end] != ">") --end;
  return tokens.subspan(start + 2, end - start - 2);
}

Layout find_layout(const ProjectOptions& options, Sources& host, Sources& kernel) {
  const std::string dir = clean_path(options.dir);
  if (!is_folder(dir)) throw BadInput(options.dir + ": no such folder");
  for (const char* part : {"/op_host", "/op_kernel"}) {
    if (is_folder(dir + part)) continue;
    throw BadInput(
        fmt::format("{} is no operator project: it has no {}/ folder", options.dir, part + 1));
  }
  Files candidates = compiled_files(dir + "/op_host", host, false);
  std::erase_if(candidates, [](const SourceFile* file) { return is_front_end(*file); });
  const auto names = operators_in(IncludeSet(candidates), {"OP_ADD"});

  Layout layout;
  layout.op = choose_operator(names, options);
  layout.host_files = files_of(layout.op, candidates);
  if (layout.host_files.empty())
    throw BadInput("the files in " + dir + "/op_host include each other");
  layout.host = IncludeSet(layout.host_files);
  layout.tiling_function = find_tiling_function(layout);
  find_kernel(layout, dir + "/op_kernel", kernel, names.size() == 1);
  return layout;
}

}  // namespace tilewright::compile
