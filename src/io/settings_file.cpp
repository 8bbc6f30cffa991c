// Reads tilewright.toml as the flags that it stands for.
#include "io/settings_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

// toml++ 3.3 asserts, or assumes, things that a malformed file breaks before it reports the fault.
#define TOML_ASSERT(condition) static_assert(true)
#define TOML_ENABLE_FORMATTERS 0
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include "base/error.h"
#include "base/text.h"

namespace tilewright {
namespace {

/// The parser recurses once for each part of a dotted key.
constexpr int kMostDotsInALine = 200;

/// toml++ 3.3 has undefined behaviour on some characters beyond ASCII, so it is never shown one:
/// each such byte passes through it as this mark and two hexadecimal digits.
constexpr char kMark = '`';

std::string hide_bytes(std::string_view text) {
  std::string hidden;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    hidden += byte < 0x80 && c != kMark ? std::string(1, c) : fmt::format("{}{:02x}", kMark, byte);
  }
  return hidden;
}

std::string reveal_bytes(std::string_view hidden) {
  std::string text;
  for (size_t at = 0; at < hidden.size(); ++at) {
    auto byte = static_cast<unsigned char>(hidden[at]);
    if (byte == kMark && at + 2 < hidden.size()) {
      const char* digits = hidden.data() + at + 1;
      at += std::from_chars(digits, digits + 2, byte, 16).ptr - digits;
    }
    text += static_cast<char>(byte);
  }
  return text;
}

struct Key {
  std::string_view name;
  std::string_view flag;
  bool repeats = false;
};

constexpr Key kKeys[] = {
    {"soc", "--soc"},           {"cores", "--cores"},
    {"ub_bytes", "--ub-bytes"}, {"op", "--op"},
    {"rtol", "--rtol"},         {"atol", "--atol"},
    {"include", "-I", true},    {"dtype", "--dtype", true},
    {"shape", "--shape", true}, {"dim", "--dim", true},
    {"attr", "--attr", true},   {"range", "--range", true},
    {"fill", "--fill", true},   {"silence", "--silence", true},
};

class Reader {
 public:
  explicit Reader(const std::string& path) : path_(path) {}

  std::vector<FileSetting> read(const toml::table& table) {
    for (const auto& [name, node] : table) {
      const Key& key = find_key(reveal_bytes(name.str()), node);
      if (!key.repeats && !node.is_value()) {
        refuse(node, fmt::format("{} takes one value", key.name));
      }
      if (const toml::table* entries = node.as_table()) {
        for (const auto& [entry, value] : *entries)
          add(key, fmt::format("{}=", entry.str()), value);
      } else {
        add(key, "", node);
      }
    }
    std::ranges::stable_sort(settings_, {}, &FileSetting::line);
    return settings_;
  }

 private:
  [[noreturn]] void refuse(const toml::node& node, std::string_view cause) const {
    throw BadInput(fmt::format("{}:{}: {}", path_, node.source().begin.line, cause));
  }

  [[nodiscard]] const Key& find_key(std::string name, const toml::node& node) const {
    std::ranges::replace(name, '-', '_');
    std::vector<std::string> known;
    for (const Key& key : kKeys) {
      if (key.name == name) return key;
      known.emplace_back(key.name);
    }
    refuse(node, unknown_name("setting", name, known).todo());
  }

  [[nodiscard]] std::string text_of(const toml::node& node) const {
    if (const auto* text = node.as_string()) return text->get();
    if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
    if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
    if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
    const toml::array* array = node.as_array();
    if (array == nullptr) refuse(node, "expected a string, a number, a boolean or an array");
    std::vector<std::string> items;
    for (const toml::node& item : *array) items.push_back(text_of(item));
    return fmt::format("[{}]", join(items, ","));
  }

  /// An array of strings repeats the flag. Any other array is one value, such as a shape.
  void add(const Key& key, const std::string& prefix, const toml::node& node) {
    const toml::array* array = node.as_array();
    const bool empty_list = array != nullptr && array->empty() && prefix.empty();
    if (array != nullptr && (empty_list || array->is_homogeneous(toml::node_type::string))) {
      for (const toml::node& item : *array) add(key, prefix, item);
      return;
    }
    const auto line = static_cast<int>(node.source().begin.line);
    settings_.push_back({std::string(key.flag), reveal_bytes(prefix + text_of(node)), line});
  }

  const std::string& path_;
  std::vector<FileSetting> settings_;
};

}  // namespace

std::vector<FileSetting> parse_settings_file(const std::string& path, std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw BadInput(fmt::format("{} is UTF-16; save it as UTF-8", path));
  }
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (!trim(line).starts_with('#') && std::ranges::count(line, '.') > kMostDotsInALine) {
      throw BadInput(fmt::format("{}:{}: too many dots in one line", path, number));
    }
  }
  try {
    return Reader(path).read(toml::parse(hide_bytes(to_utf8(text))));
  } catch (const toml::parse_error& error) {
    std::string_view cause = error.description();
    if (cause.ends_with("could not determine value type")) {
      cause = "a string needs plain quotes, and plain spaces before it, as in shape = \"m,n\"";
    } else if (cause.find(kMark) != std::string_view::npos) {
      cause = "only strings and comments may hold this character (is it full-width punctuation?)";
    }
    throw BadInput(fmt::format("{}:{}: {}", path, error.source().begin.line, cause));
  }
}

}  // namespace tilewright
