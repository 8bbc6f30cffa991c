// BEGIN_TILING_DATA_DEF and its kin: tiling data with setters, from which the kernel's struct is
// made.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "register/op_impl_registry.h"
#include "tilewright_abi/types.h"

namespace optiling {
class TilingDef;
}

namespace tilewright::host {

enum class FieldKind : uint8_t { Unsigned, Signed, Floating, Bool, Struct };

template <class T>
constexpr FieldKind kFieldKind = std::is_same<T, bool>::value       ? FieldKind::Bool
                                 : std::is_floating_point<T>::value ? FieldKind::Floating
                                 : std::is_signed<T>::value         ? FieldKind::Signed
                                                                    : FieldKind::Unsigned;

/// Describes the member that precedes it. Places are relative to the owner, so that it can be
/// copied.
struct TILEWRIGHT_EXPORT Field {
  Field(optiling::TilingDef* owner, const char* name, const void* value, FieldKind kind,
        uint32_t element_bytes, uint32_t count, bool array);

  const char* name;
  int32_t value_at;
  int32_t next_at = 0;
  uint32_t element_bytes;
  uint32_t count;
  FieldKind kind;
  bool array;
};

template <class Data>
const optiling::TilingDef* sample_of() {
  static const Data sample;
  return &sample;
}

/// `op` is an operator's name, followed by `_KEY` for the struct of one tiling key. It is null for
/// a struct's mere definition, which is enough for the vendor's older builds.
TILEWRIGHT_EXPORT bool register_tiling_data(const char* op, const optiling::TilingDef* (*sample)());

}  // namespace tilewright::host

namespace optiling {

class TILEWRIGHT_EXPORT TilingDef {
 public:
  explicit TilingDef(const char* name) : class_name_(name) {}
  void SaveToBuffer(void* buffer, size_t capacity,
                    tilewright::Site site = tilewright::Site::here()) const;
  size_t GetDataSize() const;
  const char* GetTilingClassName() const { return class_name_; }

  /// The field after `field`, the first for null, and null after the last.
  const tilewright::host::Field* tilewright_next(const tilewright::host::Field* field) const;

 private:
  friend struct tilewright::host::Field;
  const char* class_name_;
  int32_t first_at_ = 0;
  int32_t last_at_ = 0;
};

}  // namespace optiling

// NOLINTBEGIN(bugprone-macro-parentheses)
#define BEGIN_TILING_DATA_DEF(name)                                                           \
  class name;                                                                                 \
  static const bool TILEWRIGHT_UNIQUE_NAME =                                                  \
      ::tilewright::host::register_tiling_data(nullptr, ::tilewright::host::sample_of<name>); \
  class name : public ::optiling::TilingDef {                                                 \
   public:                                                                                    \
    name() : ::optiling::TilingDef(#name) {}

#define END_TILING_DATA_DEF \
  }                         \
  ;

#define TILING_DATA_FIELD_DEF(type, name)                                \
  void set_##name(type tilewright_value) { name##_ = tilewright_value; } \
  type get_##name() const { return name##_; }                            \
  type name##_{};                                                        \
  ::tilewright::host::Field tilewright_field_##name{                     \
      this, #name, &name##_, ::tilewright::host::kFieldKind<type>, sizeof(type), 1, false};

#define TILING_DATA_FIELD_DEF_ARR(type, count, name)               \
  void set_##name(const type* tilewright_values) {                 \
    __builtin_memmove(name##_, tilewright_values, sizeof name##_); \
  }                                                                \
  type* get_##name() const { return const_cast<type*>(name##_); }  \
  type name##_[count]{};                                           \
  ::tilewright::host::Field tilewright_field_##name{               \
      this, #name, name##_, ::tilewright::host::kFieldKind<type>, sizeof(type), (count), true};

#define TILING_DATA_FIELD_DEF_STRUCT(type, name)                                                \
  type name;                                                                                    \
  ::tilewright::host::Field tilewright_field_##name{this,                                       \
                                                    #name,                                      \
                                                    static_cast<::optiling::TilingDef*>(&name), \
                                                    ::tilewright::host::FieldKind::Struct,      \
                                                    0,                                          \
                                                    1,                                          \
                                                    false};

#define REGISTER_TILING_DATA_CLASS(op, name) \
  static const bool TILEWRIGHT_UNIQUE_NAME = \
      ::tilewright::host::register_tiling_data(#op, ::tilewright::host::sample_of<name>);
// NOLINTEND(bugprone-macro-parentheses)
