// What may be a name in a generated project.
#pragma once

#include <string>
#include <string_view>

#include "base/prose.h"

namespace tilewright::generate {

bool is_name_character(char c);

/// Why `name` cannot be that of a tensor or an attribute. Empty if it can.
Prose objection_to(std::string_view name);

/// An operator's name in the vendor's two spellings.
struct OperatorName {
  std::string type;  ///< "ScaleAdd"
  std::string file;  ///< "scale_add", which is also the kernel's entry.
};

/// Takes either spelling. Throws BadInput.
OperatorName parse_operator_name(std::string_view name);

std::string upper_case(std::string_view text);

/// Whether `name` is `stem` and a number, as "temp0" is.
bool is_numbered(std::string_view name, std::string_view stem);

/// A tensor's or an attribute's name as a C++ variable, clear of macros and of generated names.
std::string variable_name(const std::string& name);

}  // namespace tilewright::generate
