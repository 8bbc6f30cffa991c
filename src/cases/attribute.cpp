// Attribute values as text.
#include "cases/attribute.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "io/number.h"

namespace tilewright {
namespace {

using Text = std::string_view;

void read(Text what, Text text, int64_t& value) { value = parse_integer(what, text); }
void read(Text what, Text text, double& value) { value = parse_real(what, text); }
void read(Text /*what*/, Text text, std::string& value) { value = text; }

void read(Text what, Text text, bool& value) {
  const std::string word = lower_case(trim(text));
  value = word == "true" || word == "1";
  if (!value && word != "false" && word != "0") {
    throw BadInput(
        tr("{} takes true or false, not '{}'", "{} 应为 true 或 false，而不是“{}”", what, text));
  }
}

template <class T>
void read(Text what, Text text, std::vector<T>& values) {
  values.clear();
  for (const Text item : list_items(text)) {
    T value{};
    read(what, item, value);
    values.push_back(value);
  }
}

template <class T>
std::string write(const T& value) {
  return fmt::format("{}", value);
}

template <class T>
std::string write(const std::vector<T>& values) {
  std::vector<std::string> items;
  items.reserve(values.size());
  for (const T& value : values) items.push_back(write(value));
  return fmt::format("[{}]", join(items, ","));
}

}  // namespace

std::vector<std::string_view> list_items(std::string_view text) {
  text = trim(text);
  if ((text.starts_with('[') && text.ends_with(']')) ||
      (text.starts_with('(') && text.ends_with(')'))) {
    text = trim(text.substr(1, text.size() - 2));
  }
  std::vector<Text> items;
  int depth = 0;
  size_t start = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '[' || text[at] == '(') ++depth;
    if (text[at] == ']' || text[at] == ')') --depth;
    if (text[at] == ',' && depth == 0) {
      items.push_back(text.substr(start, at - start));
      start = at + 1;
    }
  }
  if (start < text.size()) items.push_back(text.substr(start));
  return items;
}

AttrValue parse_attribute(const Attribute& attribute, std::string_view text) {
  const std::string what = "--attr " + attribute.name;
  AttrValue value = attribute.value;
  std::visit([&](auto& held) { read(what, text, held); }, value);
  return value;
}

std::string to_text(const AttrValue& value) {
  return std::visit([](const auto& held) { return write(held); }, value);
}

std::string_view type_name(const AttrValue& value) {
  constexpr Text kNames[] = {
      "bool",         "int",         "float",         "string",
      "list of bool", "list of int", "list of float", "list of lists of int"};
  static_assert(std::size(kNames) == std::variant_size_v<AttrValue>);
  return kNames[value.index()];
}

Prose type_text(const AttrValue& value) {
  constexpr Text kChinese[] = {"布尔值",     "整数",     "浮点数",     "字符串",
                               "布尔值列表", "整数列表", "浮点数列表", "整数列表的列表"};
  static_assert(std::size(kChinese) == std::variant_size_v<AttrValue>);
  return {std::string(type_name(value)), std::string(kChinese[value.index()])};
}

}  // namespace tilewright
