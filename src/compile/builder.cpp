#include "compile/builder.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cstdlib>

#include "base/error.h"
#include "base/file.h"
#include "base/installation.h"
#include "base/text.h"
#include "compile/diagnostics.h"
#include "compile/digest.h"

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
    throw NoVerdict(fmt::format(
        "cannot find the compiler '{}' that CXX names; install it, or unset CXX", words[0]));
  }
  for (const char* name : {"g++", "clang++", "c++"}) {
    if (!find_program(name).empty()) return {name};
  }
  throw NoVerdict(
      "no C++ compiler was found; install one (for example: sudo apt install g++), or set CXX");
}

/// Changes when the command does, or any program that it names is replaced.
std::string identity_of(const Words& compiler) {
  std::string identity;
  for (const std::string& word : compiler) {
    struct stat status {};
    const std::string path = find_program(word);
    stat(path.c_str(), &status);
    identity += fmt::format("{}\n{}\n{} {}.{}\n", word, path, status.st_size, status.st_mtim.tv_sec,
                            status.st_mtim.tv_nsec);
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
      throw NoVerdict(fmt::format("'{}' does not work as a C++ compiler; set CXX to g++ or clang++",
                                  join(compiler, " ")));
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
      "-ffp-contract=off "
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

std::string prelude_of(Side side) {
  return side == Side::Host ? "tilewright_host/prelude.h" : "tilewright_entry/prelude.h";
}

/// A launcher may hide that the compiler was replaced, and only the compiler then notices.
bool rejects_precompiled_header(const std::string& output) {
  return output.find("PCH") != std::string::npos ||
         output.find("precompiled header") != std::string::npos;
}

}  // namespace

Builder::Builder(std::string dir) : Builder(std::move(dir), find_compiler()) {}

Builder::Builder(std::string dir, const Words& compiler) : dir_(std::move(dir)) {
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

  host_.command = compiler + flags_for(traits) + Words{"-O0", "-DNDEBUG"};
  kernel_.command = compiler + flags_for(traits) + Words{"-O1"};
#ifdef __x86_64__
  // Before version 15, clang has no _Float16 here, but its __fp16 can be made to work as one.
  if (clang_ && traits.version < 15) {
    kernel_.command = kernel_.command + split_words(
                                            "-DTILEWRIGHT_NATIVE_FP16 -Xclang -fnative-half-type "
                                            "-Xclang -fallow-half-arguments-and-returns");
  }
#endif
  std::string host = identity_of(compiler) + join(host_.command + link_flags_, "\n");
  std::string kernel = identity_of(compiler) + join(kernel_.command + link_flags_, "\n");
  const std::string headers = ascendc_headers().string();
  if (!is_file(headers + '/' + prelude_of(Side::Host))) {
    throw NoVerdict("Tilewright's own headers are missing from " + headers + "; install it again");
  }
  for (const std::string& path : files_below(headers)) {
    const std::string digest = path + digest_of_file(path);
    if (!path.starts_with(headers + "/tilewright_kernel/")) host += digest;
    if (!path.starts_with(headers + "/tilewright_host/")) kernel += digest;
  }
  host_.digest = digest_of(host);
  kernel_.digest = digest_of(kernel);
}

std::string Builder::entry_of(const Unit& unit) const {
  std::string all = setup(unit.side).digest + unit.search_path_digest;
  for (const auto& [name, text] : unit.files) all += name + digest_of(text);
  return digest_of(all) + ".so";
}

std::string Builder::precompile(Side side) const {
  const Setup& of_side = setup(side);
  const std::string header =
      cache_.obtain(of_side.digest + ".h", [&](const auto&, const std::string& product) {
        write_file(product, "#include <" + prelude_of(side) + ">\n");
      });
  return cache_.obtain(of_side.digest + ".h.gch", [&](const auto&, const std::string& product) {
    const Finished compiler =
        run_program(of_side.command + Words{"-x", "c++-header", header, "-o", product});
    if (compiler.succeeded) return;
    throw NoVerdict(
        "the compiler cannot build Tilewright's own headers; set CXX to g++ 12, clang++ 14 or "
        "later\n" +
        describe_failure(compiler.output, dir_, {}));
  });
}

Finished Builder::compile(const Unit& unit, const std::string& scratch,
                          const std::string& product) const {
  Words arguments = {"-o", product};
  for (const auto& [name, text] : unit.files) {
    const std::string path = fmt::format("{}/{}", scratch, name);
    write_file(path, text);
    if (name.ends_with(".cpp")) arguments.push_back(path);
  }
  for (const std::string& folder : unit.search_path)
    arguments = arguments + Words{"-idirafter", folder};
  const auto attempt = [&] {
    const std::string header = precompile(unit.side);
    const Words prelude = clang_ ? Words{"-include-pch", header}
                                 : Words{"-include", header.substr(0, header.rfind('.'))};
    return run_program(setup(unit.side).command + prelude + arguments + link_flags_);
  };
  Finished compiler = attempt();
  if (!compiler.succeeded && rejects_precompiled_header(compiler.output)) {
    cache_.discard(setup(unit.side).digest + ".h.gch");
    compiler = attempt();
  }
  return compiler;
}

/// The device's compiler is a clang, and a few kernels are valid only as clang reads C++.
bool Builder::compile_with_clang(const Unit& unit, const std::string& scratch,
                                 const std::string& product) const {
  const char* chosen = std::getenv("CXX");
  if (clang_ || unit.side != Side::Kernel || (chosen != nullptr && *chosen != '\0')) return false;
  try {
    return Builder(dir_, {"clang++"}).compile(unit, scratch, product).succeeded;
  } catch (const NoVerdict&) {
    return false;  // It is missing, or too old.
  }
}

std::string Builder::build(const Unit& unit) const {
  const std::string entry = entry_of(unit);
  return cache_.obtain(entry, [&](const std::string& scratch, const std::string& product) {
    const Finished compiler = compile(unit, scratch, product);
    if (!compiler.succeeded && !compile_with_clang(unit, scratch, product)) {
      throw NoVerdict(describe_failure(compiler.output, dir_, unit.originals));
    }
    // One build in sixteen.
    if (entry.starts_with('0')) cache_.prune();
  });
}

}  // namespace tilewright::compile
