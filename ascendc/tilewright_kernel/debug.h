// printf, DumpTensor and the assertions.
#pragma once

#include "tilewright_kernel/tensor.h"

namespace tilewright::abi {

/// An argument of printf. The device prints by the conversion's letter and ignores its width, so
/// that %d takes any integer and %f takes a half.
struct Printed {
  Printed() = default;

  template <class T>
  explicit Printed(const T& value) {
    if constexpr (std::is_convertible_v<T, const char*>) text = value;
    if constexpr (std::is_convertible_v<T, const volatile void*>) {
      integer = reinterpret_cast<int64_t>(static_cast<const volatile void*>(value));
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      integer = static_cast<int64_t>(value);
      real = static_cast<double>(integer);
      if (sizeof(T) <= 4) unsigned_mask = UINT32_MAX;
    } else {
      real = static_cast<double>(value);
      integer = real > -0x1p63 && real < 0x1p63 ? static_cast<int64_t>(real) : 0;
    }
  }

  const char* text = "(not a string)";
  int64_t integer = 0;
  uint64_t unsigned_mask = UINT64_MAX;
  double real = 0;
};

/// Formatted text. What does not fit is cut.
class Message {
 public:
  template <class... Args>
  explicit Message(const char* format, const Args&... args) {
    const Printed values[] = {Printed(args)..., Printed()};
    const Printed* next = values;
    while (*format != 0 && size_ < kCapacity) {
      if (*format == '%' && format[1] != '%' && next != values + sizeof...(Args)) {
        format = convert(format, *next++);
      } else {
        text_[size_++] = *format;
        format += *format == '%' && format[1] == '%' ? 2 : 1;
      }
    }
    text_[size_] = 0;
  }

  const char* text() const { return text_; }

 private:
  static constexpr int kCapacity = 1023;

  static bool is_one_of(char letter, const char* letters) {
    return letter != 0 && __builtin_strchr(letters, letter) != nullptr;
  }

  /// Appends `value` as the conversion at `format` says, and returns what follows that.
  const char* convert(const char* format, const Printed& value) {
    char spec[16] = {*format++};
    int length = 1;
    while (is_one_of(*format, "-+ #.0123456789") && length < 12) spec[length++] = *format++;
    while (is_one_of(*format, "hljzt")) ++format;
    if (is_one_of(*format, "diuxXop")) {
      spec[length++] = 'l';
      spec[length] = *format == 'p' ? 'x' : *format;
      if (*format == 'p') append("%s", "0x");
      append(spec, value.integer & (is_one_of(*format, "di") ? UINT64_MAX : value.unsigned_mask));
    } else {
      spec[length] = *format;
      if (is_one_of(*format, "fFeEgG")) append(spec, value.real);
      if (*format == 's') append(spec, value.text);
      if (*format == 'c') append(spec, static_cast<int>(value.integer));
    }
    return *format != 0 ? format + 1 : format;
  }

  template <class T>
  void append(const char* spec, T value) {
    const int wanted = __builtin_snprintf(text_ + size_, kCapacity + 1 - size_, spec, value);
    if (wanted > 0) size_ = wanted < kCapacity - size_ ? size_ + wanted : kCapacity;
  }

  char text_[kCapacity + 1];
  int size_ = 0;
};

template <class... Args>
[[noreturn]] void fail_assertion(Site site, const char* condition, const char* format = "",
                                 const Args&... args) {
  const Message detail(format, args...);
  tw_assertion_failed(condition, Message("%s%s", *format != 0 ? ": " : "", detail.text()).text(),
                      site);
}

inline int64_t row_length(const AscendC::ShapeInfo& shape) {
  const bool known = shape.shapeDim > 0 && shape.shapeDim <= AscendC::K_MAX_DIM;
  return known && shape.shape[shape.shapeDim - 1] != 0 ? shape.shape[shape.shapeDim - 1] : 32;
}

/// The machine does not observe the read, so looking at junk or past the end is no finding.
template <class Tensor>
void dump(const Tensor& tensor, uint32_t label, int64_t count, const AscendC::ShapeInfo& shape) {
  using T = typename Tensor::PrimType;
  if (!tw_printing()) return;
  const Operand operand = operand_of(tensor);
  const auto* bytes = static_cast<const char*>(tw_peek(&operand, count * sizeof(T)));
  tw_print(Message("DumpTensor: desc=%u, position=%s, dump_size=%d%s\n", label,
                   operand.space == Space::Ub ? "UB" : "GM", count,
                   bytes == nullptr ? ", which is out of bounds" : "")
               .text());
  const char* format = is_floating(dtype_of<T>) ? "%g%s" : std::is_signed_v<T> ? "%d%s" : "%u%s";
  for (int64_t i = 0; bytes != nullptr && i < count; ++i) {
    uint64_t bits = 0;
    __builtin_memcpy(&bits, bytes + i * sizeof(T), sizeof(T));
    const bool ends_line = i + 1 == count || (i + 1) % row_length(shape) == 0;
    const char* end = ends_line ? "\n" : ", ";
    tw_print(tw_is_junk(bytes, count, i, dtype_of<T>)
                 ? Message("junk%s", end).text()
                 : Message(format, value_from_bits<T>(bits), end).text());
  }
}

}  // namespace tilewright::abi

namespace AscendC {

template <class... Args>
int printf(const char* format, const Args&... args) {
#ifdef TILEWRIGHT_PROGRAM
  if (!tw_in_kernel()) return __builtin_printf(format, args...);
#endif
  if (tw_printing()) tw_print(tilewright::abi::Message(format, args...).text());
  return 0;
}

template <class... Args>
void PRINTF(const char* format, const Args&... args) {
  AscendC::printf(format, args...);
}

template <class T>
void DumpTensor(const LocalTensor<T>& tensor, uint32_t label, uint32_t count,
                const ShapeInfo& shape = {}) {
  tilewright::abi::dump(tensor, label, count, shape);
}

template <class T>
void DumpTensor(const GlobalTensor<T>& tensor, uint32_t label, uint32_t count,
                const ShapeInfo& shape = {}) {
  tilewright::abi::dump(tensor, label, count, shape);
}

template <class T>
void LocalTensor<T>::Print(uint32_t count) const {
  DumpTensor(*this, 0, count);
}

template <class Tensor>
void DumpAccChkPoint(const Tensor& tensor, uint32_t label, uint32_t start, uint32_t count) {
  DumpTensor(tensor[start], label, count);
}

[[noreturn]] inline void Trap(TW_HERE) { tw_trap(site); }

}  // namespace AscendC

using AscendC::printf;
using AscendC::PRINTF;

// A release build drops these, arguments, semicolon and all.
#define ASSERT(...)
#define ASSERT_MSG(...)
#define ASCENDC_ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define KERNEL_LOG(...)

// It keeps these.
#define ascendc_assert(condition, ...)                                                          \
  do {                                                                                          \
    if (!(condition)) {                                                                         \
      ::tilewright::abi::fail_assertion(::tilewright::Site::here(), #condition, ##__VA_ARGS__); \
    }                                                                                           \
  } while (false)
#ifndef assert
#define assert(...) ascendc_assert(__VA_ARGS__)
#endif
