// The tiling keys of a template kernel: what is declared, what is selected, and their encoding.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace tilewright::keys {

constexpr uint64_t kInvalidKey = UINT64_MAX;
/// ASCENDC_TPL_INPUT(i) is kInput + i, and ASCENDC_TPL_OUTPUT(i) is kOutput + i.
constexpr uint64_t kInput = uint64_t{1} << 62;
constexpr uint64_t kOutput = uint64_t{1} << 63;

/// An `Unsigned` is encoded as its place among the declared values, and the others as themselves.
/// A `Setting` is no template parameter.
enum class Kind : uint8_t { Unsigned, Type, Format, Plain, Setting };
enum Listing : uint8_t { kRanges, kList, kRangesThenList };

/// Takes any integer or enumerator without a narrowing error.
struct Number {
  template <class T>
  constexpr Number(T from) : value(static_cast<uint64_t>(from)) {}
  uint64_t value;
};

/// The values of one template parameter, as closed ranges.
struct Values {
  static constexpr size_t kMostRanges = 128;

  constexpr Values() = default;
  constexpr Values(Kind kind, const char* name, int bits, std::initializer_list<Number> list)
      : kind(kind), name(name), bits(bits) {
    const Number* at = list.begin();
    if (kind == Kind::Unsigned && (at++)->value != kList) {
      for (uint64_t left = (at++)->value; left > 0; --left, at += 2) add(at[0].value, at[1].value);
    }
    for (; at != list.end(); ++at) add(at->value, at->value);
  }

  constexpr void add(uint64_t first, uint64_t last) {
    firsts[ranges] = first;
    lasts[ranges++] = last;
    count += last - first + 1;
  }
  constexpr uint64_t at(uint64_t place) const {
    size_t i = 0;
    for (; place > lasts[i] - firsts[i]; ++i) place -= lasts[i] - firsts[i] + 1;
    return firsts[i] + place;
  }
  /// `count` if the value is not among them.
  constexpr uint64_t place_of(uint64_t value) const {
    uint64_t place = 0;
    for (size_t i = 0; i < ranges; ++i) {
      if (value >= firsts[i] && value <= lasts[i]) return place + value - firsts[i];
      place += lasts[i] - firsts[i] + 1;
    }
    return count;
  }
  /// Whether the value is the type or the format of an input or output.
  constexpr bool follows_tensor() const { return kind != Kind::Unsigned && firsts[0] >= kInput; }
  constexpr bool admits(uint64_t value) const {
    return follows_tensor() || place_of(value) < count;
  }

  Kind kind = Kind::Setting;
  const char* name = "";
  int bits = 0;
  size_t ranges = 0;
  uint64_t count = 0;
  uint64_t firsts[kMostRanges] = {};
  uint64_t lasts[kMostRanges] = {};
};

/// The template parameters in order: all that is declared, or one selection of it.
struct Parameters {
  static constexpr size_t kMost = 32;

  constexpr Parameters(std::initializer_list<Values> list) {
    for (const Values& values : list) {
      if (values.kind != Kind::Setting) of[count++] = values;
      if (values.kind == Kind::Setting && *values.name) tiling_struct = values.name;
    }
  }

  size_t count = 0;
  Values of[kMost] = {};
  const char* tiling_struct = nullptr;
};

constexpr bool same_name(const char* a, const char* b) {
  for (; *a && *a == *b; ++a) ++b;
  return *a == *b;
}

/// What `selection` allows for parameter `index`. It may list the parameters in another order.
constexpr const Values& selected(const Parameters& declared, const Parameters& selection,
                                 size_t index) {
  for (size_t i = 0; i < selection.count; ++i) {
    if (same_name(selection.of[i].name, declared.of[index].name)) return selection.of[i];
  }
  return selection.count == declared.count ? selection.of[index] : declared.of[index];
}

/// The first parameter takes the lowest bits.
constexpr uint64_t encode(const Parameters& declared, const uint64_t* arguments) {
  uint64_t key = 0;
  int shift = 0;
  for (size_t i = 0; i < declared.count; shift += declared.of[i++].bits) {
    const Values& values = declared.of[i];
    if (!values.admits(arguments[i]) || shift >= 64) return kInvalidKey;
    key |= (values.kind == Kind::Unsigned ? values.place_of(arguments[i]) : arguments[i]) << shift;
  }
  return key;
}

/// Template argument `index` of the instance for `key`.
constexpr uint64_t decode(const Parameters& declared, uint64_t key, size_t index) {
  for (size_t i = 0; i < index; ++i) key >>= declared.of[i].bits;
  const Values& values = declared.of[index];
  if (values.bits < 64) key &= (uint64_t{1} << values.bits) - 1;
  return values.kind == Kind::Unsigned ? values.at(key) : key;
}

/// GET_TPL_TILING_KEY. Whether the kernel has an instance for the key shows at its launch.
constexpr uint64_t key_of(const Parameters& declared, std::initializer_list<Number> arguments) {
  if (arguments.size() != declared.count) return kInvalidKey;
  uint64_t values[Parameters::kMost] = {};
  for (size_t i = 0; i < declared.count; ++i) values[i] = arguments.begin()[i].value;
  return encode(declared, values);
}

}  // namespace tilewright::keys
