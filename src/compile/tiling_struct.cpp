#include "compile/tiling_struct.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/text.h"

namespace tilewright::compile {
namespace {

using host::FieldKind;

std::string kernel_type(const TilingField& field) {
  if (field.kind == FieldKind::Struct) return field.nested->name;
  if (field.kind == FieldKind::Bool) return "bool";
  if (field.kind == FieldKind::Floating)
    return field.element_bytes == sizeof(float) ? "float" : "double";
  const char* sign = field.kind == FieldKind::Signed ? "" : "u";
  const size_t bytes = field.element_bytes;
  // The host may use a struct of its own as a field's type, which the kernel gets as bytes.
  if (bytes > sizeof(uint64_t) || (bytes & (bytes - 1)) != 0)
    return fmt::format("struct {{ uint8_t bytes[{}]; }}", bytes);
  return fmt::format("{}int{}_t", sign, bytes * 8);
}

template <class T>
T load(const std::byte* at, size_t bytes) {
  T value{};
  std::memcpy(&value, at, std::min(bytes, sizeof value));
  return value;
}

std::string element_text(const TilingField& field, const std::byte* at) {
  const size_t bytes = field.element_bytes;
  const auto bits = load<uint64_t>(at, bytes);
  if (field.kind == FieldKind::Bool) return bits != 0 ? "true" : "false";
  if (field.kind == FieldKind::Floating) {
    return bytes == sizeof(float) ? fmt::format("{}", load<float>(at, bytes))
                                  : fmt::format("{}", load<double>(at, bytes));
  }
  if (field.kind == FieldKind::Unsigned) return std::to_string(bits);
  const size_t spare = 64 - 8 * bytes;
  return std::to_string(static_cast<int64_t>(bits << spare) >> spare);
}

std::string value_text(const TilingField& field, const std::byte* at) {
  if (!field.array) return element_text(field, at);
  constexpr size_t kMostShown = 64;
  std::vector<std::string> elements;
  for (size_t i = 0; i < std::min(field.count, kMostShown); ++i) {
    elements.push_back(element_text(field, at + i * field.element_bytes));
  }
  if (field.count > kMostShown) elements.emplace_back("...");
  return '[' + join(elements, ", ") + ']';
}

}  // namespace

const TilingStruct* MacroStructs::for_key(uint64_t key) const {
  const auto found = by_key.find(key);
  return found != by_key.end() ? &found->second : usual ? &*usual : nullptr;
}

std::string kernel_definition(const TilingStruct& layout) {
  std::string text = fmt::format("struct alignas({}) {} {{\n", layout.alignment, layout.name);
  for (const TilingField& field : layout.fields) {
    text += fmt::format("  {} {}{} = {{}};\n", kernel_type(field), field.name,
                        field.array ? fmt::format("[{}]", field.count) : "");
  }
  return text + "};\n";
}

std::vector<std::pair<std::string, std::string>> field_values(const TilingStruct& layout,
                                                              std::span<const std::byte> data) {
  std::vector<std::pair<std::string, std::string>> values;
  for (const TilingField& field : layout.fields) {
    if (field.offset + field.element_bytes * field.count > data.size()) break;
    if (!field.nested)
      values.emplace_back(field.name, value_text(field, data.data() + field.offset));
    for (size_t i = 0; field.nested && i < field.count; ++i) {
      const std::string prefix =
          field.array ? fmt::format("{}[{}].", field.name, i) : field.name + '.';
      for (const auto& [name, value] :
           field_values(*field.nested, data.subspan(field.offset + i * field.element_bytes))) {
        values.emplace_back(prefix + name, value);
      }
    }
  }
  return values;
}

}  // namespace tilewright::compile
