// What shape inference and the tiling function are called with. The worker fills in the data.
#pragma once

#include <cstddef>
#include <cstdint>

#include "graph/types.h"
#include "tilewright_host/attributes.h"
#include "tilewright_host/tensor.h"
#include "tiling/platform/platform_ascendc.h"

namespace gert {

/// Where the tensors of one declared parameter lie among those of the call.
class AnchorInstanceInfo {
 public:
  AnchorInstanceInfo(size_t start, size_t count) : start_(start), count_(count) {}
  size_t GetInstanceStart() const { return start_; }
  size_t GetInstanceNum() const { return count_; }

 private:
  size_t start_;
  size_t count_;
};

class TilingData {
 public:
  TilingData() = default;
  TilingData(void* data, size_t capacity) : data_(data), capacity_(capacity) {}
  void* GetData() { return data_; }
  const void* GetData() const { return data_; }
  size_t GetCapacity() const { return capacity_; }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }

  template <class T>
  ge::graphStatus Append(const T* values, size_t count) {
    const size_t bytes = sizeof(T) * count;
    if (size_ > capacity_ || bytes > capacity_ - size_) return ge::GRAPH_FAILED;
    __builtin_memcpy(static_cast<char*>(data_) + size_, values, bytes);
    size_ += bytes;
    return ge::GRAPH_SUCCESS;
  }
  template <class T>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1);
  }

 private:
  void* data_ = nullptr;
  size_t capacity_ = 0;
  size_t size_ = 0;
};

}  // namespace gert

namespace tilewright::host {

/// The inputs or the outputs of a call. An absent optional parameter keeps its place, which
/// holds null, if a later one is present.
struct Tensors {
  gert::Tensor* const* places = nullptr;
  size_t count = 0;
  const gert::AnchorInstanceInfo* parameters = nullptr;
  size_t parameter_count = 0;

  gert::Tensor* at(size_t index) const { return index < count ? places[index] : nullptr; }
  const gert::AnchorInstanceInfo* parameter(size_t index) const {
    return index < parameter_count ? parameters + index : nullptr;
  }
  gert::Tensor* of(size_t declared, size_t instance) const {
    const auto* place = parameter(declared);
    if (!place || instance >= place->GetInstanceNum()) return nullptr;
    return at(place->GetInstanceStart() + instance);
  }
};

struct Node {
  const char* name = "";
  Tensors inputs;
  Tensors outputs;
  gert::RuntimeAttrs attributes;
  fe::PlatFormInfos* platform = nullptr;
  void* compile_info = nullptr;
};

/// What a tiling function has decided so far.
struct Decision {
  static constexpr size_t kMostWorkspaces = 20;

  gert::TilingData data;
  const char* plain_struct = nullptr;  ///< Ends with the type that GetTilingData was asked for.
  size_t refused_bytes = 0;            ///< The size of tiling data that did not fit.
  uint32_t block_dim = 0;
  uint32_t cpu_block_dim = 0;
  uint64_t key = 0;
  bool need_atomic = false;
  int32_t condition = 0;
  uint32_t schedule_mode = 0;
  uint32_t local_memory = 0;
  size_t workspace_count = 0;
  size_t workspaces[kMostWorkspaces] = {};
};

inline const gert::StorageShape* shapes_of(const gert::Tensor* tensor) {
  return tensor ? &tensor->GetShape() : nullptr;
}
inline gert::Shape* shape_of(gert::Tensor* tensor) {
  return tensor ? &tensor->MutableOriginShape() : nullptr;
}
inline ge::DataType type_of(const gert::Tensor* tensor) {
  return tensor ? tensor->GetDataType() : ge::DT_UNDEFINED;
}

}  // namespace tilewright::host

/// The four ways to name an input: by its place in the call, or by its declared parameter.
#define TILEWRIGHT_INPUT_GETTERS(Result, What, convert)                                 \
  Result GetInput##What(size_t index) const { return convert(node_.inputs.at(index)); } \
  Result GetDynamicInput##What(size_t declared, size_t instance) const {                \
    return convert(node_.inputs.of(declared, instance));                                \
  }                                                                                     \
  Result GetRequiredInput##What(size_t declared) const {                                \
    return GetDynamicInput##What(declared, 0);                                          \
  }                                                                                     \
  Result GetOptionalInput##What(size_t declared) const {                                \
    return GetDynamicInput##What(declared, 0);                                          \
  }

namespace gert {

class ComputeNodeInfo {
 public:
  explicit ComputeNodeInfo(const tilewright::host::Node& node) : node_(node) {}
  const char* GetNodeName() const { return node_.name; }
  const char* GetNodeType() const { return node_.name; }
  const RuntimeAttrs* GetAttrs() const { return &node_.attributes; }
  size_t GetInputsNum() const { return node_.inputs.count; }
  size_t GetOutputsNum() const { return node_.outputs.count; }
  size_t GetIrInputsNum() const { return node_.inputs.parameter_count; }
  size_t GetIrOutputsNum() const { return node_.outputs.parameter_count; }
  const AnchorInstanceInfo* GetInputInstanceInfo(size_t declared) const {
    return node_.inputs.parameter(declared);
  }
  const AnchorInstanceInfo* GetOutputInstanceInfo(size_t declared) const {
    return node_.outputs.parameter(declared);
  }
  const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const { return node_.inputs.at(index); }
  const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const {
    return node_.outputs.at(index);
  }

 protected:
  const tilewright::host::Node& node_;
};

class ExtendedKernelContext : public ComputeNodeInfo {
 public:
  using ComputeNodeInfo::ComputeNodeInfo;
  const ComputeNodeInfo* GetComputeNodeInfo() const { return this; }
  const char* GetKernelName() const { return node_.name; }
  const char* GetKernelType() const { return node_.name; }
  size_t GetComputeNodeInputNum() const { return GetInputsNum(); }
  size_t GetComputeNodeOutputNum() const { return GetOutputsNum(); }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t declared) const {
    return GetInputInstanceInfo(declared);
  }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t declared) const {
    return GetOutputInstanceInfo(declared);
  }
  TILEWRIGHT_INPUT_GETTERS(const CompileTimeTensorDesc*, Desc, )
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return GetOutputTdInfo(index); }
};

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;
  TILEWRIGHT_INPUT_GETTERS(const Shape*, Shape, tilewright::host::shape_of)
  TILEWRIGHT_INPUT_GETTERS(const Tensor*, Tensor, )
  Shape* GetOutputShape(size_t index) const {
    return tilewright::host::shape_of(node_.outputs.at(index));
  }
};

class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;
  TILEWRIGHT_INPUT_GETTERS(ge::DataType, DataType, tilewright::host::type_of)
  ge::DataType GetOutputDataType(size_t index) const {
    return tilewright::host::type_of(node_.outputs.at(index));
  }
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
    Tensor* tensor = node_.outputs.at(index);
    if (tensor) tensor->SetDataType(type);
    return tensor ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
  }
};

/// Every shape of a case is known, so a function that takes this is compiled but never called.
class InferShapeRangeContext : public ExtendedKernelContext {
 public:
  TILEWRIGHT_INPUT_GETTERS(const Range<Shape>*, ShapeRange, range_of<Shape>)
  TILEWRIGHT_INPUT_GETTERS(const TensorRange*, TensorRange, range_of<Tensor>)
  Range<Shape>* GetOutputShapeRange(size_t index) {
    return range_of<Shape>(node_.outputs.at(index));
  }

 private:
  template <class T>
  static Range<T>* range_of(const Tensor* /*tensor*/) {
    return nullptr;
  }
};

class TilingParseContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;
  const char* GetCompiledJson() const { return "{}"; }
  fe::PlatFormInfos* GetPlatformInfo() const { return node_.platform; }
  template <class T>
  T* GetCompiledInfo() const {
    return static_cast<T*>(node_.compile_info);
  }
};

class TilingContext : public ExtendedKernelContext {
 public:
  TilingContext(const tilewright::host::Node& node, tilewright::host::Decision& decision)
      : ExtendedKernelContext(node), decision_(decision) {}

  TILEWRIGHT_INPUT_GETTERS(const StorageShape*, Shape, tilewright::host::shapes_of)
  TILEWRIGHT_INPUT_GETTERS(const Tensor*, Tensor, )
  const StorageShape* GetOutputShape(size_t index) const {
    return tilewright::host::shapes_of(node_.outputs.at(index));
  }
  fe::PlatFormInfos* GetPlatformInfo() const { return node_.platform; }
  int32_t GetDeterministic() const { return 0; }
  int32_t GetDeterministicLevel() const { return 0; }
  const void* GetCompileInfo() const { return node_.compile_info; }
  template <class T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(node_.compile_info);
  }

#define TILEWRIGHT_DECIDES(Type, Setter, Getter, member) \
  ge::graphStatus Setter(Type value) {                   \
    decision_.member = value;                            \
    return ge::GRAPH_SUCCESS;                            \
  }                                                      \
  Type Getter() const { return decision_.member; }
  TILEWRIGHT_DECIDES(uint32_t, SetBlockDim, GetBlockDim, block_dim)
  TILEWRIGHT_DECIDES(uint32_t, SetSimdNumBlocks, GetSimdNumBlocks, block_dim)
  TILEWRIGHT_DECIDES(uint32_t, SetAicpuBlockDim, GetAicpuBlockDim, cpu_block_dim)
  TILEWRIGHT_DECIDES(uint32_t, SetAicpuNumBlocks, GetAicpuNumBlocks, cpu_block_dim)
  TILEWRIGHT_DECIDES(uint64_t, SetTilingKey, GetTilingKey, key)
  TILEWRIGHT_DECIDES(bool, SetNeedAtomic, NeedAtomic, need_atomic)
  TILEWRIGHT_DECIDES(int32_t, SetTilingCond, GetTilingCond, condition)
  TILEWRIGHT_DECIDES(uint32_t, SetScheduleMode, GetScheduleMode, schedule_mode)
  TILEWRIGHT_DECIDES(uint32_t, SetLocalMemorySize, GetLocalMemorySize, local_memory)
  TILEWRIGHT_DECIDES(uint32_t, SetDynUBufSize, GetDynUBufSize, local_memory)
#undef TILEWRIGHT_DECIDES

  TilingData* GetRawTilingData() const { return &decision_.data; }
  template <class T>
  T* GetTilingData() const {
    if (sizeof(T) > decision_.data.GetCapacity()) {
      decision_.refused_bytes = sizeof(T);
      return nullptr;
    }
    decision_.plain_struct = __PRETTY_FUNCTION__;
    decision_.data.SetDataSize(sizeof(T));
    return static_cast<T*>(decision_.data.GetData());
  }

  size_t GetWorkspaceNum() const { return decision_.workspace_count; }
  size_t* GetWorkspaceSizes(size_t count) const {
    if (count > tilewright::host::Decision::kMostWorkspaces) return nullptr;
    decision_.workspace_count = count;
    return decision_.workspaces;
  }

 private:
  tilewright::host::Decision& decision_;
};

}  // namespace gert

#undef TILEWRIGHT_INPUT_GETTERS
