#include "programs/instructions.h"

#include <algorithm>
#include <cctype>

#include "base/file.h"
#include "base/process.h"
#include "base/text.h"

namespace tilewright::programs {
namespace {

size_t name_length(std::string_view text) {
  const auto is_other = [](unsigned char one) { return std::isalnum(one) == 0 && one != '_'; };
  return std::ranges::find_if(text, is_other) - text.begin();
}

/// `NAME=1`, `export NAME=1`, `NAME=${NAME:-1}`, and `-DNAME=1` for CMake.
void add_values(const std::string& line, Variables& values) {
  const std::vector<std::string> words = split_words(line);
  for (size_t at = 0; at < words.size() && !words[at].starts_with('#'); ++at) {
    std::string_view word = words[at];
    const bool for_cmake = word.starts_with("-D");
    if (!for_cmake && at != (words[0] == "export" ? 1U : 0U)) continue;
    if (for_cmake) word.remove_prefix(2);
    const size_t length = name_length(word);
    if (length == 0 || !word.substr(length).starts_with('=')) continue;
    std::string_view value = word.substr(length + 1, word.find(';') - length - 1);
    if (const size_t mark = value.find(":-"); mark != value.npos && value.ends_with('}')) {
      value = value.substr(mark + 2, value.size() - mark - 3);
    }
    if (!value.empty() && value.find_first_of("$`(<") == value.npos) {
      values.try_emplace(std::string(word.substr(0, length)), value);
    }
  }
}

}  // namespace

Instructions read_instructions(const std::string& dir) {
  Instructions instructions;
  for (const char* name : {"run.sh", "README.md", "README_en.md"}) {
    const std::optional<std::string> text = try_read_text(dir + '/' + name);
    if (!text) continue;
    instructions.file = name;
    for (const std::string_view line : split(*text, '\n')) {
      if (trim(line).starts_with('#')) continue;
      add_values(instructions.lines.emplace_back(trim(line)), instructions.values);
    }
    break;
  }
  return instructions;
}

std::optional<std::vector<std::string>> Instructions::words_of(const std::string& line,
                                                               const Variables& known) const {
  std::vector<std::string> words;
  for (std::string word : split_words(line)) {
    if (matches_glob("#* [|&]* [12]>* >*", word)) break;
    const size_t end = word.find_first_of(";`");
    word = word.substr(0, end);
    for (size_t at = word.rfind('$'); at != std::string::npos; at = word.rfind('$', at - 1)) {
      const size_t braces = word.compare(at, 2, "${") == 0 ? 1 : 0;
      const std::string name =
          word.substr(at + 1 + braces, name_length(std::string_view(word).substr(at + 1 + braces)));
      const Variables& source = known.contains(name) ? known : values;
      if (!source.contains(name)) return std::nullopt;
      word.replace(at, name.size() + 1 + 2 * braces, source.at(name));
      if (at == 0) break;
    }
    if (!word.empty()) words.push_back(std::move(word));
    if (end != std::string::npos) break;
  }
  return words;
}

}  // namespace tilewright::programs
