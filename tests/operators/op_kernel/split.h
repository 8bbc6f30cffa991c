// The tiling data of every example.
#pragma once

#include <cstdint>

/// An example splits `length` items: elements, or rows of `width` elements.
struct Split {
  int64_t length;
  int64_t width;
  int64_t cores;
  int64_t share;  ///< Items for each core but the last.
  int64_t tile;   ///< Items in a full tile.
  int64_t fixed;  ///< The attribute that turns an example into its clean twin.
};

constexpr int64_t kBlock = 8;  // Floats in 32 bytes.
