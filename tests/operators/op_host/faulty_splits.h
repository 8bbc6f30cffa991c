// The examples whose fault is in the tiling function.
#pragma once

#include "sound_splits.h"

/// Rounds the share up to whole blocks, and keeps the cores that it counted before.
inline Split NegativeShareSplit(const Request& request) {
  Split split = Plain(request);
  split.cores = std::min(request.cores, Parts(split.length, 64));
  if (split.cores <= 0) return kRefused;
  split.share = Parts(Parts(split.length, split.cores), kBlock) * kBlock;
  if (request.fixed) split.cores = Parts(split.length, split.share);
  return split;
}

/// Takes two rows off the size of UB, in unsigned arithmetic. Long rows leave a vast room.
inline Split WrappedRoomSplit(const Request& request) {
  if (request.shape.GetDimNum() != 2) return kRefused;
  const uint64_t reserved = 2 * Parts(request.shape.GetDim(1), kBlock) * kBlock * sizeof(float);
  if (request.fixed && reserved > request.ub_bytes) return kRefused;
  return RowsIn(request, request.ub_bytes - reserved);
}

inline Split NarrowCountSplit(const Request& request) {
  const int64_t length = request.shape.GetShapeSize();
  if (request.fixed && length > INT32_MAX) return kRefused;
  return Share(request, static_cast<uint32_t>(length), 1024, 24000);
}

/// Gives each core at least 1024 elements, so a smaller tensor has no core.
inline Split ZeroCoresSplit(const Request& request) {
  Split split = Plain(request);
  split.cores = std::min(request.cores, split.length / 1024);
  if (request.fixed) split.cores = std::max<int64_t>(split.cores, 1);
  split.share = Parts(split.length, split.cores);
  return split;
}

/// A launch takes at most 65535 blocks.
inline Split TooManyBlocksSplit(const Request& request) {
  if (request.shape.GetShapeSize() > kMostElements) return kRefused;
  Split split = Plain(request);
  if (request.fixed) return split;
  split.share = split.tile = 1024;
  split.cores = Parts(split.length, split.share);
  return split;
}

inline Split SmallWorkspaceSplit(const Request& request) {
  request.workspace_bytes += (request.fixed ? request.cores : 40) * kBlock * sizeof(float);
  return Plain(request);
}

/// A cache line holds 16 floats.
inline Split SharedLineSplit(const Request& request) {
  return request.fixed ? Elements<16, 64, 512>(request) : Elements<kBlock, 64, 512>(request);
}
