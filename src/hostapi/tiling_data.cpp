#include "hostapi/tiling_data.h"

#include <cstring>

#include "base/round_up.h"
#include "hostapi/host_side.h"

namespace tilewright::hostapi {

using compile::TilingStruct;

namespace {

using host::Field;
using host::FieldKind;
using optiling::TilingDef;

constexpr size_t kStructAlignment = 8;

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

}  // namespace tilewright::hostapi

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
  return tilewright::hostapi::lay_out(*this, [](const Field&, size_t, size_t) {});
}

void TilingDef::SaveToBuffer(void* buffer, size_t capacity, tilewright::Site site) const {
  using namespace tilewright::hostapi;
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
