// The loop that makes a Kernel of an operation on vectors. Compiled once a target.
#if defined(TILEWRIGHT_SIMD_MAP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEWRIGHT_SIMD_MAP_INL_H
#undef TILEWRIGHT_SIMD_MAP_INL_H
#else
#define TILEWRIGHT_SIMD_MAP_INL_H
#endif

#include <cstring>

#include "simd/kernels.h"
#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilewright::simd::HWY_NAMESPACE {

/// The lanes of one turn of a kernel's loop, and the bits in a lane of dst, a, b and c.
struct Layout {
  uint8_t step;
  uint8_t bits[4];
};

/// Holds one turn of any operand.
struct alignas(64) Spare {
  std::byte bytes[64];
};

HWY_INLINE void fill_spare(Spare& spare, const std::byte* from, size_t bytes) {
#if HWY_TARGET <= HWY_AVX3
  const hn::ScalableTag<uint8_t> d;
  hn::Store(hn::MaskedLoad(hn::FirstN(d, bytes), d, reinterpret_cast<const uint8_t*>(from)), d,
            reinterpret_cast<uint8_t*>(spare.bytes));
#else
  spare = {};
  std::memcpy(spare.bytes, from, bytes);
#endif
}

HWY_INLINE void drain_spare(const Spare& spare, std::byte* to, size_t bytes) {
#if HWY_TARGET <= HWY_AVX3
  const hn::ScalableTag<uint8_t> d;
  hn::BlendedStore(hn::Load(d, reinterpret_cast<const uint8_t*>(spare.bytes)), hn::FirstN(d, bytes),
                   d, reinterpret_cast<uint8_t*>(to));
#else
  std::memcpy(to, spare.bytes, bytes);
#endif
}

/// Computes the lanes after the last whole turn, by one more turn on copies. So a lane's result is
/// the same wherever it lies, and no kernel needs a second loop.
HWY_NOINLINE inline void finish(std::byte* dst, const std::byte* a, const std::byte* b,
                                const std::byte* c, size_t lanes, const Params& params,
                                Kernel kernel, Layout layout) {
  const size_t rest = lanes & (layout.step - 1U);
  const size_t done = lanes - rest;
  const std::byte* sources[] = {a, b, c};
  Spare spare[4];
  for (int i = 1; i < 4 && layout.bits[i] != 0; ++i) {
    fill_spare(spare[i], sources[i - 1] + done * layout.bits[i] / 8,
               (rest * layout.bits[i] + 7) / 8);
  }
  kernel(spare[0].bytes, spare[1].bytes, spare[2].bytes, spare[3].bytes, layout.step, params);

  std::byte* out = dst + done * layout.bits[0] / 8;
  const size_t whole = rest * layout.bits[0] / 8;
  drain_spare(spare[0], out, whole);
  if (const size_t bits = rest * layout.bits[0] % 8) {
    const auto fresh = static_cast<std::byte>((1U << bits) - 1);
    out[whole] = (spare[0].bytes[whole] & fresh) | (out[whole] & ~fresh);
  }
}

/// A source that is Params::scalars[0] in every lane. It comes after the tensors.
template <class Format>
struct Scalar {};

/// A source that the operation does not have.
struct Absent {};

template <class Format>
struct Reader {
  static constexpr uint8_t kBits = 8 * sizeof(Stored<Format>);
  HWY_INLINE Reader(const std::byte* base, const Params& /*params*/) : base_(base) {}
  [[nodiscard]] HWY_INLINE auto at(size_t lane) const { return load<Format>(base_, lane); }

 private:
  const std::byte* base_;
};

template <class Format>
struct Reader<Scalar<Format>> {
  static constexpr uint8_t kBits = 0;
  HWY_INLINE Reader(const std::byte* /*base*/, const Params& params)
      : value_(broadcast<Format>(params.scalars[0])) {}
  [[nodiscard]] HWY_INLINE auto at(size_t /*lane*/) const { return value_; }

 private:
  decltype(broadcast<Format>(0)) value_;
};

template <>
struct Reader<Absent> {
  static constexpr uint8_t kBits = 0;
  HWY_INLINE Reader(const std::byte* /*base*/, const Params& /*params*/) {}
};

/// What an operation may know besides its lanes. `Out` is the destination's format.
template <class Out>
struct Setting {
  uint32_t mode;
  bool saturate;

  /// Rounds an intermediate result as the destination would.
  template <class V>
  [[nodiscard]] HWY_INLINE V keep(V v) const {
    return rounded<Out>(v, saturate);
  }
};

/// Declares an operation on the vectors `a`, `b` and `c`, in the Setting `s`.
#define TW_OPERATION(name, parameters, ...)   \
  struct name {                               \
    template <class Out, class V>             \
    static HWY_INLINE auto apply parameters { \
      return __VA_ARGS__;                     \
    }                                         \
  }
#define TW_UNARY(name, ...) TW_OPERATION(name, ([[maybe_unused]] Setting<Out> s, V a), __VA_ARGS__)
#define TW_BINARY(name, ...) \
  TW_OPERATION(name, ([[maybe_unused]] Setting<Out> s, V a, V b), __VA_ARGS__)
#define TW_TERNARY(name, ...) \
  TW_OPERATION(name, ([[maybe_unused]] Setting<Out> s, V a, V b, V c), __VA_ARGS__)

template <class Op, class Out, class A, class B = Absent, class C = Absent>
void map(std::byte* dst, const std::byte* a, const std::byte* b, const std::byte* c, size_t lanes,
         const Params& params) {
  constexpr uint8_t kStep = hn::MaxLanes(typename Out::D());
  const Setting<Out> s{params.mode, params.saturate_half};
  const Reader<A> x(a, params);
  const Reader<B> y(b, params);
  const Reader<C> z(c, params);
  const size_t whole = lanes - lanes % kStep;
  for (size_t i = 0; i < whole; i += kStep) {
    if constexpr (std::is_same_v<B, Absent>) {
      store<Out>(Op::apply(s, x.at(i)), dst, i, s.saturate);
    } else if constexpr (std::is_same_v<C, Absent>) {
      store<Out>(Op::apply(s, x.at(i), y.at(i)), dst, i, s.saturate);
    } else {
      store<Out>(Op::apply(s, x.at(i), y.at(i), z.at(i)), dst, i, s.saturate);
    }
  }
  if (whole != lanes) {
    finish(dst, a, b, c, lanes, params, map<Op, Out, A, B, C>,
           {kStep, {Reader<Out>::kBits, Reader<A>::kBits, Reader<B>::kBits, Reader<C>::kBits}});
  }
}

}  // namespace tilewright::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
