#include "project/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/error.h"

namespace tilewright::project {
namespace {

namespace fs = std::filesystem;

std::string to_hex(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

/// Hands the file to `take` piece by piece. False if it cannot be read.
template <class Take>
bool read_pieces(const std::string& path, Take take) {
  const int file = is_file(path) ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0) return false;
  char piece[1 << 15];
  ssize_t got = 0;
  while ((got = read(file, piece, sizeof piece)) > 0 || (got < 0 && errno == EINTR)) {
    if (got > 0) take(piece, static_cast<size_t>(got));
  }
  close(file);
  return got == 0;
}

mode_t type_of(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? status.st_mode & S_IFMT : 0;
}

}  // namespace

std::optional<std::string> read_text(const std::string& path) {
  std::string text;
  if (!read_pieces(path, [&](const char* piece, size_t size) { text.append(piece, size); }))
    return {};
  return text;
}

void write_text(const std::string& path, std::string_view text) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  while (file >= 0 && !text.empty()) {
    const ssize_t put = write(file, text.data(), text.size());
    if (put < 0 && errno != EINTR) break;
    if (put > 0) text.remove_prefix(static_cast<size_t>(put));
  }
  const int cause = errno;
  if (file >= 0) close(file);
  if (file < 0 || !text.empty()) {
    throw NoVerdict(
        fmt::format("cannot write {}: {}", path, std::generic_category().message(cause)));
  }
}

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
  return std::string(path.substr(0, path.rfind('/')));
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

std::string digest_of(std::string_view bytes) {
  return to_hex(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string digest_of_file(const std::string& path) {
  XXH3_state_t state;
  XXH3_128bits_reset(&state);
  const auto take = [&](const char* piece, size_t size) {
    XXH3_128bits_update(&state, piece, size);
  };
  return read_pieces(path, take) ? to_hex(XXH3_128bits_digest(&state)) : "";
}

}  // namespace tilewright::project
