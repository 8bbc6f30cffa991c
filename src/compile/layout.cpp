#include "compile/layout.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "compile/duplicates.h"
#include "compile/parallel.h"
#include "compile/preprocessed.h"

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
  for (const std::string& path : sources.snapshot().files_below(folder)) {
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

/// The one that `options` or the folder names, or empty.
std::string wanted_operator(const std::vector<std::string>& names, const ProjectOptions& options) {
  std::string wanted =
      options.op.empty() ? std::string(file_name_of(clean_path(options.dir))) : options.op;
  if (std::ranges::count(names, wanted) != 0) return wanted;
  const auto alike = std::ranges::find(names, plain_name(wanted), plain_name);
  return alike != names.end() ? *alike : "";
}

std::string choose_operator(const std::vector<std::string>& names, const ProjectOptions& options) {
  if (names.empty()) {
    throw BadInput(tr("{} is no operator project: nothing in op_host/ calls OP_ADD",
                      "{} 不是算子工程：op_host/ 中没有任何地方调用 OP_ADD", options.dir));
  }
  if (std::string wanted = wanted_operator(names, options); !wanted.empty()) return wanted;
  if (!options.op.empty()) throw BadInput(unknown_name(tr("operator", "算子"), options.op, names));
  if (names.size() == 1) return names[0];
  throw BadInput(tr("{} holds several operators ({}); choose one with --op",
                    "{} 中有多个算子（{}）；请用 --op 选择一个", options.dir, join(names, ", ")),
                 names);
}

std::vector<std::string> operators_served_by(const IncludeSet& code) {
  return operators_in(code, {"OP_ADD", "IMPL_OP", "IMPL_OP_OPTILING", "IMPL_OP_INFERSHAPE"});
}

struct HostFile {
  const SourceFile* source = nullptr;
  /// Null if the preprocessor fails. The file as written then stands in, until its build reports
  /// the error.
  std::unique_ptr<SourceFile> preprocessed;
  std::string outside_digest;

  [[nodiscard]] const SourceFile* code() const {
    return preprocessed ? preprocessed.get() : source;
  }
};

std::vector<HostFile> preprocess(const Files& files, const Builder& builder,
                                 const Sources& sources) {
  std::vector<HostFile> results(files.size());
  for_each_index(files.size(), [&](size_t i) {
    const IncludeSet code({files[i]});
    Unit unit = copy_sources(sources, code);
    unit.files.emplace_back(
        "host.cpp", keep_macros({"OP_ADD", "IMPL_OP", "IMPL_OP_OPTILING", "IMPL_OP_INFERSHAPE"}) +
                        include_of(code, files[i]));
    Preprocessed output = builder.preprocess(unit);
    results[i] = {files[i], output.failure ? nullptr : read_preprocessed(std::move(output.text)),
                  sources.digest_of_unchanged(output.outside_files)};
  });
  return results;
}

IncludeSet code_of(const std::vector<HostFile>& files) {
  Files all;
  for (const HostFile& file : files) all.push_back(file.code());
  return IncludeSet(all);
}

/// Leaves out the files of other operators, and files that another includes.
void keep_files_of(const std::string& op, std::vector<HostFile>& files) {
  std::erase_if(files, [&](const HostFile& file) {
    const auto names = operators_served_by(IncludeSet({file.code()}));
    return !names.empty() && std::ranges::count(names, op) == 0;
  });
  Files included;
  for (const HostFile& file : files) {
    const IncludeSet code({file.source});
    for (const SourceFile* other : std::span(code.files()).subspan(1)) {
      if (!file.preprocessed ||
          std::ranges::count(file.preprocessed->origins, other->path, &TokenOrigin::path) != 0) {
        included.push_back(other);
      }
    }
  }
  std::erase_if(
      files, [&](const HostFile& file) { return std::ranges::count(included, file.source) != 0; });
}

/// The files of a shared folder that register something for the operator.
void add_shared_files(Layout& layout, const std::string& op, Sources& sources, Files& files) {
  for (const std::string& folder : sources.shared()) {
    for (const SourceFile* file : compiled_files(folder + "/op_host", sources, true)) {
      const std::string_view relative = std::string_view(file->path).substr(folder.size());
      if (is_for_950(relative) || holds(relative, {"regbase"})) {
        layout.host_files_for_950.push_back(file);
        continue;
      }
      const IncludeSet code({file});
      const auto registers = [&](const TokenRef& name) {
        return name.file == file && name.near(-1) == "(" &&
               matches_glob("IMPL_OP* REGISTER_*TILING_TEMPLATE*", name.near(-2));
      };
      if (std::ranges::any_of(code.find(op), registers)) files.push_back(file);
    }
  }
}

/// Returns whether the folder holds other operators too.
bool find_host(Layout& layout, const ProjectOptions& options, const Builder& builder,
               Sources& sources) {
  Files candidates = compiled_files(layout.dir + "/op_host", sources, false);
  std::erase_if(candidates, [](const SourceFile* file) { return is_front_end(*file); });
  // A folder may hold a hundred operators. A file that never names this one is not worth reading.
  const std::string wanted =
      wanted_operator(operators_in(IncludeSet(candidates), {"OP_ADD"}), options);
  const size_t left_out = std::erase_if(candidates, [&](const SourceFile* file) {
    const IncludeSet code({file});
    return !wanted.empty() && !code.has(wanted) && code.has("OP_ADD");
  });

  for (const SourceFile* file : compiled_files(layout.dir + "/op_host", sources, true)) {
    if (is_for_950(std::string_view(file->path).substr(layout.dir.size()))) {
      layout.host_files_for_950.push_back(file);
    }
  }
  if (!wanted.empty()) add_shared_files(layout, wanted, sources, candidates);

  std::vector<HostFile> files = preprocess(candidates, builder, sources);
  const auto names = operators_in(code_of(files), {"OP_ADD"});
  layout.op = choose_operator(names, options);
  keep_files_of(layout.op, files);
  if (files.empty()) {
    throw BadInput(tr("the files in {}/op_host include each other", "{}/op_host 中的文件互相包含",
                      layout.dir));
  }
  layout.host = code_of(files);
  Files expanded;
  for (const HostFile& file : files) {
    if (file.preprocessed) expanded.push_back(file.preprocessed.get());
  }
  require_single_definitions(expanded, layout.op, layout.dir);
  for (HostFile& file : files) {
    layout.host_files.push_back(file.source);
    layout.host_outside_digest += file.outside_digest;
    layout.preprocessed.push_back(std::move(file.preprocessed));
  }
  return left_out != 0 || names.size() > 1;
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

void find_kernel_files(Layout& layout, Sources& sources, bool among_others) {
  const std::string folder = layout.dir + "/op_kernel";
  layout.kernel_names = kernel_names(layout);
  // Among other operators, the entry or its file must have this one's name.
  layout.least_kernel_score =
      among_others ? KernelFile{.named = true, .for_950 = true}.score(false, false) : 0;
  for (const SourceFile* source : compiled_files(folder, sources, true)) {
    KernelFile file{source, IncludeSet({source}), layout.names_kernel(stem_of(source->path)),
                    is_for_950(std::string_view(source->path).substr(folder.size()))};
    file.for_one_chip =
        holds(std::string_view(source->path).substr(folder.size()), {"arch22", "arch32"});
    const bool has_name = std::ranges::any_of(
        file.code.names(), [&](const auto& uses) { return layout.names_kernel(uses.first); });
    file.best_score = file.score(has_name, true);
    if (file.best_score >= layout.least_kernel_score)
      layout.kernel_files.push_back(std::move(file));
  }
  if (layout.kernel_files.empty()) throw no_kernel(layout);
  std::ranges::stable_sort(layout.kernel_files, std::greater(), &KernelFile::best_score);
}

Location find_tiling_function(const Layout& layout) {
  for (const std::string_view setter : {"SetTiling", "Tiling"}) {
    for (const TokenRef& call : layout.host.find(setter)) {
      const auto arguments = call.arguments();
      if (call.near(-1) != "." || arguments.empty()) continue;
      for (const TokenRef& name : layout.host.find(arguments[0].back().text)) {
        const Tokens tokens = name.file->tokens;
        if (name.near(1) == "(" && text_at(tokens, closing(tokens, name.at + 1) + 1) == "{") {
          return name.location();
        }
      }
      return call.location();
    }
  }
  return {layout.host_files[0]->path, 1};
}

}  // namespace

bool Layout::names_kernel(std::string_view name) const {
  return std::ranges::count(kernel_names, plain_name(name)) != 0;
}

BadInput no_kernel(const Layout& layout) {
  return BadInput(tr("no file in {}/op_kernel defines a __global__ function for {}",
                     "{}/op_kernel 中没有文件为 {} 定义 __global__ 函数", layout.dir, layout.op));
}

Layout find_layout(const ProjectOptions& options, const Builder& builder, Sources& host,
                   Sources& kernel) {
  Layout layout{clean_path(options.dir)};
  if (!host.snapshot().is_folder(layout.dir))
    throw BadInput(tr("{}: no such folder", "{}：没有这个目录", options.dir));
  for (const char* part : {"op_host", "op_kernel"}) {
    if (host.snapshot().is_folder(layout.dir + '/' + part)) continue;
    throw BadInput(tr("{} is no operator project: it has no {}/ folder",
                      "{} 不是算子工程：它没有 {}/ 目录", options.dir, part));
  }
  const bool among_others = find_host(layout, options, builder, host);
  layout.tiling_function = find_tiling_function(layout);
  find_kernel_files(layout, kernel, among_others);
  return layout;
}

}  // namespace tilewright::compile
