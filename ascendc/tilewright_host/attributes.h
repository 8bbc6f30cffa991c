// The values of an operator's attributes. As on the device, reading one checks no type.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gert {

class ContinuousVector {
 public:
  ContinuousVector() = default;
  ContinuousVector(void* data, size_t size) : size_(size), data_(data) {}
  size_t GetSize() const { return size_; }
  size_t GetCapacity() const { return size_; }
  const void* GetData() const { return data_; }
  void* MutableData() { return data_; }

 private:
  size_t size_ = 0;
  void* data_ = nullptr;
};

template <class T>
class TypedContinuousVector : public ContinuousVector {
 public:
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
  T* MutableData() { return static_cast<T*>(ContinuousVector::MutableData()); }
};

class ContinuousVectorVector {
 public:
  ContinuousVectorVector(const ContinuousVector* rows, size_t size) : size_(size), rows_(rows) {}
  size_t GetSize() const { return size_; }
  const ContinuousVector* Get(size_t index) const {
    return index < size_ ? rows_ + index : nullptr;
  }

 private:
  size_t size_;
  const ContinuousVector* rows_;
};

/// An index is the position among all attributes, whatever their types.
class RuntimeAttrs {
 public:
  RuntimeAttrs() = default;
  RuntimeAttrs(const void* const* values, size_t count) : values_(values), count_(count) {}

  size_t GetAttrNum() const { return count_; }
  template <class T>
  const T* GetAttrPointer(size_t index) const {
    return index < count_ ? static_cast<const T*>(values_[index]) : nullptr;
  }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }
  const TypedContinuousVector<float>* GetListFloat(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }
  const ContinuousVectorVector* GetListListInt(size_t index) const {
    return GetAttrPointer<ContinuousVectorVector>(index);
  }
  const ContinuousVectorVector* GetListListFloat(size_t index) const {
    return GetAttrPointer<ContinuousVectorVector>(index);
  }

 private:
  const void* const* values_ = nullptr;
  size_t count_ = 0;
};

}  // namespace gert
