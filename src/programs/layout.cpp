#include "programs/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iterator>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/soc.h"
#include "base/text.h"
#include "compile/entries.h"
#include "compile/sources.h"
#include "programs/build_files.h"

namespace tilewright::programs {
namespace {

using compile::IncludeSet;
using compile::TokenRef;
using Paths = std::vector<std::string>;

void append_new(Paths& paths, const Paths& more) {
  for (const std::string& path : more) {
    if (std::ranges::count(paths, path) == 0) paths.push_back(path);
  }
}

Paths sources_in(const std::string& dir) {
  Paths paths = paths_matching(dir + "/*");
  std::erase_if(paths, [](const std::string& path) { return !is_source_file(path); });
  return paths;
}

bool has_text(const Paths& paths, std::string_view text) {
  return std::ranges::any_of(paths, [&](const std::string& path) {
    return try_read_text(path).value_or("").find(text) != std::string::npos;
  });
}

/// A folder that builds only a library of kernels may keep their caller below it. So may one whose
/// executable is made by a function of CMake.
Paths callers_below(const std::string& dir) {
  Paths sources = files_below(dir);
  std::erase_if(sources, std::not_fn(is_source_file));
  const auto those = [&](const auto& test) {
    Paths paths;
    std::ranges::copy_if(sources, std::back_inserter(paths), test);
    return paths;
  };
  const auto named = [&](std::string_view pattern) {
    return those([&](const std::string& path) { return matches_glob(pattern, path); });
  };
  Paths mains = named("*/main.*");
  if (!mains.empty() || !named("*/op_host/*").empty()) return mains;
  mains = those(defines_main);
  return mains.size() == 1 ? mains : Paths();
}

/// "dav-2201", "dav-c220-vec" or a chip's name. Null if it is none of ours.
const Soc* chip_written(const std::string& text) {
  if (!text.starts_with("dav-")) {
    try {
      return &find_soc(text);
    } catch (const BadInput&) {
      return nullptr;
    }
  }
  const size_t digits = std::min(text.find_first_of("0123456789"), text.size());
  const long number = std::strtol(text.c_str() + digits, nullptr, 10);
  const auto fits = [&](const Soc& soc) {
    return soc.npu_arch == number || soc.cce_aicore == number;
  };
  if (const Soc& usual = find_soc(Platform().soc); fits(usual)) return &usual;
  const auto found = std::ranges::find_if(all_socs(), fits);
  return found == all_socs().end() ? nullptr : &find_soc(found->family);
}

class ProgramFinder {
 public:
  ProgramFinder(const std::string& path, const ProjectOptions& given, const std::string& soc)
      : path_(path),
        file_(is_file(path) ? clean_path(path) : ""),
        dir_(clean_path(folder_of_target(path))),
        given_(given) {
    layout_.project = given;
    layout_.project.dir = folder_of_target(path);
    layout_.instructions = read_instructions(dir_);
    if (!soc.empty()) layout_.soc = find_soc(soc).name;
    for (const std::string& define : given.defines) {
      const size_t equals = define.find('=');
      user_values_[define.substr(0, equals)] =
          equals == std::string::npos ? "1" : define.substr(equals + 1);
    }
  }

  std::optional<ProgramLayout> find() {
    // The first reading shows the chip and the values that are missing, and the second uses them.
    Variables values = user_values_;
    values.try_emplace("RUN_MODE", "npu");
    if (!read_target(values)) return std::nullopt;
    choose_chip(values);
    add_missing_values(values);
    if (!read_target(values) || !read_code()) return std::nullopt;
    require_no_objection();
    add_macros();
    const std::string main_folder = folder_of(layout_.project.sources[0]);
    layout_.home = is_folder(main_folder + "/scripts") ? main_folder : dir_;
    if (layout_.home != dir_) layout_.instructions = read_instructions(layout_.home);
    layout_.name = file_name_of(file_.empty() ? dir_ : file_);
    return std::move(layout_);
  }

 private:
  [[noreturn]] void refuse_several(const Paths& mains) const {
    Paths names;
    for (const std::string& main : mains) {
      names.push_back(main.starts_with(dir_) ? main.substr(dir_.size() + 1) : main);
    }
    constexpr size_t kMostNamed = 6;
    if (names.size() > kMostNamed) {
      names.resize(kMostNamed);
      names.emplace_back("...");
    }
    throw BadInput(tr("{} holds several programs ({}); give the file of one",
                      "{} 中有多个程序（{}）；请给出其中一个的文件", path_, join(names, ", ")));
  }

  /// The file that was given, else the only one, else the one that is called main.
  [[nodiscard]] std::string choose_main(const Paths& mains) const {
    if (!file_.empty() && defines_main(file_)) return file_;
    if (mains.size() <= 1) return mains.empty() ? "" : mains[0];
    const auto is_usual = [&](const std::string& path) {
      return path.starts_with(dir_ + "/main.");
    };
    if (std::ranges::count_if(mains, is_usual) != 1) refuse_several(mains);
    return *std::ranges::find_if(mains, is_usual);
  }

  void merge(const BuildTarget& other) {
    append_new(target_.sources, other.sources);
    append_new(target_.defines, other.defines);
    append_new(target_.include_dirs, other.include_dirs);
    if (!other.chip.empty()) target_.chip = other.chip;
  }

  bool read_target(const Variables& values) {
    build_ = read_build_files(dir_, values);
    Paths candidates;
    for (const BuildTarget& target : build_.targets) {
      if (target.executable) append_new(candidates, target.sources);
    }
    if (candidates.empty()) candidates = sources_in(dir_);
    std::erase_if(candidates, std::not_fn(defines_main));
    if (candidates.empty() && !build_.targets.empty()) candidates = callers_below(dir_);
    const std::string main = choose_main(candidates);
    if (main.empty()) return false;

    target_ = {.sources = {main}};
    merge(build_.common);
    bool listed = false;
    for (const BuildTarget& target : build_.targets) {
      if (std::ranges::count(target.sources, main) == 0 || target.name.ends_with("_cpu")) continue;
      merge(target);
      listed = true;
    }
    for (const BuildTarget& target : build_.targets) {
      if (!target.executable && (listed || file_ != main)) merge(target);
    }
    from_siblings_ = !listed;
    return true;
  }

  void choose_chip(Variables& values) {
    const auto consider = [&](const std::string& written, const std::string& file) {
      const Soc* soc = layout_.soc.empty() && !written.empty() ? chip_written(written) : nullptr;
      if (soc == nullptr) return;
      layout_.soc = soc->name;
      layout_.soc_file = file;
    };
    const auto consider_variables = [&](const Variables& variables, const std::string& file) {
      for (const char* name : kChipVariables) {
        if (variables.contains(name)) consider(variables.at(name), file);
      }
    };
    consider_variables(user_values_, "");
    consider(target_.chip, "CMakeLists.txt");
    if (layout_.instructions.file == "run.sh")
      consider_variables(layout_.instructions.values, "run.sh");
    consider_variables(build_.variables, "CMakeLists.txt");
    if (layout_.soc.empty()) layout_.soc = Platform().soc;
    const Soc& soc = find_soc(layout_.soc);
    values["SOC_VERSION"] = soc.name;
    values["CMAKE_ASC_ARCHITECTURES"] = fmt::format("dav-{}", soc.npu_arch);
  }

  void add_missing_values(Variables& values) const {
    for (const std::string& name : build_.unset) {
      if (values.contains(name)) continue;
      const Variables& suggested = layout_.instructions.values;
      if (!suggested.contains(name)) {
        throw BadInput(
            tr("the build files of {0} have no value for {1}; give one with -D {1}=VALUE",
               "{0} 的构建文件没有给出 {1} 的值；请用 -D {1}=VALUE 指定", path_, name));
      }
      values[name] = suggested.at(name);
    }
  }

  void require_no_objection() const {
    for (const auto& [name, message] : build_.objections) {
      if (!user_values_.contains(name)) continue;
      throw BadInput(tr("CMakeLists.txt refuses -D {}={}: {}", "CMakeLists.txt 拒绝了 -D {}={}：{}",
                        name, user_values_.at(name), to_utf8(message)));
    }
  }

  void add_macros() {
    Paths& defines = layout_.project.defines = target_.defines;
    // The C++ library's own switches would not fit our precompiled header.
    std::erase_if(defines, [](const std::string& one) { return one.starts_with("_GLIBCXX"); });
    // A variable of the build files reaches the code as they decide.
    for (const std::string& define : given_.defines) {
      const std::string name = define.substr(0, define.find('='));
      const bool is_option = matches_glob("ON OFF", upper_case(user_values_.at(name)));
      const bool passed_on = std::ranges::any_of(
          target_.defines, [&](const std::string& one) { return one.starts_with(name + '='); });
      if (!build_.mentioned.contains(name) || (!is_option && !passed_on)) defines.push_back(define);
    }
    layout_.variables = build_.variables;
    for (const std::string& define : defines) {
      const size_t equals = define.find('=');
      if (equals != std::string::npos)
        layout_.variables[define.substr(0, equals)] = define.substr(equals + 1);
    }
  }

  /// False if it has no kernel, and so is some other program.
  bool read_code() {
    append_new(layout_.project.include_dirs, target_.include_dirs);
    compile::Sources sources(layout_.project, compile::Side::Program);
    const auto code_of = [&](const Paths& paths) {
      std::vector<const compile::SourceFile*> files;
      for (const std::string& path : paths) files.push_back(&sources.load(path));
      return IncludeSet(files);
    };
    Paths& paths = target_.sources;
    const bool has_kernels =
        std::ranges::any_of(compile::entries_in(code_of(paths)), compile::is_definition);
    if (from_siblings_ && (!has_kernels || file_.empty())) {
      Paths siblings = sources_in(folder_of(paths[0]));
      for (const char* part : {"/op_kernel", "/op_host"})
        append_new(siblings, sources_in(dir_ + part));
      std::erase_if(siblings, defines_main);
      // A program that is whole in one file takes no other file's kernels.
      std::erase_if(siblings, [&](const std::string& path) {
        return has_kernels && code_of({path}).has("__global__");
      });
      append_new(paths, siblings);
    }
    // A file that another includes is not compiled by itself.
    for (const std::string& path : Paths(paths)) {
      const IncludeSet code = code_of({path});
      for (const compile::SourceFile* included : std::span(code.files()).subspan(1)) {
        if (included->path != paths[0]) std::erase(paths, included->path);
      }
    }
    const IncludeSet code = code_of(paths);
    const bool has_given =
        file_.empty() || std::ranges::count(code.files(), file_, &compile::SourceFile::path) > 0;
    layout_.project.sources = paths;
    note_names(code);
    return has_given && (code.has("__global__") || code.has("aclrtMalloc") ||
                         code.has("aclrtSetDevice") || paths[0].ends_with(".asc"));
  }

  void note_names(const IncludeSet& code) {
    for (const auto& [name, uses] : code.names()) layout_.names.emplace(name);
    for (const TokenRef& define : code.find("define")) {
      const auto tests_it = [](const TokenRef& use) {
        return matches_glob("ifndef ifdef defined", use.near(-1)) || use.near(-2) == "defined";
      };
      if (define.near(-1) == "#" && std::ranges::none_of(code.find(define.near(1)), tests_it)) {
        layout_.fixed_macros.emplace(define.near(1));
      }
    }
    for (const compile::SourceFile* file : code.files()) {
      layout_.reads_above =
          layout_.reads_above || std::ranges::any_of(file->tokens, [](const compile::Token& token) {
            return token.directive == 0 && token.text.starts_with("\"../");
          });
    }
  }

  static constexpr const char* kChipVariables[] = {"SOC_VERSION", "CMAKE_ASC_ARCHITECTURES",
                                                   "NPU_ARCH", "ASCEND_PRODUCT_TYPE"};

  std::string path_;
  std::string file_;
  std::string dir_;
  const ProjectOptions& given_;
  Variables user_values_;
  BuildFiles build_;
  BuildTarget target_;
  bool from_siblings_ = false;
  ProgramLayout layout_;
};

}  // namespace

bool defines_main(const std::string& path) {
  const std::string text = try_read_text(path).value_or("");
  const std::vector<compile::Token> tokens = compile::tokenize(text);
  for (size_t at = 1; at < tokens.size(); ++at) {
    if (tokens[at] == "main" && tokens[at - 1].is_name() &&
        compile::text_at(tokens, at + 1) == "(" &&
        compile::text_at(tokens, compile::closing(tokens, at + 1) + 1) != ";") {
      return true;
    }
  }
  // Reading it as a program will say what is wrong with it.
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
}

std::string folder_of_target(const std::string& path) {
  return is_file(path) ? folder_of(path) : path;
}

bool may_be_program(const std::string& path) {
  if (is_file(path)) return is_source_file(path);
  if (!is_folder(path)) return false;
  if (!is_folder(path + "/op_host") && !is_folder(path + "/op_kernel")) return true;
  return !has_text(files_below(path + "/op_host"), "OP_ADD");
}

std::optional<ProgramLayout> find_host_program(const std::string& path, const ProjectOptions& given,
                                               const std::string& soc) {
  return ProgramFinder(path, given, soc).find();
}

}  // namespace tilewright::programs
