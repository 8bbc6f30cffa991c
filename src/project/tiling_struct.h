// The layout of tiling data: from the host's macros, or read from a plain struct's source.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "project/sources.h"
#include "register/tilingdata_base.h"

namespace tilewright::project {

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

TilingStruct macro_struct(const optiling::TilingDef& sample);

/// Absent unless the struct holds only numbers, arrays and other such structs.
std::optional<TilingStruct> plain_struct(const Closure& sources, std::string_view name,
                                         size_t bytes);

/// The definition that the kernel is given. It takes nested structs as defined.
std::string kernel_definition(const TilingStruct& layout);

/// Each field's name and value, as far as `data` reaches.
std::vector<std::pair<std::string, std::string>> field_values(const TilingStruct& layout,
                                                              std::span<const std::byte> data);

}  // namespace tilewright::project
