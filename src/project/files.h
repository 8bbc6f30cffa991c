// The few file operations that building needs, on paths as plain strings.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tilewright::project {

/// Absent unless `path` is a regular file that can be read.
std::optional<std::string> read_text(const std::string& path);

/// Throws NoVerdict. Not atomic: it is for files in a folder that nobody else sees yet.
void write_text(const std::string& path, std::string_view text);

bool is_file(const std::string& path);
bool is_folder(const std::string& path);

/// Absolute and without `.` or `..`. It keeps symbolic links unless that would change the file.
std::string clean_path(const std::string& path);

std::string folder_of(std::string_view path);
std::string_view file_name_of(std::string_view path);

/// The regular files below `folder`, sorted. Hidden entries are left out.
std::vector<std::string> files_below(const std::string& folder);

/// 32 hexadecimal digits.
std::string digest_of(std::string_view bytes);

/// Of a file's content, or empty if it cannot be read.
std::string digest_of_file(const std::string& path);

}  // namespace tilewright::project
