#include "project/tiling_struct.h"

#include <fmt/core.h>

#include <cstring>

#include "base/text.h"
#include "project/host_side.h"

namespace tilewright::project {
namespace {

using host::Field;
using host::FieldKind;
using optiling::TilingDef;

constexpr size_t kStructAlignment = 8;

size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

const std::byte* value_of(const TilingDef& data, const Field& field) {
  return reinterpret_cast<const std::byte*>(&data) + field.value_at;
}

const TilingDef& nested_in(const TilingDef& data, const Field& field) {
  return *reinterpret_cast<const TilingDef*>(value_of(data, field));
}

/// Calls `visit(field, offset, bytes)` for each field as the device lays it out. Returns the size.
template <class Visit>
size_t lay_out(const TilingDef& data, Visit visit) {
  size_t end = 0;
  for (const Field* field = nullptr; (field = data.tilewright_next(field)) != nullptr;) {
    const bool nested = field->kind == FieldKind::Struct;
    const size_t offset = round_up(end, nested ? kStructAlignment : field->element_bytes);
    const size_t bytes = nested ? nested_in(data, *field).GetDataSize()
                                : size_t{field->element_bytes} * field->count;
    visit(*field, offset, bytes);
    end = offset + bytes;
  }
  return round_up(end, kStructAlignment);
}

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

TilingStruct macro_struct(const TilingDef& sample) {
  TilingStruct layout{sample.GetTilingClassName(), {}, 0, kStructAlignment};
  layout.bytes = lay_out(sample, [&](const Field& field, size_t offset, size_t bytes) {
    const bool nested = field.kind == FieldKind::Struct;
    layout.fields.push_back(
        {field.name, field.kind, offset, nested ? bytes : field.element_bytes, field.count,
         field.array,
         nested ? std::make_shared<TilingStruct>(macro_struct(nested_in(sample, field)))
                : nullptr});
  });
  return layout;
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

}  // namespace tilewright::project

tilewright::host::Field::Field(optiling::TilingDef* owner, const char* name, const void* value,
                               FieldKind kind, uint32_t element_bytes, uint32_t count, bool array)
    : name(name),
      value_at(
          static_cast<int32_t>(static_cast<const char*>(value) - reinterpret_cast<char*>(owner))),
      element_bytes(element_bytes),
      count(count),
      kind(kind),
      array(array) {
  char* start = reinterpret_cast<char*>(owner);
  int32_t& link = owner->last_at_ == 0 ? owner->first_at_
                                       : reinterpret_cast<Field*>(start + owner->last_at_)->next_at;
  link = owner->last_at_ = static_cast<int32_t>(reinterpret_cast<char*>(this) - start);
}

namespace optiling {

using tilewright::host::Field;

const Field* TilingDef::tilewright_next(const Field* field) const {
  const int32_t at = field == nullptr ? first_at_ : field->next_at;
  return at == 0 ? nullptr
                 : reinterpret_cast<const Field*>(reinterpret_cast<const char*>(this) + at);
}

size_t TilingDef::GetDataSize() const {
  return tilewright::project::lay_out(*this, [](const Field&, size_t, size_t) {});
}

void TilingDef::SaveToBuffer(void* buffer, size_t capacity, tilewright::Site site) const {
  using namespace tilewright::project;
  const size_t size = GetDataSize();
  if (size > capacity) return note_unsaved_tiling_data(size, capacity, site);
  std::memset(buffer, 0, size);
  lay_out(*this, [&](const Field& field, size_t offset, size_t bytes) {
    std::byte* to = static_cast<std::byte*>(buffer) + offset;
    if (field.kind == tilewright::host::FieldKind::Struct) {
      nested_in(*this, field).SaveToBuffer(to, bytes, site);
    } else {
      std::memcpy(to, value_of(*this, field), bytes);
    }
  });
}

}  // namespace optiling
