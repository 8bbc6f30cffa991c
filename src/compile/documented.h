// What the vendor documents, which tells a feature that Tilewright lacks from a slip of the user's.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/prose.h"

namespace tilewright::compile {

/// A part of the vendor's API. Only `Vector`, which takes in the host's API, is in scope.
enum class ApiPart : uint8_t { Vector, Cube, Communication, Simt, Registers, AiCpu, AclLibraries };

enum class NameUse : uint8_t { Free, Member };

Prose name_of(ApiPart part);

/// The part that documents this name, if any does.
std::optional<ApiPart> documented_in(std::string_view name, NameUse use);

/// The part that a name, or a folder in a header's path, shows by its form. Never `Vector`.
std::optional<ApiPart> out_of_scope(std::string_view name);

bool is_documented_header(std::string_view path);

/// The documented name that this one may be a slip for, or empty.
std::string nearest_documented(std::string_view name, NameUse use);

}  // namespace tilewright::compile
