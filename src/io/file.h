// Whole files, read and replaced. Failures throw BadInput, with the path and the cause.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace tilewright {

std::vector<std::byte> read_bytes(const std::string& path);
std::string read_text(const std::string& path);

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
