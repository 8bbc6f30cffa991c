// Paths, and whole files read and replaced. Failures throw BadInput, with the path and the cause.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tilewright {

bool is_file(const std::string& path);
bool is_folder(const std::string& path);

/// Absolute and without `.` or `..`. It keeps symbolic links unless that would change the file.
std::string clean_path(const std::string& path);

/// What is before the last slash, or "." if there is none.
std::string folder_of(std::string_view path);
std::string_view file_name_of(std::string_view path);

/// The regular files below `folder`, sorted. Hidden entries are left out.
std::vector<std::string> files_below(const std::string& folder);

std::vector<std::byte> read_bytes(const std::string& path);
std::string read_text(const std::string& path);

/// Absent unless `path` is a regular file that can be read.
std::optional<std::string> try_read_text(const std::string& path);

/// Fails now if `path` could not be written later, so that no work is lost.
void require_writable(const std::string& path);

/// New contents that wait beside their file, so that several files can be replaced together.
/// They are thrown away unless committed. A device or a pipe is written at once.
class PendingFile {
 public:
  PendingFile(const std::string& path, std::initializer_list<std::string_view> parts);
  PendingFile(PendingFile&& other) noexcept;
  PendingFile& operator=(PendingFile&&) = delete;
  ~PendingFile();

  void commit();

 private:
  std::string path_;
  std::string temporary_;
};

/// Replaces the file atomically.
void write_file(const std::string& path, std::string_view contents);

}  // namespace tilewright
