#include "base/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <utility>

#include "base/error.h"
#include "base/system_error.h"

namespace tilewright {
namespace {

namespace fs = std::filesystem;

/// A device such as /dev/zero never ends.
constexpr size_t kMostStreamedBytes = size_t{1} << 30;

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

[[noreturn]] void cannot_read(const std::string& path, int cause) {
  throw BadInput(tr("cannot read '{}': {}", "无法读取“{}”：{}", path, system_error_text(cause)));
}

[[noreturn]] void cannot_write(const std::string& path, int cause) {
  throw BadInput(tr("cannot write '{}': {}", "无法写入“{}”：{}", path, system_error_text(cause)));
}

mode_t type_of(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? status.st_mode & S_IFMT : 0;
}

/// A link is followed, so that it is its target that is replaced.
std::string resolved(const std::string& path) {
  const std::unique_ptr<char, decltype(&std::free)> real(realpath(path.c_str(), nullptr),
                                                         std::free);
  return real ? real.get() : path;
}

bool write_parts(File file, std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    if (!part.empty() && std::fwrite(part.data(), part.size(), 1, file.get()) != 1) return false;
  }
  return std::fclose(file.release()) == 0;
}

}  // namespace

bool is_file(const std::string& path) { return type_of(path) == S_IFREG; }
bool is_folder(const std::string& path) { return type_of(path) == S_IFDIR; }

std::string clean_path(const std::string& path) {
  std::error_code ignored;
  const fs::path given = fs::absolute(path.empty() ? "." : path, ignored);
  fs::path clean = given.lexically_normal();
  if (path.find("..") != std::string::npos && !fs::equivalent(given, clean, ignored)) {
    clean = fs::weakly_canonical(given, ignored);
  }
  return (clean.has_filename() ? clean : clean.parent_path()).string();
}

std::string folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "." : std::string(path.substr(0, slash));
}

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::vector<std::string> files_below(const std::string& folder) {
  std::vector<std::string> files;
  std::error_code error;
  fs::recursive_directory_iterator at(folder, fs::directory_options::skip_permission_denied, error);
  for (; !error && at != fs::recursive_directory_iterator(); at.increment(error)) {
    std::error_code ignored;
    if (file_name_of(at->path().native()).starts_with('.')) {
      at.disable_recursion_pending();
    } else if (at->is_regular_file(ignored)) {
      files.push_back(at->path().string());
    }
  }
  std::ranges::sort(files);
  return files;
}

std::vector<std::byte> read_bytes(const std::string& path) {
  const File file(std::fopen(path.c_str(), "rbe"));
  struct stat status {};
  if (!file || fstat(fileno(file.get()), &status) != 0) cannot_read(path, errno);
  std::vector<std::byte> bytes(static_cast<size_t>(status.st_size) + 1);
  size_t size = 0;
  while ((size += std::fread(&bytes[size], 1, bytes.size() - size, file.get())) == bytes.size()) {
    if (size >= kMostStreamedBytes) cannot_read(path, EFBIG);
    bytes.resize(2 * size);
  }
  if (std::ferror(file.get()) != 0) cannot_read(path, errno);
  bytes.resize(size);
  return bytes;
}

std::string read_text(const std::string& path) {
  const std::vector<std::byte> bytes = read_bytes(path);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::optional<std::string> try_read_text(const std::string& path) {
  if (!is_file(path)) return {};
  try {
    return read_text(path);
  } catch (const BadInput&) {
    return {};
  }
}

void require_writable(const std::string& path) {
  if (path.empty()) cannot_write(path, ENOENT);
  struct stat status {};
  if (stat(path.c_str(), &status) == 0) {
    if (S_ISDIR(status.st_mode)) cannot_write(path, EISDIR);
    if (access(path.c_str(), W_OK) != 0) cannot_write(path, errno);
    if (!S_ISREG(status.st_mode)) return;
  }
  if (access((folder_of(resolved(path)) + '/').c_str(), W_OK | X_OK) != 0)
    cannot_write(path, errno);
}

PendingFile::PendingFile(const std::string& path, std::initializer_list<std::string_view> parts)
    : path_(resolved(path)) {
  require_writable(path);
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    File device(std::fopen(path.c_str(), "wbe"));
    if (!device || !write_parts(std::move(device), parts)) cannot_write(path, errno);
    return;
  }
  static std::atomic<int> serial = 0;
  File file;
  do {
    temporary_ = fmt::format("{}/.tilewright-{}-{}.tmp", folder_of(path_), getpid(), serial++);
    file.reset(std::fopen(temporary_.c_str(), "wbxe"));
  } while (!file && errno == EEXIST);
  if (!file) cannot_write(path, errno);
  if (exists) fchmod(fileno(file.get()), old.st_mode & 0777);
  if (!write_parts(std::move(file), parts)) {
    const int cause = errno;
    unlink(temporary_.c_str());
    cannot_write(path, cause);
  }
}

PendingFile::PendingFile(PendingFile&& other) noexcept
    : path_(std::move(other.path_)), temporary_(std::exchange(other.temporary_, {})) {}

PendingFile::~PendingFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void PendingFile::commit() {
  if (temporary_.empty()) return;
  if (std::rename(temporary_.c_str(), path_.c_str()) != 0) cannot_write(path_, errno);
  temporary_.clear();
}

void write_file(const std::string& path, std::string_view contents) {
  PendingFile(path, {contents}).commit();
}

}  // namespace tilewright
