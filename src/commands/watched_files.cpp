// The files whose change could change a command's result.
#include "commands/watched_files.h"

#include <algorithm>
#include <string_view>

#include "base/file.h"
#include "pool/runner.h"

namespace tilewright::commands {
namespace {

namespace fs = std::filesystem;

/// Nothing that a command writes is among these, or it would set itself off.
constexpr std::string_view kSourceExtensions[] = {".asc", ".c",   ".cc",  ".cpp", ".cxx",
                                                  ".h",   ".hpp", ".inc", ".py",  ".toml"};

bool is_source(const fs::path& path) {
  return !path.filename().string().starts_with('.') &&
         std::ranges::count(kSourceExtensions, path.extension().string()) > 0;
}

}  // namespace

WatchedFiles::WatchedFiles(const Request& request) {
  const std::string dir = clean_path(request.text("DIR").value_or("."));
  if (!is_folder(dir) && !is_file(dir)) {
    throw BadInput(tr("{}: no such folder", "{}：目录不存在", request.text("DIR").value_or(".")));
  }
  folders_.insert(is_folder(dir) ? dir : fs::path(dir).parent_path().string());
  for (const std::string& folder : request.all("-I")) folders_.insert(clean_path(folder));
  if (const auto reference = request.text("--reference")) files_.insert(clean_path(*reference));
  for (const char* flag : {"--input", "--expect"}) {
    for (const std::string& value : request.all(flag)) {
      files_.insert(clean_path(value.substr(value.find('=') + 1)));
    }
  }
}

void WatchedFiles::add(const std::string& file) {
  std::error_code error;
  const fs::file_time_type time = fs::last_write_time(file, error);
  if (!error && files_.insert(file).second) seen_.try_emplace(file, time);
}

void WatchedFiles::add_includes(const OperatorResult& result) {
  if (!result.runner) return;
  const SourceViews views = result.runner->sources(std::nullopt);
  for (const SourceView* view : {&views.host, &views.kernel}) {
    for (const std::string& file : view->files) add(file);
  }
}

WatchedFiles::Times WatchedFiles::times() const {
  Times times;
  const auto look_at = [&](const fs::path& path) {
    std::error_code error;
    const fs::file_time_type time = fs::last_write_time(path, error);
    if (!error) times[path] = time;
  };
  for (const std::string& file : files_) look_at(file);
  for (const std::string& folder : folders_) {
    std::error_code error;
    fs::recursive_directory_iterator at(folder, fs::directory_options::skip_permission_denied,
                                        error);
    for (; !error && at != fs::recursive_directory_iterator(); at.increment(error)) {
      if (at->path().filename().string().starts_with('.')) at.disable_recursion_pending();
      if (is_source(at->path())) look_at(at->path());
    }
  }
  return times;
}

void WatchedFiles::mark_as_seen() { seen_ = times(); }

bool WatchedFiles::changed() const { return times() != seen_; }

}  // namespace tilewright::commands
