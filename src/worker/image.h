// Where a loaded library lies in memory.
#pragma once

#include <cstddef>
#include <span>

namespace tilewright::worker {

/// The code and data of the library that holds `address`, which must never be unloaded.
std::span<std::byte> image_around(const void* address);

}  // namespace tilewright::worker
