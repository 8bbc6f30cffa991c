// Builds a kernel's table at compile time, instantiating a template kernel for its selected keys.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "graph/c_types.h"
#include "kernel_operator.h"
#include "tilewright_entry/table.h"
#include "tilewright_entry/template_keys.h"

namespace tilewright::entry {

template <class... Parameters>
constexpr size_t parameter_count(void (* /*kernel*/)(Parameters...)) {
  return sizeof...(Parameters);
}

/// The launch passes its pointers in order, however many the entry takes.
template <class... Parameters, size_t... kIndex>
void call_with(void (*kernel)(Parameters...), uint8_t* const* arguments,
               std::index_sequence<kIndex...>) {
  kernel((Parameters)arguments[kIndex]...);
}

template <auto kKernel>
void call(uint8_t* const* arguments) {
  call_with(kKernel, arguments, std::make_index_sequence<parameter_count(kKernel)>());
}

template <auto kKernel>
struct Plain {
  static constexpr Instance kInstance = {0, call<kKernel>, nullptr};
  static constexpr Table kTable = {&kInstance, 1, false, parameter_count(kKernel)};
};

/// The type of a template argument that is declared with ASCENDC_TPL_DATATYPE_DECL.
template <uint64_t kNumber>
struct TypeNumbered;
#define TILEWRIGHT_TYPE(number, type) \
  template <>                         \
  struct TypeNumbered<number> {       \
    using Type = type;                \
  };
TILEWRIGHT_TYPE(C_DT_FLOAT, float)
TILEWRIGHT_TYPE(C_DT_FLOAT16, half)
TILEWRIGHT_TYPE(C_DT_BF16, bfloat16_t)
TILEWRIGHT_TYPE(C_DT_DOUBLE, double)
TILEWRIGHT_TYPE(C_DT_BOOL, bool)
TILEWRIGHT_TYPE(C_DT_INT4, int4b_t)
TILEWRIGHT_TYPE(C_DT_INT8, int8_t)
TILEWRIGHT_TYPE(C_DT_INT16, int16_t)
TILEWRIGHT_TYPE(C_DT_INT32, int32_t)
TILEWRIGHT_TYPE(C_DT_INT64, int64_t)
TILEWRIGHT_TYPE(C_DT_UINT8, uint8_t)
TILEWRIGHT_TYPE(C_DT_UINT16, uint16_t)
TILEWRIGHT_TYPE(C_DT_UINT32, uint32_t)
TILEWRIGHT_TYPE(C_DT_UINT64, uint64_t)
TILEWRIGHT_TYPE(C_DT_COMPLEX32, AscendC::Complex<half>)
TILEWRIGHT_TYPE(C_DT_COMPLEX64, AscendC::Complex<float>)
#undef TILEWRIGHT_TYPE

// A `Kernel` below is generated for each build. It has:
//   declared, selected    what ASCENDC_TPL_ARGS_DECL and ASCENDC_TPL_SEL define
//   tensors[2][2][]       the numbers of the {types, formats} of the {inputs, outputs}
//   wants(key, count)     whether to instantiate `key`, one of `count`
//   instance<key>()       the address of that instance

template <class Kernel>
constexpr uint64_t choices(const keys::Parameters& selection, size_t index) {
  const keys::Values& values = keys::selected(Kernel::declared, selection, index);
  return values.follows_tensor() ? 1 : values.count;
}

template <class Kernel>
constexpr uint64_t combinations(const keys::Parameters& selection) {
  uint64_t count = 1;
  for (size_t i = 0; i < Kernel::declared.count; ++i) count *= choices<Kernel>(selection, i);
  return count;
}

template <class Kernel>
constexpr uint64_t of_tensor(const keys::Values& values) {
  return Kernel::tensors[values.kind == keys::Kind::Format][values.firsts[0] >= keys::kOutput]
                        [values.firsts[0] % keys::kInput];
}

/// Invalid if the combination is for other types of tensors than this build's.
template <class Kernel>
constexpr uint64_t key_of(const keys::Parameters& selection, uint64_t combination) {
  uint64_t arguments[keys::Parameters::kMost] = {};
  for (size_t i = 0; i < Kernel::declared.count; ++i) {
    const keys::Values& declared = Kernel::declared.of[i];
    const keys::Values& values = keys::selected(Kernel::declared, selection, i);
    const uint64_t count = choices<Kernel>(selection, i);
    arguments[i] =
        values.follows_tensor() ? of_tensor<Kernel>(values) : values.at(combination % count);
    combination /= count;
    if (declared.follows_tensor() && arguments[i] != of_tensor<Kernel>(declared))
      return keys::kInvalidKey;
  }
  return keys::encode(Kernel::declared, arguments);
}

template <size_t kMost>
struct Instances {
  Instance of[kMost] = {};
  size_t count = 0;
  size_t parameters = 0;
};

template <class Kernel>
constexpr auto list_keys() {
  constexpr size_t kMost = [] {
    size_t count = 0;
    for (const auto& selection : Kernel::selected) count += combinations<Kernel>(selection);
    return count;
  }();
  Instances<kMost> list;
  for (const auto& selection : Kernel::selected) {
    for (uint64_t i = 0, count = combinations<Kernel>(selection); i < count; ++i) {
      const uint64_t key = key_of<Kernel>(selection, i);
      if (key != keys::kInvalidKey) list.of[list.count++] = {key, nullptr, selection.tiling_struct};
    }
  }
  return list;
}

template <class Kernel>
constexpr auto kKeys = list_keys<Kernel>();

template <class Kernel, size_t kIndex, class List>
constexpr void instantiate(List& list) {
  constexpr Instance kInstance = kKeys<Kernel>.of[kIndex];
  if constexpr (Kernel::wants(kInstance.key, kKeys<Kernel>.count)) {
    constexpr auto kKernel = Kernel::template instance<kInstance.key>();
    list.of[kIndex].call = call<kKernel>;
    list.parameters = parameter_count(kKernel);
  }
}

template <class Kernel, size_t... kIndex>
constexpr auto instantiate_all(std::index_sequence<kIndex...>) {
  auto list = kKeys<Kernel>;
  // An array, since a fold over thousands of keys would pass the compilers' nesting limit.
  [[maybe_unused]] const bool done[] = {true, (instantiate<Kernel, kIndex>(list), true)...};
  return list;
}

template <class Kernel>
struct Templated {
  static constexpr auto kList =
      instantiate_all<Kernel>(std::make_index_sequence<kKeys<Kernel>.count>());
  static constexpr Table kTable = {kList.of, kList.count, true, kList.parameters};
};

}  // namespace tilewright::entry
