// Whole files, read and replaced.
#include "io/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <utility>

#include "base/error.h"

namespace tilewright {
namespace {

/// A device such as /dev/zero never ends.
constexpr size_t kMostStreamedBytes = size_t{1} << 30;

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

[[noreturn]] void refuse(std::string_view verb, const std::string& path, int cause) {
  throw BadInput(fmt::format("cannot {} '{}': {}", verb, path, std::strerror(cause)));
}

/// A link is followed, so that it is its target that is replaced.
std::string resolved(const std::string& path) {
  const std::unique_ptr<char, decltype(&std::free)> real(realpath(path.c_str(), nullptr),
                                                         std::free);
  return real ? real.get() : path;
}

std::string folder_of(const std::string& path) {
  const size_t slash = path.rfind('/');
  return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

bool write_parts(File file, std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    if (!part.empty() && std::fwrite(part.data(), part.size(), 1, file.get()) != 1) return false;
  }
  return std::fclose(file.release()) == 0;
}

}  // namespace

std::vector<std::byte> read_bytes(const std::string& path) {
  const File file(std::fopen(path.c_str(), "rbe"));
  struct stat status {};
  if (!file || fstat(fileno(file.get()), &status) != 0) refuse("read", path, errno);
  std::vector<std::byte> bytes(static_cast<size_t>(status.st_size) + 1);
  size_t size = 0;
  while ((size += std::fread(&bytes[size], 1, bytes.size() - size, file.get())) == bytes.size()) {
    if (size >= kMostStreamedBytes) refuse("read", path, EFBIG);
    bytes.resize(2 * size);
  }
  if (std::ferror(file.get()) != 0) refuse("read", path, errno);
  bytes.resize(size);
  return bytes;
}

std::string read_text(const std::string& path) {
  const std::vector<std::byte> bytes = read_bytes(path);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void require_writable(const std::string& path) {
  if (path.empty()) refuse("write", path, ENOENT);
  struct stat status {};
  if (stat(path.c_str(), &status) == 0) {
    if (S_ISDIR(status.st_mode)) refuse("write", path, EISDIR);
    if (access(path.c_str(), W_OK) != 0) refuse("write", path, errno);
    if (!S_ISREG(status.st_mode)) return;
  }
  if (access(folder_of(resolved(path)).c_str(), W_OK | X_OK) != 0) refuse("write", path, errno);
}

PendingFile::PendingFile(const std::string& path, std::initializer_list<std::string_view> parts)
    : path_(resolved(path)) {
  require_writable(path);
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    File device(std::fopen(path.c_str(), "wbe"));
    if (!device || !write_parts(std::move(device), parts)) refuse("write", path, errno);
    return;
  }
  static std::atomic<int> serial = 0;
  File file;
  do {
    temporary_ = fmt::format("{}.tilewright-{}-{}.tmp", folder_of(path_), getpid(), serial++);
    file.reset(std::fopen(temporary_.c_str(), "wbxe"));
  } while (!file && errno == EEXIST);
  if (!file) refuse("write", path, errno);
  if (exists) fchmod(fileno(file.get()), old.st_mode & 0777);
  if (!write_parts(std::move(file), parts)) {
    const int cause = errno;
    unlink(temporary_.c_str());
    refuse("write", path, cause);
  }
}

PendingFile::PendingFile(PendingFile&& other) noexcept
    : path_(std::move(other.path_)), temporary_(std::exchange(other.temporary_, {})) {}

PendingFile::~PendingFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void PendingFile::commit() {
  if (temporary_.empty()) return;
  if (std::rename(temporary_.c_str(), path_.c_str()) != 0) refuse("write", path_, errno);
  temporary_.clear();
}

void write_file(const std::string& path, std::string_view contents) {
  PendingFile(path, {contents}).commit();
}

}  // namespace tilewright
