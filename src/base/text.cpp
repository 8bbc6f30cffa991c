// Small helpers for the wording of messages.
#include "base/text.h"

#include <fnmatch.h>
#include <iconv.h>

#include <algorithm>
#include <fstream>
#include <numeric>
#include <optional>
#include <vector>

namespace tilewright {
namespace {

/// Edits from one word to the other. Swapping two neighbours is one edit.
size_t distance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> old(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row[b.size()];
}

/// `text` as UTF-8, if all of it is valid in `encoding`.
std::optional<std::string> decode(std::string text, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string result(text.size() * 2, '\0');
  char* in = text.data();
  char* out = result.data();
  size_t in_left = text.size();
  size_t out_left = result.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left != 0) return std::nullopt;
  result.resize(result.size() - out_left);
  return result;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::string upper_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
  }
  return result;
}

bool matches_glob(std::string_view globs, std::string_view text) {
  return std::ranges::any_of(split(globs, ' '), [&](std::string_view glob) {
    return fnmatch(std::string(glob).c_str(), std::string(text).c_str(), 0) == 0;
  });
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string result;
  for (const std::string& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

std::string count_of(int64_t count, std::string_view noun) {
  std::string result = std::to_string(count).append(" ").append(noun);
  if (count == 1) return result;
  if (noun.ends_with("py") || noun.ends_with("ry")) {
    result.pop_back();
    return result + "ies";
  }
  return result + (noun.ends_with('s') ? "es" : "s");
}

const std::string* nearest_name(std::string_view name, std::span<const std::string> known) {
  const std::string wanted = lower_case(name.substr(0, 100));
  const size_t letters = wanted.size() - std::min(wanted.find_first_not_of('-'), wanted.size());
  const std::string* best = nullptr;
  size_t least = (letters + 1) / 3 * 2 + 2;
  for (const std::string& candidate : known) {
    const std::string word = lower_case(candidate.substr(0, 100));
    // In half edits: a name that merely holds the wanted one ranks between one edit and two.
    const bool part = letters >= 3 && word.find(wanted) != std::string::npos;
    const size_t cost = std::min(2 * distance(wanted, word), part ? 3 : SIZE_MAX);
    if (cost < least) {
      least = cost;
      best = &candidate;
    }
  }
  return best;
}

std::string shell_quote(std::string_view word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string_view::npos) {
    return std::string(word);
  }
  std::string result = "'";
  for (const char c : word) result += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return result + "'";
}

std::string to_utf8(std::string_view text) {
  std::string result(text);
  const auto ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
  if (std::ranges::all_of(result, ascii)) return result;
  for (const char* encoding : {"UTF-8", "GB18030"}) {
    if (auto decoded = decode(result, encoding)) return *decoded;
  }
  for (char& c : result) c = ascii(c) ? c : '?';
  return result;
}

std::string source_line(const std::string& file, int line) {
  std::ifstream stream(file, std::ios::binary);
  std::string text;
  for (int i = 0; i < line; ++i) {
    if (!std::getline(stream, text)) return {};
  }
  if (text.ends_with('\r')) text.pop_back();
  if (line == 1 && text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return to_utf8(text);
}

}  // namespace tilewright
