#include "compile/builder.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/installation.h"
#include "base/text.h"
#include "compile/diagnostics.h"
#include "compile/digest.h"
#include "compile/preprocessed.h"
#include "compile/rejections.h"

namespace tilewright::compile {
namespace {

using Words = std::vector<std::string>;

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Words find_compiler() {
  const char* given = std::getenv("CXX");
  if (given != nullptr && !find_program(given).empty()) return {given};
  if (Words words = split_words(given != nullptr ? given : ""); !words.empty()) {
    if (!find_program(words[0]).empty()) return words;
    throw NoVerdict(Reason::Environment,
                    tr("cannot find the compiler '{}' that CXX names; install it, or unset CXX",
                       "找不到 CXX 指定的编译器“{}”；请安装它，或取消设置 CXX", words[0]));
  }
  for (const char* name : {"g++", "clang++", "c++"}) {
    if (!find_program(name).empty()) return {name};
  }
  throw NoVerdict(
      Reason::Environment,
      tr("no C++ compiler was found; install one (for example: sudo apt install g++), or set CXX",
         "没有找到 C++ 编译器；请安装一个（例如 sudo apt install g++），或设置 CXX"));
}

/// Changes when the command or its search path does, or any program that it names is replaced.
std::string identity_of(const Words& compiler) {
  std::string identity;
  for (const std::string& word : compiler) {
    struct stat status {};
    const std::string path = find_program(word);
    stat(path.c_str(), &status);
    identity += fmt::format("{}\n{}\n{} {}.{}\n", word, path, status.st_size, status.st_mtim.tv_sec,
                            status.st_mtim.tv_nsec);
  }
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
    const char* value = std::getenv(variable);
    if (value != nullptr) identity += fmt::format("{}={}\n", variable, value);
  }
  return identity;
}

struct Traits {
  bool clang = false;
  bool gold = false;  ///< It links a small library several times faster than the default linker.
  int version = 0;
};

Traits probe(const Words& compiler, const Cache& cache) {
  const auto ask = [&](const std::string&, const std::string& product) {
    const Finished macros = run_program(compiler + Words{"-dM", "-E", "-x", "c++", "/dev/null"});
    if (!macros.succeeded || macros.output.find("__GNUC__") == std::string::npos) {
      throw NoVerdict(
          Reason::Environment,
          tr("'{}' does not work as a C++ compiler; set CXX to g++ or clang++",
             "“{}”无法用作 C++ 编译器；请把 CXX 设为 g++ 或 clang++", join(compiler, " ")));
    }
    const bool gold = run_program(compiler + Words{"-fuse-ld=gold", "-Wl,--version"}).succeeded;
    write_file(product, macros.output + (gold ? "has gold\n" : ""));
  };
  const std::string text =
      try_read_text(cache.obtain(digest_of(identity_of(compiler)) + ".compiler", ask)).value_or("");
  Traits traits{text.find("__clang_major__") != std::string::npos, text.ends_with("has gold\n")};
  const std::string_view version = traits.clang ? "#define __clang_major__ " : "#define __GNUC__ ";
  if (const size_t at = text.find(version); at != std::string::npos) {
    traits.version = static_cast<int>(std::strtol(text.c_str() + at + version.size(), nullptr, 10));
  }
  return traits;
}

Words flags_for(const Traits& traits) {
  // Integers wrap and pointers alias, as authors find that they do on the device.
  Words flags = split_words(
      "-std=gnu++17 -g1 -pipe -fPIC -fvisibility=hidden -fwrapv -fno-strict-aliasing "
      "-ffp-contract=off -fstack-clash-protection "
      "-fsanitize=integer-divide-by-zero,return -fdiagnostics-color=never -w");
  flags =
      flags + split_words(traits.clang ? "-Wno-everything -ferror-limit=8 -fno-caret-diagnostics "
                                         "-gdwarf-4 -Xclang -fno-pch-timestamp"
                                       : "-fpermissive -fmax-errors=8 -fno-diagnostics-show-caret");
  // A variable that was never set must not make two runs differ.
  if (traits.version >= (traits.clang ? 16 : 12)) {
    flags.emplace_back("-ftrivial-auto-var-init=zero");
  } else if (traits.clang) {
    flags.emplace_back("-ftrivial-auto-var-init=pattern");
  }
  if (traits.clang && traits.version >= 13) flags.emplace_back("-fno-finite-loops");
  return flags + Words{"-I", ascendc_headers().string()};
}

/// A launcher may hide that the compiler was replaced, and only the compiler then notices.
bool rejects_precompiled_header(const std::string& output) {
  return output.find("PCH") != std::string::npos ||
         output.find("precompiled header") != std::string::npos;
}

/// Writes the unit's files. Returns the arguments that name them to the compiler.
Words write_unit(const Unit& unit, const std::string& scratch) {
  Words arguments;
  for (const auto& [name, text] : unit.files) {
    const std::string path = fmt::format("{}/{}", scratch, name);
    write_file(path, text);
    if (name.ends_with(".cpp")) arguments.push_back(path);
  }
  for (const std::string& folder : unit.search_path) {
    arguments = arguments + Words{"-idirafter", folder};
  }
  return arguments;
}

/// Empty files of these names. A file that includes one again must get nothing, as it does after
/// the precompiled header.
void write_empty_headers(const Words& names, const std::string& folder) {
  for (const std::string& name : names) {
    const std::string path = fmt::format("{}/{}", folder, name);
    std::error_code ignored;
    std::filesystem::create_directories(folder_of(path), ignored);
    write_file(path, "");
  }
}

/// The folders that the user adds to the compiler's system headers. Unlike the compiler's own, what
/// they hold may be edited.
Words added_system_folders(const Words& compiler) {
  Words folders;
  if (const char* list = std::getenv("CPLUS_INCLUDE_PATH")) {
    for (const std::string_view folder : split(list, ':')) folders.emplace_back(folder);
  }
  for (size_t i = 0; i < compiler.size(); ++i) {
    for (const std::string_view flag : {"-isystem", "-idirafter"}) {
      if (compiler[i] == flag && i + 1 < compiler.size()) {
        folders.push_back(compiler[i + 1]);
      } else if (compiler[i].starts_with(flag)) {
        folders.push_back(compiler[i].substr(flag.size()));
      }
    }
  }
  std::erase(folders, "");
  for (std::string& folder : folders) folder = clean_path(folder) + '/';
  return folders;
}

/// Thrown out of the making of a cache entry whose name does not cover all that went into it.
struct NotCacheable {};

}  // namespace

BuildFor purpose_of(const ProjectOptions& options) {
  if (options.debug) return BuildFor::Debug;
  return options.run_kernel ? BuildFor::Sweep : BuildFor::Run;
}

Builder::Builder(std::string dir, BuildFor purpose)
    : Builder(std::move(dir), purpose, find_compiler()) {}

Builder::Builder(std::string dir, BuildFor purpose, const Words& compiler)
    : compiler_(compiler), dir_(std::move(dir)), purpose_(purpose) {
  const Traits traits = probe(compiler, cache_);
  clang_ = traits.clang;
  name_ = fmt::format("{} {}", clang_ ? "clang++" : "g++", traits.version);
  // The vendor links definitions and tiling functions apart, so both may hold a header's function.
  link_flags_ = {"-shared", "-Wl,--allow-multiple-definition"};
  // g++ exports the fault handlers although they are hidden, and a sanitized worker has its own.
  link_flags_.emplace_back("-Wl,-Bsymbolic-functions");
  if (traits.gold) link_flags_.emplace_back("-fuse-ld=gold");
  // g++ would add its sanitizer's library, which may not be installed.
  if (!clang_)
    link_flags_ = link_flags_ + split_words("-nodefaultlibs -lstdc++ -lm -lgcc_s -lgcc -lc");

  host_.flags = flags_for(traits) + Words{"-O0", "-DNDEBUG"};
  // hostapi/comparisons.h. Clang needs a level of coverage as well.
  host_.flags.emplace_back(clang_ ? "-fsanitize-coverage=func,trace-cmp"
                                  : "-fsanitize-coverage=trace-cmp");
  if (clang_) link_flags_.emplace_back("-fno-sanitize-link-runtime");
  kernel_.flags = flags_for(traits) + Words{"-O1", "-fno-plt"} + plain_call_flags();
  if (purpose == BuildFor::Debug) {
    for (Setup* side : {&host_, &kernel_}) side->flags = side->flags + Words{"-g2", "-O0"};
  }
#ifdef __x86_64__
  // Before version 15, clang has no _Float16 here, but its __fp16 can be made to work as one.
  if (clang_ && traits.version < 15) {
    kernel_.flags = kernel_.flags + split_words(
                                        "-DTILEWRIGHT_NATIVE_FP16 -Xclang -fnative-half-type "
                                        "-Xclang -fallow-half-arguments-and-returns");
  }
#endif
  // A program's host code is full of the C++ library's templates, which are slow to optimise.
  // That pays only where its kernels run thousands of times.
  program_.flags = kernel_.flags;
  if (purpose != BuildFor::Sweep) program_.flags.emplace_back("-O0");
  std::string program = identity_of(compiler) + join(program_.flags + link_flags_, "\n");
  std::string host = identity_of(compiler) + join(host_.flags + link_flags_, "\n");
  std::string kernel = identity_of(compiler) + join(kernel_.flags + link_flags_, "\n");
  const std::string headers = ascendc_headers().string();
  if (!is_file(headers + '/' + prelude_of(Side::Host))) {
    throw NoVerdict(Reason::Environment,
                    tr("Tilewright's own headers are missing from {}; install it again",
                       "{} 中缺少 Tilewright 自带的头文件；请重新安装", headers));
  }
  for (const std::string& path : files_below(headers)) {
    const std::string digest = path + digest_of_file(path);
    program += digest;
    if (!path.starts_with(headers + "/tilewright_kernel/")) host += digest;
    if (!path.starts_with(headers + "/tilewright_host/")) kernel += digest;
  }
  host_.digest = digest_of(host);
  kernel_.digest = digest_of(kernel.append(kRejectionsVersion));
  program_.digest = digest_of(program.append(kRejectionsVersion));
}

std::string Builder::entry_of(const Unit& unit) const {
  std::string all = setup(unit.side).digest + unit.outside_digest;
  for (const auto& [name, text] : unit.files) all += name + digest_of(text);
  return digest_of(all) + ".so";
}

std::unique_ptr<Builder> Builder::clang_instead() const {
  const char* chosen = std::getenv("CXX");
  if (clang_ || (chosen != nullptr && *chosen != '\0')) return nullptr;
  try {
    return std::make_unique<Builder>(dir_, purpose_, Words{"clang++"});
  } catch (const NoVerdict&) {
    return nullptr;
  }
}

std::string Builder::prelude_header(Side side) const {
  return cache_.obtain(setup(side).digest + ".h", [&](const auto&, const std::string& product) {
    write_file(product, "#include <" + prelude_of(side) + ">\n");
  });
}

Finished Builder::run_on_prelude(Side side, const Words& arguments) const {
  Finished compiler = run_program(compiler_ + setup(side).flags +
                                  Words{"-x", "c++-header", prelude_header(side)} + arguments);
  if (compiler.succeeded) return compiler;
  throw NoVerdict(Reason::Environment,
                  tr("the compiler cannot build Tilewright's own headers; set CXX to g++ 10, "
                     "clang++ 14 or later\n{}",
                     "该编译器无法编译 Tilewright 自带的头文件；请把 CXX 设为 g++ 10、clang++ 14 "
                     "或更新的版本\n{}",
                     describe_failure(compiler.output, dir_, {}).message));
}

std::string Builder::precompile(Side side) const {
  (void)prelude_header(side);
  return cache_.obtain(setup(side).digest + ".h.gch", [&](const auto&, const std::string& product) {
    (void)run_on_prelude(side, {"-o", product});
  });
}

const Builder::Prelude& Builder::prelude(Side side) const {
  constexpr std::string_view kHeader = "// includes ";
  constexpr std::string_view kDefine = "#define ";
  const Setup& of_side = setup(side);
  const std::lock_guard lock(of_side.mutex);
  if (of_side.prelude) return *of_side.prelude;

  const auto list = [&](const std::string&, const std::string& product) {
    const Finished compiler = run_on_prelude(side, {"-E", "-dM", "-H", "-o", product});
    std::string text = read_text(product);
    const std::string ours = ". " + ascendc_headers().string() + '/';
    for (const std::string_view line : split(compiler.output, '\n')) {
      const size_t at = line.find(ours);
      // A table is read anew wherever it is included.
      if (at == line.npos || line.ends_with(".def")) continue;
      text += fmt::format("{}{}\n", kHeader, line.substr(at + ours.size()));
    }
    write_file(product, text);
  };
  Prelude made{cache_.obtain(of_side.digest + ".macros", list)};
  const std::string text = read_text(made.macros_file);
  for (std::string_view line : split(text, '\n')) {
    if (line.starts_with(kHeader)) made.headers.emplace_back(line.substr(kHeader.size()));
    if (side == Side::Host || !line.starts_with(kDefine)) continue;
    line.remove_prefix(kDefine.size());
    made.macro_names.emplace(line.substr(0, line.find_first_of(" (")));
  }
  return of_side.prelude.emplace(std::move(made));
}

Preprocessed Builder::preprocess(const Unit& unit) const {
  Preprocessed result;
  const auto make = [&](const std::string& scratch, const std::string& product) {
    const Prelude& start = prelude(unit.side);
    write_empty_headers(start.headers, scratch + "/empty");
    Words command = compiler_ + Words{"-E", "-I", scratch + "/empty"} + setup(unit.side).flags +
                    Words{"-include", start.macros_file} + write_unit(unit, scratch);
    if (!clang_) command.emplace_back("-ftrack-macro-expansion=0");
    const Finished compiler = run_program(command, product);
    const std::string ours = ascendc_headers().string();
    const Words added = added_system_folders(compiler_);
    std::set<std::string> outside;
    result.text = normalize(read_text(product), [&](const std::string& path, bool system) {
      if (path.starts_with(folder_of(scratch))) return FileOrigin::Generated;
      if (path.starts_with(ours)) return FileOrigin::Library;
      if (std::ranges::count(unit.originals, path) != 0) return FileOrigin::User;
      const auto holds_it = [&](const std::string& folder) {
        return clean_path(path).starts_with(folder);
      };
      if ((!system || std::ranges::any_of(added, holds_it)) && is_file(path)) outside.insert(path);
      return system ? FileOrigin::Library : FileOrigin::User;
    });
    result.outside_files.assign(outside.begin(), outside.end());
    if (!compiler.succeeded) {
      result.failure = describe_failure(compiler.output, dir_, unit.originals);
      throw_failure(*result.failure);
    }
    if (!outside.empty()) throw NotCacheable();
    write_file(product, result.text);
  };
  try {
    return {read_text(cache_.obtain(entry_of(unit) + ".ii", make))};
  } catch (const NotCacheable&) {
    return result;
  } catch (const NoVerdict&) {
    if (!result.failure) throw;
    return result;
  }
}

Finished Builder::compile(const Unit& unit, const std::string& scratch, const std::string& product,
                          bool reviews) const {
  Words arguments = Words{"-o", product} + write_unit(unit, scratch);
  if (unit.side == Side::Program) arguments.emplace_back("-Wl,--wrap=exit");
  Words flags = setup(unit.side).flags;
  if (reviews) {
    std::erase(flags, "-w");
    flags = flags + rejection_flags(clang_, scratch);
  }
  const auto attempt = [&] {
    const std::string header = precompile(unit.side);
    const Words first = clang_ ? Words{"-include-pch", header}
                               : Words{"-include", header.substr(0, header.rfind('.'))};
    return run_program(compiler_ + flags + first + arguments + link_flags_);
  };
  Finished compiler = attempt();
  if (!compiler.succeeded && rejects_precompiled_header(compiler.output)) {
    cache_.discard(setup(unit.side).digest + ".h.gch");
    compiler = attempt();
  }
  return compiler;
}

std::string Builder::build(const Unit& unit) const {
  const std::string entry = entry_of(unit);
  return cache_.obtain(entry, [&](const std::string& scratch, const std::string& product) {
    const bool reviews = unit.side != Side::Host;
    Finished compiler = compile(unit, scratch, product, reviews);
    if (reviews && compiler.succeeded) {
      append_rejections(unit, clang_, compiler.output, scratch, product);
    } else if (reviews && (clang_ || compiler.output.find("warning: ") != std::string::npos)) {
      compiler = compile(unit, scratch, product, false);  // For its errors alone.
    }
    if (!compiler.succeeded) throw_failure(describe_failure(compiler.output, dir_, unit.originals));
    // One build in sixteen.
    if (entry.starts_with('0')) cache_.prune();
  });
}

}  // namespace tilewright::compile
