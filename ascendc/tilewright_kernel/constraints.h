// How the headers tell of a call that breaks a constraint in its documentation, or that the
// vendor's headers would not compile.
#pragma once

#include <cstdint>
#include <type_traits>

#include "tilewright_abi/control.h"
#include "tilewright_kernel/number_types.h"

/// An overload that the vendor's headers lack has one of these among its template arguments. The
/// build finds the calls of such overloads by their mangled names.
namespace tilewright::rejected {

struct OtherScalar;
struct ConstObject;
struct BufferCount;
struct OtherDepth;

/// For a number of type U beside tensors of T. The vendor's calls deduce one type from both.
template <class T, class U>
using IfOtherScalar =
    std::enable_if_t<!std::is_same_v<T, U> && (std::is_arithmetic_v<U> || std::is_same_v<U, half>),
                     OtherScalar>;

template <bool kSuitsDepth>
using UnlessDepthSuits = std::conditional_t<kSuitsDepth, void, OtherDepth>;

}  // namespace tilewright::rejected

namespace tilewright::abi {

inline void require_range(const char* call, const char* field, int64_t value, int64_t least,
                          int64_t most, Site site) {
  if (value < least || value > most) tw_out_of_range(call, field, value, least, most, site);
}

inline void require_multiple(const char* call, const char* field, int64_t value, int64_t multiple,
                             Site site) {
  if (value % multiple != 0) tw_not_multiple(call, field, value, multiple, site);
}

}  // namespace tilewright::abi
