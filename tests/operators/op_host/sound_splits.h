// The sound tilings that the examples start from.
#pragma once

#include <algorithm>

#include "../op_kernel/split.h"
#include "register/op_def_registry.h"

/// What a tiling function is asked.
struct Request {
  const gert::Shape& shape;
  int64_t cores;
  uint64_t ub_bytes;
  bool fixed;
  size_t& workspace_bytes;  ///< Starts as the system's part.
};

/// What a tiling function returns for a shape that it does not take.
constexpr Split kRefused = {-1, 0, 0, 0, 0, 0};

/// Most examples refuse more than this, which spares the tests the very large sizes.
constexpr int64_t kMostElements = int64_t{1} << 27;

inline int64_t Parts(int64_t count, int64_t part) { return (count + part - 1) / part; }

/// Equal shares, each a multiple of `unit`, on as many cores as that leaves work for.
inline Split Share(const Request& request, int64_t length, int64_t unit, int64_t tile) {
  const int64_t share = std::max(Parts(Parts(length, request.cores), unit) * unit, unit);
  return {length, 0, std::max<int64_t>(Parts(length, share), 1), share, tile, request.fixed};
}

template <int64_t kUnit, int64_t kTile, int64_t kMost = kMostElements>
Split Elements(const Request& request) {
  const int64_t length = request.shape.GetShapeSize();
  return length > kMost ? kRefused : Share(request, length, kUnit, kTile);
}

inline Split Plain(const Request& request) { return Elements<1024, 8192>(request); }

/// As many rows in a tile as `room` bytes hold twice.
inline Split RowsIn(const Request& request, uint64_t room) {
  if (request.shape.GetDimNum() != 2 || request.shape.GetShapeSize() > 1 << 18) return kRefused;
  const int64_t width = request.shape.GetDim(1);
  const uint64_t rows = room / (2 * Parts(width, kBlock) * kBlock * sizeof(float));
  Split split = Share(request, request.shape.GetDim(0), 32, std::min<uint64_t>(rows, 16));
  split.width = width;
  return rows == 0 ? kRefused : split;
}

inline Split Rows(const Request& request) { return RowsIn(request, request.ub_bytes); }

/// One core, with tiles that follow the size of UB.
inline Split OneCore(const Request& request) {
  const int64_t length = request.shape.GetShapeSize();
  return {length, 0, 1, length, static_cast<int64_t>(request.ub_bytes / 1024 * 64), request.fixed};
}
