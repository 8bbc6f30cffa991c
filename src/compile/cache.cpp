#include "compile/cache.h"

#include <fcntl.h>

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "base/error.h"
#include "base/file.h"
#include "base/system_error.h"
#include "compile/digest.h"

namespace tilewright::compile {
namespace {

namespace fs = std::filesystem;

/// Throws if `cause`, which may come from the compiler, tells of a full disk.
void require_room(const std::string& folder, std::string_view cause) {
  if (cause.find("No space left") == cause.npos && cause.find("quota exceeded") == cause.npos)
    return;
  throw NoVerdict(Reason::Environment,
                  tr("the disk is full, so nothing can be built. Delete the build cache {}, or set "
                     "TILEWRIGHT_CACHE_DIR and TMPDIR to folders that have room",
                     "磁盘已满，无法编译。请删除编译缓存 {}，或把 TILEWRIGHT_CACHE_DIR 和 TMPDIR "
                     "设为有空间的目录",
                     folder));
}

[[noreturn]] void fail(const std::string& folder, const std::error_code& error) {
  require_room(folder, system_error_text(error.value()).in(Language::English));
  throw NoVerdict(Reason::Environment,
                  tr("cannot write to the build cache {}: {}; set TILEWRIGHT_CACHE_DIR to a folder "
                     "that you can write to",
                     "无法写入编译缓存 {}：{}；请把 TILEWRIGHT_CACHE_DIR 设为可写的目录", folder,
                     system_error_text(error.value())));
}

std::string cache_root() {
  constexpr std::pair<const char*, const char*> kPlaces[] = {{"TILEWRIGHT_CACHE_DIR", ""},
                                                             {"XDG_CACHE_HOME", "/tilewright"},
                                                             {"HOME", "/.cache/tilewright"}};
  for (const auto& [variable, below] : kPlaces) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return std::string(value) + below;
  }
  throw NoVerdict(Reason::Environment,
                  tr("there is no home folder for the build cache; set TILEWRIGHT_CACHE_DIR",
                     "没有可存放编译缓存的主目录；请设置 TILEWRIGHT_CACHE_DIR"));
}

/// The system releases it when its process dies. Where locks do not work, builds are merely
/// repeated.
class Lock {
 public:
  explicit Lock(const std::string& path)
      : file_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    while (file_ >= 0 && flock(file_, LOCK_EX) != 0 && errno == EINTR) {
    }
  }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() {
    if (file_ >= 0) close(file_);
  }

 private:
  int file_;
};

class Scratch {
 public:
  explicit Scratch(const std::string& folder) : path_(folder + "/scratch-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) fail(folder, {errno, std::generic_category()});
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

void replace(const std::string& from, const std::string& to) {
  std::error_code error;
  if (is_folder(to)) fs::remove_all(to, error);
  fs::rename(from, to, error);
  if (error) fail(folder_of(to), error);
}

}  // namespace

// Pruning deletes files, so they get a folder of their own whatever the variable names.
Cache::Cache() : folder_(clean_path(cache_root()) + "/builds-1") {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) fail(folder_, error);
}

bool Cache::holds(const std::string& name) const {
  const std::string path = folder_ + '/' + name;
  const auto checksum = try_read_text(path + ".sum");
  if (!checksum || checksum->empty() || *checksum != digest_of_file(path)) return false;
  utimensat(AT_FDCWD, (path + ".sum").c_str(), nullptr, 0);
  return true;
}

std::string Cache::obtain(const std::string& name, const Make& make) const {
  std::string path = folder_ + '/' + name;
  if (holds(name)) return path;
  const Lock lock(path + ".lock");
  if (holds(name)) return path;
  const Scratch scratch(folder_);
  const std::string product = scratch.path() + '/' + name;
  try {
    make(scratch.path(), product);
    write_file(product + ".sum", digest_of_file(product));
  } catch (const BadInput& error) {
    require_room(folder_, error.what());
    // These files are ours, so one that cannot be written is no fault of the user's input.
    throw NoVerdict(Reason::Environment, error.message());
  } catch (const NoVerdict& error) {
    require_room(folder_, error.what());
    throw;
  }
  replace(product, path);
  replace(product + ".sum", path + ".sum");
  return path;
}

void Cache::discard(const std::string& name) const {
  unlink((folder_ + '/' + name + ".sum").c_str());
}

std::optional<std::string> Cache::recall(const std::string& name) const {
  return holds(name) ? try_read_text(folder_ + '/' + name) : std::nullopt;
}

void Cache::remember(const std::string& name, const std::string& text) const {
  if (recall(name) == text || access(folder_.c_str(), W_OK) != 0) return;
  discard(name);
  (void)obtain(name,
               [&](const std::string&, const std::string& product) { write_file(product, text); });
}

void Cache::prune() const {
  using std::chrono::days;
  std::error_code error;
  std::vector<fs::path> expired;
  for (fs::directory_iterator at(folder_, error); !error && at != fs::directory_iterator();
       at.increment(error)) {
    std::string entry = at->path().string();
    if (entry.ends_with(".sum") || entry.ends_with(".lock")) entry.erase(entry.rfind('.'));
    // An entry's checksum is touched at each use. Precompiled headers are large, so they go sooner.
    const bool whole = is_file(entry + ".sum");
    const days life = !whole ? days(1) : entry.ends_with(".gch") ? days(7) : days(30);
    std::error_code gone;
    const auto used = fs::last_write_time(whole ? fs::path(entry + ".sum") : at->path(), gone);
    if (!gone && fs::file_time_type::clock::now() - used > life) expired.push_back(at->path());
  }
  for (const fs::path& path : expired) fs::remove_all(path, error);
}

}  // namespace tilewright::compile
