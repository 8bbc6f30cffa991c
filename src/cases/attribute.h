// Attribute values as text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/prose.h"
#include "base/signature.h"

namespace tilewright {

/// A value of the attribute's type. Lists are "1,2" or "[1, 2]". Throws BadInput.
AttrValue parse_attribute(const Attribute& attribute, std::string_view text);

/// The outermost items of "[1, [2, 3]]". The brackets may be left out.
std::vector<std::string_view> list_items(std::string_view text);

/// What `parse_attribute` reads back.
std::string to_text(const AttrValue& value);

/// "float", "list of int".
std::string_view type_name(const AttrValue& value);

/// The same for a sentence.
Prose type_text(const AttrValue& value);

}  // namespace tilewright
