// Converts between a tensor's type and the one that a kernel computes in, in Ascend C. Part of
// Tilewright, under the Apache License 2.0.
//
// Copy it into an operator's op_kernel folder, and include it in the kernel only.
#ifndef TILEWRIGHT_CONVERT_H_
#define TILEWRIGHT_CONVERT_H_

#include "kernel_operator.h"

namespace tilewright {

/// T is float, half, bfloat16_t, int32_t or int8_t. The wide type W is float, or int32_t for an
/// integer T. For int8_t, declare one temporary of 2 bytes to the planner.
///
/// A floating result is rounded to the nearest. An integer result is rounded toward zero to an
/// int32, and an int8 keeps the low 8 bits of that, as NumPy does.
template <class T>
class Converter {
 public:
  __aicore__ inline void Init([[maybe_unused]] AscendC::TPipe& pipe,
                              [[maybe_unused]] uint32_t length) {
    if constexpr (kIs<T, int8_t>) pipe.InitBuffer(half_buffer_, length * sizeof(half));
  }

  template <class W>
  __aicore__ inline void Widen(const AscendC::LocalTensor<W>& to,
                               const AscendC::LocalTensor<T>& from, uint32_t count) {
    using AscendC::RoundMode;
    if constexpr (kIs<T, W>) {
      Move(to, from, count);
    } else if constexpr (kIs<T, int8_t>) {
      // The chip converts 8 bits only to and from float16.
      const AscendC::LocalTensor<half> halves = half_buffer_.Get<half>();
      AscendC::Cast(halves, from, RoundMode::CAST_NONE, count);
      AscendC::Cast(to, halves, kIs<W, float> ? RoundMode::CAST_NONE : RoundMode::CAST_RINT, count);
    } else {
      AscendC::Cast(to, from, RoundMode::CAST_NONE, count);
    }
  }

  /// It may overwrite `from`.
  template <class W>
  __aicore__ inline void Narrow(const AscendC::LocalTensor<T>& to,
                                const AscendC::LocalTensor<W>& from, uint32_t count) {
    using AscendC::RoundMode;
    if constexpr (kIs<T, W>) {
      Move(to, from, count);
    } else if constexpr (kIs<T, int8_t>) {
      const AscendC::LocalTensor<int32_t> whole = from.template ReinterpretCast<int32_t>();
      const AscendC::LocalTensor<uint32_t> bits = from.template ReinterpretCast<uint32_t>();
      const AscendC::LocalTensor<float> floats = from.template ReinterpretCast<float>();
      const AscendC::LocalTensor<half> halves = half_buffer_.Get<half>();
      if constexpr (kIs<W, float>) AscendC::Cast(whole, floats, RoundMode::CAST_TRUNC, count);
      AscendC::ShiftLeft(bits, bits, 24U, static_cast<int32_t>(count));
      AscendC::ShiftRight(whole, whole, 24, static_cast<int32_t>(count));
      AscendC::Cast(floats, whole, RoundMode::CAST_NONE, count);
      AscendC::Cast(halves, floats, RoundMode::CAST_NONE, count);
      AscendC::Cast(to, halves, RoundMode::CAST_NONE, count);
    } else {
      AscendC::Cast(to, from, kIs<T, int32_t> ? RoundMode::CAST_TRUNC : RoundMode::CAST_RINT,
                    count);
    }
  }

 private:
  template <class A, class B>
  static constexpr bool kIs = AscendC::IsSameType<A, B>::value;

  /// As integers, so that every bit stays as it is.
  __aicore__ inline void Move(const AscendC::LocalTensor<T>& to,
                              const AscendC::LocalTensor<T>& from, uint32_t count) {
    AscendC::Adds(to.template ReinterpretCast<int32_t>(), from.template ReinterpretCast<int32_t>(),
                  0, static_cast<int32_t>(count));
  }

  AscendC::TBuf<AscendC::TPosition::VECCALC> half_buffer_;
};

}  // namespace tilewright

#endif  // TILEWRIGHT_CONVERT_H_
