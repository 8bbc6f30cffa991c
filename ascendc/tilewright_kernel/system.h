// The core's place in the launch, the workspace, the data cache and lists of tensors.
#pragma once

#include "tilewright_abi/tensor_list.h"
#include "tilewright_kernel/copy.h"
#include "tilewright_kernel/sync.h"

namespace AscendC {

inline int64_t GetBlockIdx() { return tw_query(tilewright::abi::CoreQuery::BlockIndex); }
inline int64_t GetBlockNum() { return tw_query(tilewright::abi::CoreQuery::BlockCount); }

// In a kernel with no Cube cores, each block is one vector core.
inline int64_t GetSubBlockIdx() { return 0; }
inline int64_t GetSubBlockNum() { return 1; }
inline int64_t GetTaskRatio() { return 1; }
inline int64_t GetTaskRation() { return 1; }

/// It counts instructions, so that a run can be repeated.
inline int64_t GetSystemCycle() { return tw_query(tilewright::abi::CoreQuery::Instructions); }

inline uint32_t GetRuntimeUBSize() {
  return static_cast<uint32_t>(tw_query(tilewright::abi::CoreQuery::UbBytes));
}

/// The launch has already told the core where the workspace is.
inline void SetSysWorkspace(uint8_t* /*workspace*/) {}
inline void SetSysWorkspaceForce(uint8_t* /*workspace*/) {}
inline uint8_t* GetUserWorkspace(uint8_t* workspace) { return tw_workspace(true, workspace); }
inline uint8_t* GetSysWorkSpacePtr() { return tw_workspace(false); }

enum class CacheLine : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <class T, CacheLine kLines, DcciDst = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor, TW_HERE) {
  tw_flush_cache(kLines == CacheLine::ENTIRE_DATA_CACHE ? nullptr : tensor.GetPhyAddr(), site);
}

/// Scalar accesses to UB are never stale here.
template <class T, CacheLine kLines, DcciDst>
void DataCacheCleanAndInvalid(const LocalTensor<T>& /*tensor*/) {}

// As through a raw pointer, which also has no cache here.
template <class T>
T ReadGmByPassDCache(T* address) {
  return *address;
}
template <class T>
void WriteGmByPassDCache(T* address, T value) {
  *address = value;
}

// They act only between the kernels of a SuperKernel.
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX, bool kForce = false>
void SetNextTaskStart() {}
template <bool kForce = false>
void WaitPreTaskEnd() {}

// Hints about speed and marks for the vendor's profiler, which change no result.
template <class T>
void DataCachePreload(const GlobalTensor<uint64_t>& /*tensor*/, T /*offset*/) {}
inline void ICachePreLoad(int64_t /*length*/) {}
inline int64_t GetICachePreloadStatus() { return 0; }
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}
inline void PrintTimeStamp(uint32_t /*label*/) {}
template <int kCount = 1>
void Nop() {}

/// One tensor of a list.
template <class T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
  uint64_t GetDim() const { return static_cast<uint64_t>(tensor_.rank); }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t axis) const { return axis < tensor_.rank ? tensor_.dims[axis] : 0; }
  T* GetDataPtr() const { return reinterpret_cast<T*>(tensor_.data); }

  GlobalTensor<T> GetDataObj() const {
    uint64_t count = 1;
    for (uint32_t axis = 0; axis < tensor_.rank; ++axis) count *= GetShape(axis);
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(GetDataPtr(), count);
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  tilewright::abi::ListedTensor tensor_{};
  uint64_t index_ = 0;
  uint64_t* shape_ = nullptr;
};

/// A dynamic input or output.
class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  ListTensorDesc(void* list, uint32_t /*length*/ = 0, uint32_t /*shapes*/ = 0) { Init(list); }

  void Init(void* list, uint32_t /*length*/ = 0, uint32_t /*shapes*/ = 0) {
    list_ = static_cast<const uint64_t*>(list);
  }

  uint32_t GetSize() const { return tilewright::abi::size_of_list(list_); }

  template <class T>
  T* GetDataPtr(uint32_t index, TW_HERE) const {
    return reinterpret_cast<T*>(tilewright::abi::address_in_list(list_, checked(index, site)));
  }

  template <class T>
  void GetDesc(TensorDesc<T>& desc, uint32_t index, TW_HERE) const {
    desc.tensor_ = tilewright::abi::tensor_in_list(list_, checked(index, site));
    desc.index_ = index;
    for (uint32_t axis = 0; desc.shape_ != nullptr && axis < desc.GetDim(); ++axis) {
      desc.shape_[axis] = desc.GetShape(axis);
    }
  }

 private:
  uint32_t checked(uint32_t index, tilewright::Site site) const {
    if (index >= GetSize()) tw_list_index_too_large(index, GetSize(), site);
    return index;
  }

  const uint64_t* list_ = nullptr;
};

}  // namespace AscendC

using AscendC::GetSysWorkSpacePtr;

#ifndef TILEWRIGHT_PROGRAM
/// The device compiler declares it, and launchers that share a file with their kernel call it.
inline int aclrtSynchronizeStream(void* /*stream*/, TW_HERE) {
  tw_not_modelled("aclrtSynchronizeStream", site);
}
#endif
