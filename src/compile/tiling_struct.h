// The layout of tiling data: from the host's macros, or read from a plain struct's source.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "compile/sources.h"
#include "register/tilingdata_base.h"

namespace tilewright::compile {

struct TilingStruct;

struct TilingField {
  std::string name;
  host::FieldKind kind = host::FieldKind::Unsigned;
  size_t offset = 0;
  size_t element_bytes = 0;
  size_t count = 1;
  bool array = false;
  std::shared_ptr<const TilingStruct> nested;
};

struct TilingStruct {
  std::string name;
  std::vector<TilingField> fields;
  size_t bytes = 0;
  size_t alignment = 1;
};

/// What REGISTER_TILING_DATA_CLASS registered for one operator.
struct MacroStructs {
  std::optional<TilingStruct> usual;
  std::map<uint64_t, TilingStruct> by_key;
  std::vector<TilingStruct> all;  ///< Every struct that the host defines, registered or not.

  [[nodiscard]] const TilingStruct* for_key(uint64_t key) const;
};

/// Absent unless the struct holds only numbers, arrays and other such structs.
std::optional<TilingStruct> plain_struct(const IncludeSet& sources, std::string_view name,
                                         size_t bytes);

/// The definition that the kernel is given. It takes nested structs as defined.
std::string kernel_definition(const TilingStruct& layout);

/// Each field's name and value, as far as `data` reaches.
std::vector<std::pair<std::string, std::string>> field_values(const TilingStruct& layout,
                                                              std::span<const std::byte> data);

}  // namespace tilewright::compile
