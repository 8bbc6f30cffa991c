// Writes compile_commands.json, with which clangd reads an operator's sources.
#include "commands/compile_commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <vector>

#include "base/error.h"
#include "base/file.h"
#include "base/installation.h"
#include "base/system_error.h"
#include "base/text.h"
#include "report/json.h"

namespace tilewright::commands {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// clangd counts __COUNTER__ from 0 again after a file's first includes.
constexpr const char* kAfterHostPrelude = R"(
#include <register/op_impl_registry.h>
#undef TILEWRIGHT_UNIQUE_NAME
#define TILEWRIGHT_UNIQUE_NAME \
  TILEWRIGHT_JOIN(TILEWRIGHT_JOIN(tilewright_, __LINE__), TILEWRIGHT_JOIN(_, __COUNTER__))
)";

/// The build renames the entry, which may be called `sinh`, and reads a header of tiling keys only
/// once, though it has no guard. It also removes some qualifiers. An editor does none of this.
constexpr const char* kAfterKernelPrelude = R"(
#undef __global__
#define __global__ __attribute__((TILEWRIGHT_GLOBAL overloadable))
#define __cube__
#define __mix__(...)
#undef ASCENDC_TPL_ARGS_DECL
#define ASCENDC_TPL_ARGS_DECL(...)
#undef ASCENDC_TPL_SEL
#define ASCENDC_TPL_SEL(...)
)";

/// clang parses `kernel<<<...>>>(...)` only as CUDA. An entry may there call only functions of the
/// device, so all that follow the system's headers are taken for such.
constexpr const char* kBeforePreludeForLaunches = R"(#include <new>
#define __CLANG_CUDA_WRAPPERS_NEW
#define __host__
#define __device__
#if __has_include(<bits/stdc++.h>)
#include <bits/stdc++.h>
#endif
#include <fcntl.h>
#include <unistd.h>
#undef __device__
#pragma clang force_cuda_host_device begin
struct TilewrightAny {
  TilewrightAny() {}
  template <class T> TilewrightAny(T) {}
};
int cudaConfigureCall(unsigned, TilewrightAny = {}, TilewrightAny = {});
int __cudaPushCallConfiguration(unsigned, TilewrightAny = {}, TilewrightAny = {});
)";

void write_header(const fs::path& path, const std::string& text) {
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error) {
    throw BadInput(tr("cannot create '{}': {}", "无法创建“{}”：{}", path.parent_path().string(),
                      system_error_text(error.value())));
  }
  write_file(path, text);
}

/// Writes the side's headers into `folder`, and returns the flags that use them.
Words prepare_side(const SourceView& view, const fs::path& folder) {
  // The folder to search lies deep, so that a name that starts with ../ stays inside ours.
  const fs::path redirects = folder / "include/1/2/3/4/5";
  write_header(redirects / "README", "Headers that lead an editor to those of Tilewright.\n");
  for (const auto& [name, target] : view.redirects) {
    const fs::path header = (redirects / name).lexically_normal();
    if (*header.lexically_relative(folder / "include").begin() == "..") continue;
    std::string text = "#include \"" + target + "\"\n";
    // The build declares the function that such a header is named after.
    if (const std::string stem = header.stem(); stem.starts_with("aclrtlaunch_")) {
      text += "template <class... Arguments> unsigned " + stem + "(Arguments...);\n";
    }
    write_header(header, text);
  }
  write_header(folder / "prelude.h", view.prelude);
  Words flags = {"-std=gnu++17", "-Wno-everything", "-include", folder / "prelude.h"};
  for (const std::string& searched : view.search_path) flags.push_back("-I" + searched);
  flags.push_back("-I" + redirects.string());
  flags.push_back("-I" + ascendc_headers().string());
  return flags;
}

Words prepare_kernel(SourceView view, const fs::path& folder) {
  const bool launches = std::ranges::any_of(view.files, [](const std::string& file) {
    return read_text(file).find("<<<") != std::string::npos;
  });
  view.prelude = (launches ? kBeforePreludeForLaunches : "") + view.prelude + kAfterKernelPrelude;
  Words flags = prepare_side(view, folder);
  // With these, `half` is a built-in type in clangd 14 too, which lacks _Float16 on x86.
  flags.insert(flags.end(), {"-DTILEWRIGHT_NATIVE_FP16", "-Xclang", "-fnative-half-type", "-Xclang",
                             "-fnative-half-arguments-and-returns"});
  flags.emplace_back(launches ? "-DTILEWRIGHT_GLOBAL=global," : "-DTILEWRIGHT_GLOBAL=");
  if (launches) {
    flags.insert(flags.end(), {"-x", "cuda", "--cuda-host-only", "-nocudainc", "-nocudalib",
                               "-Xclang", "-fcuda-allow-variadic-functions"});
  }
  return flags;
}

/// What `includer` says before it includes `file`, with its conditions closed. Absent if it does
/// not.
std::optional<std::string> text_before_include(const std::string& includer, const fs::path& file) {
  const std::string text = read_text(includer);
  const std::string name = file.filename().string() + '"';
  std::string before;
  int conditions = 0;
  for (const std::string_view line : split(text, '\n')) {
    if (const std::string_view bare = trim(line); bare.starts_with('#')) {
      const std::string_view directive = trim(bare.substr(1));
      if (directive.starts_with("include") && (directive.find('"' + name) != std::string::npos ||
                                               directive.find('/' + name) != std::string::npos)) {
        while (conditions-- > 0) before += "#endif\n";
        return before;
      }
      conditions += directive.starts_with("if") ? 1 : directive.starts_with("endif") ? -1 : 0;
    }
    before.append(line) += '\n';
  }
  return std::nullopt;
}

/// A source that another one includes, as a judge's main.asc does kernel.asc, is no whole by
/// itself. These flags have it read after what stands before it there, which is written to
/// `context`.
Words context_flags(const SourceView& view, const std::string& file, const fs::path& context) {
  if (file.ends_with(".h") || file.ends_with(".hpp")) return {};
  for (const std::string& includer : view.files) {
    if (includer == file) continue;
    const std::optional<std::string> before = text_before_include(includer, file);
    if (!before) continue;
    write_header(context, *before);
    return {"-iquote", fs::path(includer).parent_path(), "-include", context};
  }
  return {};
}

}  // namespace

void write_compile_commands(const std::string& path, const std::string& name,
                            const SourceViews& views) {
  const fs::path generated = fs::path(clean_path(path)).parent_path() / ".cache/tilewright" / name;
  Json commands = Json::array();
  std::set<std::string> listed;
  const auto add = [&](const SourceView& view, const Words& flags) {
    for (const std::string& file : view.files) {
      if (!listed.insert(file).second) continue;
      Words words = {"clang++", "-x", file.ends_with(".h") ? "c++-header" : "c++"};
      words.insert(words.end(), flags.begin(), flags.end());
      const Words context =
          context_flags(view, file, generated / fmt::format("context-{}.h", listed.size()));
      words.insert(words.end(), context.begin(), context.end());
      words.insert(words.end(), {"-c", file});
      commands.push_back({{"directory", fs::path(file).parent_path().string()},
                          {"file", file},
                          {"arguments", words}});
    }
  };
  SourceView host = views.host;
  host.prelude += kAfterHostPrelude;
  add(host, prepare_side(host, generated / "host"));
  add(views.kernel, prepare_kernel(views.kernel, generated / "kernel"));
  write_file(path, commands.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace tilewright::commands
