// The shape that a tensor may carry.
#pragma once

#include <cstdint>

namespace AscendC {

constexpr int K_MAX_DIM = 8;

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC };

struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t rank, const uint32_t* dims, uint8_t original_rank,
            const uint32_t* original_dims, DataFormat format)
      : shapeDim(rank), originalShapeDim(original_rank), dataFormat(format) {
    for (int i = 0; i < rank && i < K_MAX_DIM; ++i) shape[i] = dims[i];
    for (int i = 0; i < original_rank && i < K_MAX_DIM; ++i) originalShape[i] = original_dims[i];
  }
  ShapeInfo(uint8_t rank, const uint32_t* dims, DataFormat format = DataFormat::ND)
      : ShapeInfo(rank, dims, rank, dims, format) {}

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  uint32_t shape[K_MAX_DIM] = {};
  uint32_t originalShape[K_MAX_DIM] = {};
  DataFormat dataFormat = DataFormat::ND;
};

inline int GetShapeSize(const ShapeInfo& info) {
  uint32_t size = 1;
  for (int i = 0; i < info.shapeDim && i < K_MAX_DIM; ++i) size *= info.shape[i];
  return static_cast<int>(size);
}

}  // namespace AscendC

namespace tilewright::abi {

/// Tensors are copied at almost every call and few have a shape, so they only point at it. Each
/// distinct shape is stored once for each thread, and stays.
class Shaped {
 public:
  void SetShapeInfo(const AscendC::ShapeInfo& info) {
    static thread_local const Node* known = nullptr;
    for (node_ = known; node_ != nullptr; node_ = node_->next) {
      if (same(node_->info, info)) return;
    }
    known = node_ = new Node{info, known};
  }

  AscendC::ShapeInfo GetShapeInfo() const {
    return node_ != nullptr ? node_->info : AscendC::ShapeInfo();
  }

 private:
  struct Node {
    AscendC::ShapeInfo info;
    const Node* next;
  };

  static bool same(const AscendC::ShapeInfo& a, const AscendC::ShapeInfo& b) {
    return a.shapeDim == b.shapeDim && a.originalShapeDim == b.originalShapeDim &&
           a.dataFormat == b.dataFormat &&
           __builtin_memcmp(a.shape, b.shape, sizeof(a.shape)) == 0 &&
           __builtin_memcmp(a.originalShape, b.originalShape, sizeof(a.shape)) == 0;
  }

  const Node* node_ = nullptr;
};

}  // namespace tilewright::abi
