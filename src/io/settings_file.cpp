// Reads tilewright.toml as the options that it stands for.
#include "io/settings_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <sstream>
#include <toml.hpp>

#include "base/error.h"
#include "base/text.h"

namespace tilewright {
namespace {

/// The parser recurses once for each bracket, brace or dot, so their number bounds its stack.
constexpr int kMostNestingMarks = 300;

#if TOML11_VERSION_MAJOR >= 4
int line_of(const toml::value& node) {
  return static_cast<int>(node.location().first_line_number());
}

bool overflowed(const toml::value& /*node*/) { return false; }
#else
int line_of(const toml::value& node) { return static_cast<int>(node.location().line()); }

/// This version reads a number that is too large as the largest that there is.
bool overflowed(const toml::value& node) {
  if (node.is_floating()) return std::abs(node.as_floating()) == DBL_MAX;
  if (!node.is_integer() || (node.as_integer() != INT64_MAX && node.as_integer() != INT64_MIN)) {
    return false;
  }
  const toml::source_location place = node.location();
  std::string written = place.line_str().substr(place.column() - 1, place.region());
  std::erase_if(written, [](char c) { return c == '_' || c == '+'; });
  return !written.starts_with('0') && written != std::to_string(node.as_integer());
}
#endif

class Reader {
 public:
  explicit Reader(const std::string& path) : path_(path) {}

  std::vector<FileSetting> read(const toml::value& table) {
    for (const auto* entry : sorted(table)) {
      const auto& [name, node] = *entry;
      const Option& option = find_key(name, node);
      if (!option.repeats && (node.is_array() || node.is_table())) {
        refuse(node, tr("{} takes one value", "{} 只能有一个值", option.key));
      }
      if (!node.is_table()) {
        add(option, "", node);
        continue;
      }
      for (const auto* inner : sorted(node)) add(option, inner->first + "=", inner->second);
    }
    std::ranges::stable_sort(settings_, {}, &FileSetting::line);
    return settings_;
  }

 private:
  using Entry = toml::table::value_type;

  static std::vector<const Entry*> sorted(const toml::value& table) {
    std::vector<const Entry*> entries;
    for (const Entry& entry : table.as_table()) entries.push_back(&entry);
    std::ranges::sort(entries, {}, &Entry::first);
    return entries;
  }

  [[noreturn]] void refuse(const toml::value& node, const Prose& cause) const {
    throw BadInput(verbatim(fmt::format("{}:{}: ", path_, line_of(node))) + cause);
  }

  [[nodiscard]] const Option& find_key(std::string name, const toml::value& node) const {
    std::ranges::replace(name, '-', '_');
    std::vector<std::string> known;
    for (const Option& option : all_options()) {
      if (option.key.empty() || option.read == nullptr) continue;
      if (option.key == name) return option;
      known.emplace_back(option.key);
    }
    refuse(node, unknown_name(tr("setting", "设置项"), name, known));
  }

  [[nodiscard]] std::string text_of(const toml::value& node) const {
    if (overflowed(node))
      refuse(node, tr("this number does not fit 64 bits", "该数字超出了 64 位"));
    if (node.is_string()) return toml::get<std::string>(node);
    if (node.is_integer()) return std::to_string(node.as_integer());
    if (node.is_floating()) return fmt::format("{}", node.as_floating());
    if (node.is_boolean()) return node.as_boolean() ? "true" : "false";
    if (!node.is_array()) {
      refuse(node, tr("expected a string, a number, a boolean or an array",
                      "这里应是字符串、数字、布尔值或数组"));
    }
    std::vector<std::string> items;
    for (const toml::value& item : node.as_array()) items.push_back(text_of(item));
    return fmt::format("[{}]", join(items, ","));
  }

  /// An array of strings repeats the option. Any other array is one value, such as a shape.
  void add(const Option& option, const std::string& prefix, const toml::value& node) {
    const auto is_string = [](const toml::value& item) { return item.is_string(); };
    if (node.is_array() && std::ranges::all_of(node.as_array(), is_string) &&
        (prefix.empty() || !node.as_array().empty())) {
      for (const toml::value& item : node.as_array()) add(option, prefix, item);
      return;
    }
    settings_.push_back({&option, prefix + text_of(node), line_of(node)});
  }

  const std::string& path_;
  std::vector<FileSetting> settings_;
};

toml::value parse_toml(const std::string& path, std::string_view text) {
  std::istringstream stream(to_utf8(text));
  try {
    return toml::parse(stream, path);
  } catch (const std::exception& error) {
    throw BadInput(
        tr("{} is not valid TOML. A string needs plain quotes, as in shape = \"m,n\", and only "
           "strings and comments may hold full-width characters.\n{}",
           "{} 不是有效的 TOML。字符串须用半角引号，例如 shape = "
           "\"m,n\"；全角字符只能出现在字符串和注释中。\n{}",
           path, trim(error.what())));
  }
}

}  // namespace

std::vector<FileSetting> parse_settings_file(const std::string& path, std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw BadInput(tr("{} is UTF-16; save it as UTF-8", "{} 是 UTF-16 编码；请另存为 UTF-8", path));
  }
  int open = 0;
  for (const std::string_view line : split(text, '\n')) {
    if (trim(line).starts_with('#')) continue;
    int dots = 0;
    for (const char c : line) {
      open = std::max(0, open + (c == '[' || c == '{') - (c == ']' || c == '}'));
      dots += c == '.';
      if (open + dots > kMostNestingMarks) {
        throw BadInput(tr("{} is nested too deeply", "{} 的嵌套层数过多", path));
      }
    }
  }
  return Reader(path).read(parse_toml(path, text));
}

}  // namespace tilewright
