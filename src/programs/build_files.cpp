#include "programs/build_files.h"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/file.h"
#include "base/process.h"
#include "base/text.h"

namespace tilewright::programs {
namespace {

using Words = std::vector<std::string>;

constexpr int kMostNestedFiles = 8;

class CmakeReader {
 public:
  CmakeReader(const std::string& dir, const Variables& given) : root_(dir), given_(given) {
    files_.variables = given;
    for (const char* name : {"CMAKE_SOURCE_DIR", "PROJECT_SOURCE_DIR"}) variable(name) = dir;
    read_folder(dir);
  }

  BuildFiles take() { return std::move(files_); }

 private:
  struct Branch {
    bool active = false;
    bool taken = false;
    std::string given;  ///< A given variable that its condition names.
  };

  std::string& variable(const std::string& name) { return files_.variables[name]; }

  std::string absolute(const std::string& path) {
    return clean_path(path.starts_with('/') ? path
                                            : variable("CMAKE_CURRENT_SOURCE_DIR") + '/' + path);
  }

  void read_folder(const std::string& dir) {
    const std::string outer = std::exchange(variable("CMAKE_CURRENT_SOURCE_DIR"), dir);
    read_file(dir + "/CMakeLists.txt");
    variable("CMAKE_CURRENT_SOURCE_DIR") = outer;
  }

  void read_file(const std::string& path) {
    if (!path.starts_with(root_) || depth_ == kMostNestedFiles) return;
    ++depth_;
    const std::string outer = std::exchange(variable("CMAKE_CURRENT_LIST_DIR"), folder_of(path));
    std::vector<Branch> branches;
    for (const CmakeCommand& command : parse_cmake(try_read_text(path).value_or(""))) {
      note_mentions(command);
      if (follow_branches(command, branches)) continue;
      if (std::ranges::all_of(branches, &Branch::active)) execute(command, branches);
    }
    variable("CMAKE_CURRENT_LIST_DIR") = outer;
    --depth_;
  }

  void note_mentions(const CmakeCommand& command) {
    const bool names_variables = matches_glob("if elseif option set", command.name);
    for (const CmakeArgument& argument : command.arguments) {
      const bool is_name = command.name.ends_with("if") || &argument == command.arguments.data();
      if (names_variables && is_name) files_.mentioned.insert(argument.text);
      expand_variables(argument.text, [&](const std::string& name) {
        return *files_.mentioned.insert(name).first;
      });
    }
  }

  std::string expanded(const std::string& text, bool defines_macro = false) {
    return expand_variables(text, [&](const std::string& name) {
      const auto found = files_.variables.find(name);
      if (found != files_.variables.end()) return found->second;
      if (defines_macro && text.ends_with("=${" + name + "}")) files_.unset.insert(name);
      return std::string();
    });
  }

  void test(const CmakeCommand& command, Branch& branch) {
    std::vector<CmakeArgument> arguments = command.arguments;
    for (CmakeArgument& argument : arguments) {
      for (const auto& [name, value] : given_) {
        if (argument.text == name || argument.text == "${" + name + "}") branch.given = name;
      }
      argument.text = expanded(argument.text);
    }
    branch.active =
        !branch.taken && (command.name == "else" || cmake_condition(arguments, files_.variables));
    branch.taken = branch.taken || branch.active;
  }

  /// Whether the command opens, continues or closes a block.
  bool follow_branches(const CmakeCommand& command, std::vector<Branch>& branches) {
    if (matches_glob("if function macro foreach while", command.name)) {
      branches.emplace_back();
      if (command.name == "if") test(command, branches.back());
    } else if (!branches.empty() && matches_glob("else elseif", command.name)) {
      test(command, branches.back());
    } else if (!branches.empty() && command.name.starts_with("end")) {
      branches.pop_back();
    } else {
      return false;
    }
    return true;
  }

  Words words_of(const CmakeCommand& command) {
    // A generator expression may go on over several arguments.
    std::string all;
    const bool defines = matches_glob("*definitions *compile_options", command.name);
    for (const CmakeArgument& argument : command.arguments) {
      all += expanded(argument.text, defines) + ';';
    }
    if (command.name != "set") all = expand_generator_expressions(all);
    Words words;
    for (const std::string_view word : split(all, ';')) {
      if (!word.empty()) words.emplace_back(word);
    }
    return words;
  }

  void set(const Words& words) {
    const auto cache = std::ranges::find(words, "CACHE");
    const bool kept =
        cache != words.end() && words.back() != "FORCE" && files_.variables.contains(words[0]);
    // What the user gives also replaces a plain value, which is most often a default.
    if (kept || given_.contains(words[0])) return;
    variable(words[0]) = join(Words(words.begin() + 1, std::max(cache, words.begin() + 1)), ";");
  }

  void glob(const Words& words) {
    Words found;
    for (const std::string& pattern : std::span(words).subspan(2)) {
      const std::string path = absolute(pattern);
      const std::string name(file_name_of(path));
      for (std::string& file :
           words[0] == "GLOB" ? paths_matching(path) : files_below(folder_of(path))) {
        if (fnmatch(name.c_str(), std::string(file_name_of(file)).c_str(), 0) == 0) {
          found.push_back(std::move(file));
        }
      }
    }
    variable(words[1]) = join(found, ";");
  }

  void add_options(BuildTarget& target, std::span<const std::string> words, bool bare_macros) {
    for (const std::string& word : words) {
      if (matches_glob("PRIVATE PUBLIC INTERFACE BEFORE", word)) continue;
      for (const std::string& option :
           word.find('"') == word.npos ? split_words(word) : Words{word}) {
        if (matches_glob("--npu-arch=* --npu-soc=* --cce-aicore-arch=*", option)) {
          target.chip = option.substr(option.find('=') + 1);
        } else if (option.starts_with("-I")) {
          target.include_dirs.push_back(absolute(option.substr(2)));
        } else if (option.starts_with("-D") || (bare_macros && !option.starts_with('-'))) {
          target.defines.push_back(option.substr(option.starts_with("-D") ? 2 : 0));
        }
      }
    }
  }

  void add_paths(Words& paths, std::span<const std::string> words, bool folders) {
    for (const std::string& word : words) {
      const std::string path = absolute(word);
      // An absolute path elsewhere is the vendor's toolkit, whose headers ours replace.
      const bool own = !word.starts_with('/') || word.starts_with(root_);
      if (folders ? own && is_folder(path) : is_source_file(path)) paths.push_back(path);
    }
  }

  void execute_on_target(const std::string& name, BuildTarget& target,
                         std::span<const std::string> words) {
    if (name.ends_with("definitions") || name.ends_with("compile_options")) {
      add_options(target, words, name.ends_with("compile_definitions"));
    } else if (name.ends_with("include_directories")) {
      add_paths(target.include_dirs, words, true);
    } else if (name == "target_sources") {
      add_paths(target.sources, words, false);
    }
  }

  void execute(const CmakeCommand& command, const std::vector<Branch>& branches) {
    const std::string& name = command.name;
    const Words words = words_of(command);
    if (words.empty()) return;
    const std::span<const std::string> rest = std::span(words).subspan(1);
    if (name == "set") {
      set(words);
    } else if (name == "option") {
      files_.variables.try_emplace(words[0], words.size() > 2 ? words.back() : "OFF");
    } else if (name == "list" && words[0] == "APPEND" && words.size() > 2) {
      variable(words[1]) += ';' + join(rest.subspan(1), ";");
    } else if (name == "file" && words[0].starts_with("GLOB") && words.size() > 2) {
      glob(words);
    } else if (name == "aux_source_directory" && words.size() == 2) {
      glob({"GLOB", words[1], words[0] + "/*"});
    } else if (name == "include") {
      read_file(absolute(words[0]));
    } else if (name == "add_subdirectory") {
      read_folder(absolute(words[0]));
    } else if (name == "message" && words[0] == "FATAL_ERROR" && !branches.empty()) {
      files_.objections.try_emplace(branches.back().given, join(rest, " "));
    } else if (matches_glob("add_executable add_library ascendc_library", name)) {
      files_.targets.push_back({words[0], name == "add_executable"});
      add_paths(files_.targets.back().sources, rest, false);
    } else if (name.starts_with("target_") || name.starts_with("ascendc_")) {
      const auto target = std::ranges::find(files_.targets, words[0], &BuildTarget::name);
      if (target != files_.targets.end()) execute_on_target(name, *target, rest);
    } else {
      execute_on_target(name, files_.common, words);
    }
  }

  std::string root_;
  const Variables& given_;
  BuildFiles files_;
  int depth_ = 0;
};

}  // namespace

BuildFiles read_build_files(const std::string& dir, const Variables& given) {
  return CmakeReader(clean_path(dir), given).take();
}

bool is_source_file(std::string_view path) {
  return matches_glob("*.asc *.cpp *.cc *.cxx *.cce", path) && is_file(std::string(path));
}

std::vector<std::string> paths_matching(const std::string& pattern) {
  const std::string name(file_name_of(pattern));
  std::vector<std::string> paths;
  std::error_code error;
  for (std::filesystem::directory_iterator at(folder_of(pattern), error), end; !error && at != end;
       at.increment(error)) {
    if (fnmatch(name.c_str(), at->path().filename().c_str(), FNM_PERIOD) == 0) {
      paths.push_back(at->path());
    }
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace tilewright::programs
