// What the build puts in place of `<<<>>>`, and around the body of each kernel of a host program.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <type_traits>
#include <utility>

#include "kernel_operator.h"
#include "tilewright_abi/program.h"

namespace tilewright::program {

template <class T>
abi::Value value_of(const T& argument) {
  using Form = abi::Value::Form;
  if constexpr (std::is_pointer_v<T>) {
    using Element = std::remove_cv_t<std::remove_pointer_t<T>>;
    // GM_ADDR is a pointer to uint8_t, whatever it leads to.
    if constexpr (std::is_arithmetic_v<Element> && !std::is_same_v<Element, uint8_t>) {
      return {&argument, sizeof(T), Form::Pointer, abi::dtype_of<Element>};
    }
    return {&argument, sizeof(T), Form::Pointer, DType::None};
  } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, half> ||
                       std::is_same_v<T, bfloat16_t>) {
    return {&argument, sizeof(T), Form::Number, abi::dtype_of<T>};
  } else {
    return {&argument, sizeof(T), Form::Struct, DType::None};
  }
}

/// The second value is a pointer in older code, and now the bytes of dynamic UB. Neither is used.
template <class Unused = int>
void configure(uint32_t blocks, const Unused& /*unused*/ = 0, void* stream = nullptr) {
  tw_configure(abi::LaunchForm::Stream, blocks, stream);
}

template <class Grid, class Threads, class Unused>
void configure(const Grid& /*grid*/, const Threads& /*threads*/, const Unused& /*unused*/,
               void* stream) {
  tw_configure(abi::LaunchForm::Threads, 1, stream);
}

/// Each core gets a copy of `body`, which holds the kernel's arguments.
template <class Body, class... Arguments>
void launch(const abi::Function& kernel, const Body& body, const Arguments&... arguments) {
  const abi::Value values[] = {value_of(arguments)..., {}};
  const auto call = [](const void* closure) { Body (*static_cast<const Body*>(closure))(); };
  tw_launch(&kernel, values, sizeof...(arguments), call, &body);
}

template <class T>
void skip_system_workspace(T* const& workspace) {
  const int64_t skipped = tw_take_workspace(workspace);
  const_cast<T*&>(workspace) = (T*)((uint8_t*)workspace + skipped);
}

/// aclrtlaunch_KERNEL takes each pointer as `void*`, and each struct by its address.
struct Untyped {
  const void* address;

  template <class T, class = std::enable_if_t<std::is_pointer_v<T> || std::is_class_v<T>>>
  T as() const {
    if constexpr (std::is_pointer_v<T>) {
      return (T)address;
    } else {
      return *static_cast<const T*>(address);
    }
  }
};

template <class Parameter, class Passed>
Parameter typed(Passed passed) {
  if constexpr (std::is_same_v<Passed, const void*>) {
    return Untyped{passed}.as<Parameter>();
  } else {
    return passed;
  }
}

template <class... Parameters, class... Passed>
uint32_t launch_untyped(void (*kernel)(Parameters...), uint32_t blocks, void* stream,
                        Passed... passed) {
  configure(blocks, 0, stream);
  kernel(typed<std::decay_t<Parameters>>(passed)...);
  return 0;
}

/// Initialises the reference that stands for a local `__ubuf__` array.
struct UbArray {
  int rank;
  Site site;

  template <class Array, class = std::enable_if_t<std::is_array_v<Array>>>
  operator Array&() const {
    return *reinterpret_cast<Array*>(tw_ub_array(sizeof(Array), rank, site));
  }
};

template <class... Arguments>
void enter_run_kernel(const abi::Function& function, const Arguments&... arguments) {
  const abi::Value values[] = {value_of(arguments)..., {}};
  tw_enter_run_kernel(&function, values, sizeof...(arguments));
}

template <class Parameter>
Parameter given_as(const abi::Given& given) {
  using T = std::decay_t<Parameter>;
  if constexpr (std::is_reference_v<Parameter>) {
    return *(T*)given.pointer;
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return static_cast<T>(given.integer);
  } else if constexpr (std::is_pointer_v<T> ||
                       (std::is_class_v<T> && !std::is_constructible_v<T, float>)) {
    return Untyped{given.pointer}.as<T>();
  } else {
    return static_cast<T>(given.real);
  }
}

template <class Result, class... Parameters, size_t... kIndex>
void call_with(Result (*function)(Parameters...), const abi::Given* given,
               std::index_sequence<kIndex...> /*indices*/) {
  function(given_as<Parameters>(given[kIndex])...);
}

template <class Result, class... Parameters>
void call_run_kernel(Result (*function)(Parameters...), const abi::Given* given) {
  call_with(function, given, std::index_sequence_for<Parameters...>());
}

/// `assert`, which the host's code and the kernels share.
template <class... Args>
[[noreturn]] void fail_assertion(Site site, const char* condition, const Args&... args) {
  if (tw_in_kernel()) abi::fail_assertion(site, condition, args...);
  std::fprintf(stderr, "%s:%d: Assertion `%s' failed.\n", site.file, site.line, condition);
  std::abort();
}

}  // namespace tilewright::program

namespace tilewright::entry {

[[noreturn]] inline void program_fault(bool division, Site site) {
  if (!tw_in_kernel()) tw_host_fault(division, site);
  division ? tw_divided_by_zero(site) : tw_missing_return(site);
  __builtin_unreachable();
}

}  // namespace tilewright::entry
