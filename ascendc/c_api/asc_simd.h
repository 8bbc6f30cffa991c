// The C API's copies, flags and elementwise calls. Each is its twin of the C++ API, on pointers.
#pragma once

#include "kernel_operator.h"

inline void asc_init(TW_HERE) { AscendC::InitSocState(site); }
inline int64_t asc_get_block_idx() { return AscendC::GetBlockIdx(); }
inline int64_t asc_get_block_num() { return AscendC::GetBlockNum(); }
inline int64_t asc_get_sub_block_id() { return AscendC::GetSubBlockIdx(); }
inline int64_t asc_get_sub_block_num() { return AscendC::GetSubBlockNum(); }
inline int64_t asc_get_system_cycle() { return AscendC::GetSystemCycle(); }

inline void asc_sync(TW_HERE) { pipe_barrier(PIPE_ALL, site); }
inline void asc_sync_pipe(pipe_t pipe, TW_HERE) { pipe_barrier(pipe, site); }
inline void asc_sync_notify(pipe_t from, pipe_t to, int32_t id, TW_HERE) {
  set_flag(from, to, id, site);
}
inline void asc_sync_wait(pipe_t from, pipe_t to, int32_t id, TW_HERE) {
  wait_flag(from, to, id, site);
}

inline void asc_set_mask_count(TW_HERE) { AscendC::SetMaskCount(site); }
inline void asc_set_mask_norm(TW_HERE) { AscendC::SetMaskNorm(site); }
inline void asc_set_vector_mask(uint64_t high, uint64_t low, TW_HERE) {
  AscendC::SetVectorMask<half>(high, low, site);
}

namespace tilewright::abi {

/// The copies take `void*` too, and then move bytes.
template <class T>
using Copied = std::conditional_t<std::is_void_v<T>, uint8_t, std::remove_cv_t<T>>;

template <class T>
auto in_ub(T* pointer) {
  return tensor_at<Copied<T>>(pointer);
}

template <class T>
auto in_gm(T* pointer) {
  return global_at(static_cast<const Copied<T>*>(pointer));
}

}  // namespace tilewright::abi

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TW_UB(pointer) ::tilewright::abi::in_ub(pointer)
#define TW_GM(pointer) ::tilewright::abi::in_gm(pointer)

/// The count form, and the same followed by a wait for all pipes.
#define TW_C_COUNTED(name, parameters, ...)                         \
  template <class T, class U = T>                                   \
  void name(TW_UNWRAP parameters, uint32_t count, TW_HERE) {        \
    __VA_ARGS__;                                                    \
  }                                                                 \
  template <class T, class U = T>                                   \
  void name##_sync(TW_UNWRAP parameters, uint32_t count, TW_HERE) { \
    __VA_ARGS__;                                                    \
    asc_sync(site);                                                 \
  }

/// A count is in bytes. Lengths and gaps are in blocks.
#define TW_C_COPY(name, TO, FROM)                                                               \
  template <class T, class U>                                                                   \
  void name(T* dst, U* src, uint16_t rows, uint16_t length, uint16_t src_gap, uint16_t dst_gap, \
            TW_HERE) {                                                                          \
    using namespace tilewright::abi;                                                            \
    copy_blocks(TO(dst), FROM(src), rows_of({rows, length, src_gap, dst_gap}), site);           \
  }                                                                                             \
  TW_C_COUNTED(name, (T * dst, U * src), name(dst, src, 1, count / 32, 0, 0, site))

TW_C_COPY(asc_copy_gm2ub, TW_UB, TW_GM)
TW_C_COPY(asc_copy_ub2gm, TW_GM, TW_UB)
TW_C_COPY(asc_copy_ub2ub, TW_UB, TW_UB)

TW_C_COUNTED(asc_copy_gm2ub_align, (T * dst, const T* src),
             AscendC::DataCopyPad(TW_UB(dst), TW_GM(src),
                                  AscendC::DataCopyExtParams(1, count, 0, 0, 0),
                                  AscendC::DataCopyPadExtParams<T>(), site))
TW_C_COUNTED(asc_copy_ub2gm_align, (T * dst, const T* src),
             AscendC::DataCopyPad(TW_GM(dst), TW_UB(src),
                                  AscendC::DataCopyExtParams(1, count, 0, 0, 0), site))

// The forms with repeats work under the mask register.
#define TW_C_BINARY(name, Twin)                                                              \
  TW_C_COUNTED(name, (T * dst, const T* src0, const T* src1),                                \
               AscendC::Twin(TW_UB(dst), TW_UB(src0), TW_UB(src1), int32_t(count), site))    \
  template <class T>                                                                         \
  void name(T* dst, const T* src0, const T* src1, uint8_t repeats, uint8_t dst_block,        \
            uint8_t src0_block, uint8_t src1_block, uint8_t dst_repeat, uint8_t src0_repeat, \
            uint8_t src1_repeat, TW_HERE) {                                                  \
    AscendC::Twin<T, false>(                                                                 \
        TW_UB(dst), TW_UB(src0), TW_UB(src1), AscendC::MASK_PLACEHOLDER, repeats,            \
        {dst_block, src0_block, src1_block, dst_repeat, src0_repeat, src1_repeat}, site);    \
  }

/// `more` are the parameters after `src`, and the rest pass them on.
#define TW_C_ONE_SOURCE(name, Twin, more, ...)                                              \
  TW_C_COUNTED(name, (T * dst, const T* src TW_UNWRAP more),                                \
               AscendC::Twin(TW_UB(dst), TW_UB(src), __VA_ARGS__ int32_t(count), site))     \
  template <class T>                                                                        \
  void name(T* dst, const T* src TW_UNWRAP more, uint8_t repeats, uint16_t dst_block,       \
            uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat, TW_HERE) {        \
    AscendC::Twin<T, false>(TW_UB(dst), TW_UB(src), __VA_ARGS__ AscendC::MASK_PLACEHOLDER,  \
                            repeats, {dst_block, src_block, dst_repeat, src_repeat}, site); \
  }
#define TW_C_UNARY(name, Twin) TW_C_ONE_SOURCE(name, Twin, (), )
#define TW_C_SCALAR(name, Twin) TW_C_ONE_SOURCE(name, Twin, (, TW_SCALAR(T) value), value, )
// NOLINTEND(bugprone-macro-parentheses)

TW_C_BINARY(asc_add, Add)
TW_C_BINARY(asc_sub, Sub)
TW_C_BINARY(asc_mul, Mul)
TW_C_BINARY(asc_div, Div)
TW_C_BINARY(asc_max, Max)
TW_C_BINARY(asc_min, Min)
TW_C_BINARY(asc_and, And)
TW_C_BINARY(asc_or, Or)
TW_C_BINARY(asc_add_relu, AddRelu)
TW_C_BINARY(asc_sub_relu, SubRelu)

TW_C_UNARY(asc_abs, Abs)
TW_C_UNARY(asc_exp, Exp)
TW_C_UNARY(asc_log, Ln)
TW_C_UNARY(asc_not, Not)
TW_C_UNARY(asc_rcp, Reciprocal)
TW_C_UNARY(asc_relu, Relu)
TW_C_UNARY(asc_rsqrt, Rsqrt)
TW_C_UNARY(asc_sqrt, Sqrt)

TW_C_SCALAR(asc_add_scalar, Adds)
TW_C_SCALAR(asc_mul_scalar, Muls)
TW_C_SCALAR(asc_max_scalar, Maxs)
TW_C_SCALAR(asc_min_scalar, Mins)
TW_C_SCALAR(asc_leakyrelu, LeakyRelu)

TW_C_COUNTED(asc_duplicate, (T * dst, TW_SCALAR(T) value),
             AscendC::Duplicate(TW_UB(dst), value, int32_t(count), site))
