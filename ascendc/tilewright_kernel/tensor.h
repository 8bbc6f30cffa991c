// LocalTensor and GlobalTensor, and the operands that instructions make of them.
#pragma once

#include "tilewright_abi/control.h"
#include "tilewright_kernel/constraints.h"
#include "tilewright_kernel/number_types.h"
#include "tilewright_kernel/shape_info.h"

/// The last parameter of a call: the position of its caller.
#define TW_HERE ::tilewright::Site site = ::tilewright::Site::here()

namespace AscendC {

enum class TPosition : uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX,
};
using QuePosition = TPosition;

enum class CacheMode : uint8_t { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST };
enum class CacheRwMode : uint8_t { READ = 1, WRITE, RW };

template <class T>
using PrimT = T;

}  // namespace AscendC

namespace tilewright::abi {

/// Ends the launch if `position` is in one of the Cube unit's memories.
inline void require_ub(AscendC::TPosition position, Site site) {
  using AscendC::TPosition;
  if (position != TPosition::VECIN && position != TPosition::VECOUT &&
      position != TPosition::VECCALC) {
    tw_feature_not_modelled(Feature::CubePosition, site);
  }
}

/// What `tensor(i)` returns. A plain reference would hide the access from the machine.
template <class Tensor>
class Element {
 public:
  using T = typename Tensor::PrimType;

  Element(const Tensor& tensor, uint64_t index, Site site)
      : tensor_(tensor), index_(index), site_(site) {}
  Element(const Element&) = default;

  operator T() const { return tensor_.GetValue(index_, site_); }
  template <class U, std::enable_if_t<std::is_class_v<T> && std::is_arithmetic_v<U>, int> = 0>
  explicit operator U() const {
    return static_cast<U>(get());
  }

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment)
  Element& operator=(const Element& other) { return *this = other.get(); }
  Element& operator=(T value) {
    tensor_.SetValue(index_, value, site_);
    return *this;
  }
  Element& operator+=(T value) { return *this = get() + value; }
  Element& operator-=(T value) { return *this = get() - value; }
  Element& operator*=(T value) { return *this = get() * value; }
  Element& operator/=(T value) { return *this = get() / value; }
  Element& operator|=(T value) { return *this = get() | value; }
  Element& operator&=(T value) { return *this = get() & value; }
  Element& operator++() { return *this += 1; }
  Element& operator--() { return *this -= 1; }
  T operator++(int) { return exchange(get(), 1); }
  T operator--(int) { return exchange(get(), -1); }

 private:
  T get() const { return *this; }
  T exchange(T old, int change) {
    *this = old + change;
    return old;
  }

  Tensor tensor_;
  uint64_t index_;
  Site site_;
};

}  // namespace tilewright::abi

namespace AscendC {

/// A view of UB.
template <class T>
class LocalTensor : public tilewright::abi::Shaped {
 public:
  using PrimType = T;

  LocalTensor() = default;
  explicit LocalTensor(tilewright::abi::View view, TPosition position = TPosition::VECCALC)
      : view_(view), position_(position) {}

  /// `count` elements at a byte address of the caller's choosing, outside any TPipe.
  LocalTensor(TPosition position, uint32_t address, uint32_t count, TW_HERE)
      : view_{address, bytes(count), 0}, position_(position) {
    tilewright::abi::require_ub(position, site);
  }

  /// `dst = a + b`
  template <class Expression, class = typename Expression::IsTensorExpression>
  void operator=(const Expression& expression) const {
    expression.assign_to(*this);
  }

  LocalTensor operator[](uint32_t index) const {
    const int64_t skipped = distance(index);
    const int64_t left = view_.bytes - skipped;
    return LocalTensor(
        {view_.offset + skipped, static_cast<uint32_t>(left > 0 ? left : 0), view_.buffer},
        position_);
  }

  T GetValue(uint32_t index, TW_HERE) const {
    uint64_t bits = tw_ub_get(view_.offset + distance(index), view_.buffer, kScalarType, site);
    if constexpr (kPacked) bits = (bits >> (index % 2 * 4)) & 15;
    return tilewright::abi::value_from_bits<T>(bits);
  }

  template <class U = T>
  void SetValue(uint32_t index, U value, TW_HERE) const {
    const int64_t offset = view_.offset + distance(index);
    uint64_t bits = tilewright::abi::bits_of_value(static_cast<T>(value));
    if constexpr (kPacked) {
      const uint32_t shift = index % 2 * 4;
      bits = bits << shift | (tw_ub_get(offset, view_.buffer, kScalarType, site) & (0xF0 >> shift));
    }
    tw_ub_set(offset, view_.buffer, kScalarType, bits, site);
  }

  tilewright::abi::Element<LocalTensor> operator()(uint32_t index, TW_HERE) const {
    return {*this, index, site};
  }

  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(view_, position_);
  }

  uint64_t GetPhyAddr(uint32_t index = 0, TW_HERE) const {
    return reinterpret_cast<uint64_t>(tw_ub_pointer((*this)[index].view_, site));
  }

  template <class U>
  void SetAddrWithOffset(const LocalTensor<U>& source, uint32_t index) {
    *this = source[index].template ReinterpretCast<T>();
  }

  uint32_t GetSize() const {
    return static_cast<uint32_t>(tilewright::abi::count_of<T>(view_.bytes));
  }
  void SetSize(uint32_t count) { view_.bytes = bytes(count); }
  uint32_t GetLength() const { return view_.bytes; }
  void SetBufferLen(uint32_t length) { view_.bytes = length; }
  int32_t GetPosition() const { return static_cast<int32_t>(position_); }

  /// For debugging on a CPU. debug.h defines Print.
  void Print(uint32_t count) const;
  void Print() const { Print(GetSize()); }
  template <class Name>
  int32_t ToFile(const Name& /*file*/, TW_HERE) const {
    tw_not_modelled("LocalTensor::ToFile", site);
  }

  /// Not part of Ascend C.
  const tilewright::abi::View& view() const { return view_; }

 private:
  static constexpr bool kPacked = std::is_same_v<T, int4b_t>;
  static constexpr tilewright::DType kScalarType =
      kPacked ? tilewright::DType::UInt8 : tilewright::abi::dtype_of<T>;

  static uint32_t bytes(uint32_t count) {
    return static_cast<uint32_t>(tilewright::abi::bytes_of<T>(count));
  }
  /// UB addresses wrap at 32 bits, so an index that was negative steps back.
  static int64_t distance(uint32_t index) { return static_cast<int32_t>(bytes(index)); }

  tilewright::abi::View view_{};
  TPosition position_ = TPosition::VECCALC;
};

/// A pointer into GM. As on the device, its size limits nothing.
template <class T>
class GlobalTensor : public tilewright::abi::Shaped {
 public:
  using PrimType = T;

  void SetGlobalBuffer(T* buffer, uint64_t count) {
    address_ = buffer;
    size_ = count;
    sized_ = true;
  }
  void SetGlobalBuffer(T* buffer) {
    SetGlobalBuffer(buffer, 0);
    sized_ = false;
  }

  GlobalTensor operator[](uint64_t index) const {
    GlobalTensor part = *this;
    part.address_ = GetPhyAddr(index);
    return part;
  }

  T GetValue(uint64_t index, TW_HERE) const {
    return tilewright::abi::value_from_bits<std::remove_const_t<T>>(
        tw_gm_get(GetPhyAddr(index), tilewright::abi::dtype_of<T>, site));
  }

  void SetValue(uint64_t index, T value, TW_HERE) {
    tw_gm_set(GetPhyAddr(index), tilewright::abi::dtype_of<T>,
              tilewright::abi::bits_of_value(value), site);
  }

  template <class = tilewright::rejected::ConstObject>
  void SetValue(uint64_t index, T value, TW_HERE) const {
    GlobalTensor(*this).SetValue(index, value, site);
  }

  tilewright::abi::Element<GlobalTensor> operator()(uint64_t index, TW_HERE) const {
    return {*this, index, site};
  }

  template <class U>
  GlobalTensor<U> ReinterpretCast() const {
    using tilewright::abi::bytes_of, tilewright::abi::count_of;
    GlobalTensor<U> result;
    result.SetGlobalBuffer(reinterpret_cast<U*>(address_), count_of<U>(bytes_of<T>(size_)));
    if (!sized_) result.SetGlobalBuffer(result.address_);
    if (bypasses_l2_) result.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    return result;
  }

  /// The sum is taken on integers, since a faulty index may lead anywhere.
  T* GetPhyAddr(uint64_t index = 0) const {
    const uint64_t bytes = std::is_same_v<T, int4b_t> ? index / 2 : index * sizeof(T);
    return reinterpret_cast<T*>(reinterpret_cast<uint64_t>(address_) + bytes);
  }

  uint64_t GetSize(TW_HERE) const {
    if (!sized_) tw_size_not_given(site);
    return size_;
  }

  /// It changes the predicted time, and no result.
  template <CacheRwMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    bypasses_l2_ = mode == CacheMode::CACHE_MODE_DISABLE;
  }

  /// Not part of Ascend C.
  bool bypasses_l2() const { return bypasses_l2_; }

  T* address_ = nullptr;  ///< Public, because operators read it.

 private:
  uint64_t size_ = 0;
  bool sized_ = true;  ///< One that was never bound is empty, which kernels test for.
  bool bypasses_l2_ = false;
};

}  // namespace AscendC

namespace tilewright::abi {

template <class T>
Operand operand_of(const AscendC::LocalTensor<T>& tensor, uint16_t block_stride = 1,
                   int64_t repeat_stride = 8) {
  const View& view = tensor.view();
  return {view.offset, view.buffer, Space::Ub, dtype_of<T>, block_stride, repeat_stride};
}

template <class T>
Operand operand_of(const AscendC::GlobalTensor<T>& tensor, uint16_t block_stride = 1,
                   int64_t stride = 0) {
  return {
      reinterpret_cast<int64_t>(tensor.address_), 0, Space::Gm, dtype_of<T>, block_stride, stride};
}

}  // namespace tilewright::abi
