// What the device compiler itself provides: qualifiers, macros, and names outside any namespace.
#pragma once

#include <cfloat>
#include <climits>

#include "tilewright_abi/control.h"
#include "tilewright_kernel/number_types.h"

#define __global__
#define __aicore__
#define __host__
#define __host_aicore__
#define __vector__
#define __gm__
#define __ubuf__
#define __local_mem__
#define __forceinline__ inline
#define __schedmode__(mode)
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __bf16 bfloat16_t
#define GM_ADDR __gm__ uint8_t*

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

// <cmath> is not included, because operators are named after its functions.
#ifndef INFINITY
#define INFINITY (__builtin_inff())
#endif
#ifndef NAN
#define NAN (__builtin_nanf(""))
#endif

namespace AscendC {
constexpr int32_t MIX = 0;
constexpr int32_t AIC = 1;
constexpr int32_t AIV = 2;
}  // namespace AscendC

/// Every core is a vector core.
constexpr int32_t g_coreType = AscendC::AIV;
#define ASCEND_IS_AIV constexpr(g_coreType == AscendC::AIV)
#define ASCEND_IS_AIC constexpr(g_coreType == AscendC::AIC)
#define ASCEND_IS_NOT_AIV constexpr(g_coreType != AscendC::AIV)
#define ASCEND_IS_NOT_AIC constexpr(g_coreType != AscendC::AIC)

enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
};

namespace tilewright::abi {

inline void declare_kernel_type(KernelMetaType type, bool for_key, bool applies,
                                Site site = Site::here()) {
  if (!applies) return;
  const bool has_cube_cores = type == KERNEL_TYPE_AIC_ONLY || type == KERNEL_TYPE_MIX_AIC_1_0 ||
                              type == KERNEL_TYPE_MIX_AIC_1_1 || type == KERNEL_TYPE_MIX_AIC_1_2;
  if (has_cube_cores) tw_feature_not_modelled(Feature::CubeKernelType, site);
  tw_kernel_type(type == KERNEL_TYPE_AIV_ONLY, for_key, site);
}

/// A built-in variable. It is no macro, because operators give the same names to their own.
template <CoreQuery kWhat>
struct CoreVariable {
  operator int64_t() const { return tw_query(kWhat); }
};

template <class T>
inline constexpr bool is_number = std::is_convertible_v<T, double>;

/// The type of `a + b`, except that two numbers of one type keep it.
template <class A, class B>
using Common = std::conditional_t<std::is_same_v<A, B> && std::is_convertible_v<int, A>, A,
                                  decltype(std::declval<A>() + std::declval<B>())>;

}  // namespace tilewright::abi

#define KERNEL_TASK_TYPE_DEFAULT(type) ::tilewright::abi::declare_kernel_type(type, false, true)
#define KERNEL_TASK_TYPE(key, type)       \
  ::tilewright::abi::declare_kernel_type( \
      type, true, tw_query(::tilewright::abi::CoreQuery::TilingKey) == static_cast<int64_t>(key))

inline constexpr tilewright::abi::CoreVariable<tilewright::abi::CoreQuery::BlockIndex> block_idx;
inline constexpr tilewright::abi::CoreVariable<tilewright::abi::CoreQuery::BlockCount> block_num;

inline int64_t get_block_idx() { return block_idx; }
inline int64_t get_block_num() { return block_num; }
inline int64_t get_subblockid() { return 0; }
inline int64_t get_subblockdim() { return 1; }

// The empty pack makes each of these lose to a function of the same name that an operator or the
// standard library declares.

template <class A, class B, class... None,
          class = std::enable_if_t<tilewright::abi::is_number<A> && sizeof...(None) == 0>>
constexpr tilewright::abi::Common<A, B> min(A a, B b, None... /*none*/) {
  using Result = tilewright::abi::Common<A, B>;
  return static_cast<Result>(b) < static_cast<Result>(a) ? static_cast<Result>(b)
                                                         : static_cast<Result>(a);
}

template <class A, class B, class... None,
          class = std::enable_if_t<tilewright::abi::is_number<A> && sizeof...(None) == 0>>
constexpr tilewright::abi::Common<A, B> max(A a, B b, None... /*none*/) {
  using Result = tilewright::abi::Common<A, B>;
  return static_cast<Result>(a) < static_cast<Result>(b) ? static_cast<Result>(b)
                                                         : static_cast<Result>(a);
}

template <class T, class... None, class = std::enable_if_t<sizeof...(None) == 0>>
constexpr tilewright::abi::Common<T, T> abs(T value, None... /*none*/) {
  using Result = tilewright::abi::Common<T, T>;
  return value <= 0 ? static_cast<Result>(0 - value) : static_cast<Result>(value);
}

template <class T, class... None, class = std::enable_if_t<sizeof...(None) == 0>>
tilewright::abi::Common<T, T> sqrt(T value, None... /*none*/) {
  return static_cast<tilewright::abi::Common<T, T>>(__builtin_sqrt(static_cast<double>(value)));
}
