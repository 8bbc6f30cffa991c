// Small helpers for the wording of messages.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tilewright {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);

/// Whether `text` matches one of `globs`, which have spaces between them. `*` also matches `/`.
bool matches_glob(std::string_view globs, std::string_view text);

/// Valid UTF-8 stays as it is. Other text is read as GBK, or else loses what is not ASCII.
std::string to_utf8(std::string_view text);

/// "1 element", "3 elements".
std::string count_of(int64_t count, std::string_view noun);

/// The one of `known` that `name` may be a slip for, or null.
const std::string* nearest_name(std::string_view name, std::span<const std::string> known);

/// `word` as one word of a POSIX shell command.
std::string shell_quote(std::string_view word);

/// Line `line` of a file, as UTF-8 with no line ending. Empty if it cannot be read.
std::string source_line(const std::string& file, int line);

}  // namespace tilewright
