// AscendC::Std, the device's small standard library.
#pragma once

#include <limits>
#include <type_traits>
#include <utility>

#include "tilewright_kernel/keywords.h"

namespace AscendC {

template <class A, class B>
struct IsSameType : std::is_same<A, B> {};

template <class T, class... Allowed>
constexpr bool SupportType() {
  return (std::is_same_v<T, Allowed> || ...);
}

template <bool kCondition, class Then, class Else>
struct Conditional : std::conditional<kCondition, Then, Else> {};

namespace Std {

using ::abs, ::max, ::min, ::sqrt;

using std::add_const, std::add_cv, std::add_pointer, std::add_volatile;
using std::add_const_t, std::add_cv_t, std::add_pointer_t, std::add_volatile_t;
using std::add_lvalue_reference, std::add_rvalue_reference;
using std::add_lvalue_reference_t, std::add_rvalue_reference_t;
using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::conditional, std::conditional_t, std::decay, std::decay_t;
using std::declval, std::forward, std::move;
using std::enable_if, std::enable_if_t;
using std::index_sequence, std::integer_sequence, std::make_index_sequence;
using std::is_array, std::is_base_of, std::is_const, std::is_convertible, std::is_integral;
using std::is_array_v, std::is_base_of_v, std::is_const_v, std::is_convertible_v;
using std::is_integral_v, std::is_pointer_v, std::is_reference_v, std::is_same_v, std::is_void_v;
using std::is_pointer, std::is_reference, std::is_same, std::is_void;
using std::remove_const, std::remove_cv, std::remove_pointer, std::remove_volatile;
using std::remove_const_t, std::remove_cv_t, std::remove_pointer_t, std::remove_volatile_t;
using std::remove_reference, std::remove_reference_t;

template <size_t kValue>
using Int = integral_constant<size_t, kValue>;

template <class T>
inline constexpr bool is_floating_point_v =
    SupportType<remove_cv_t<T>, half, bfloat16_t, float, double, long double>();

template <class T>
struct is_floating_point : bool_constant<is_floating_point_v<T>> {};

template <class... Types>
struct tuple {};

template <class First, class... Rest>
struct tuple<First, Rest...> {
  tuple() = default;
  constexpr tuple(const First& head, const Rest&... tail) : first(head), rest(tail...) {}

  First first{};
  tuple<Rest...> rest;
};

template <class... Types>
constexpr tuple<Types...> make_tuple(Types... values) {
  return {values...};
}

template <size_t kIndex, class Tuple, class = decltype(declval<Tuple>().rest)>
constexpr auto& get(Tuple&& values) {
  if constexpr (kIndex == 0) {
    return values.first;
  } else {
    return get<kIndex - 1>(values.rest);
  }
}

}  // namespace Std
}  // namespace AscendC
