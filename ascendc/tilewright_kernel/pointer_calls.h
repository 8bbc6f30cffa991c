// Undocumented calls on raw pointers that public operators use. Each is its documented twin.
#pragma once

#include "tilewright_kernel/copy.h"
#include "tilewright_kernel/transpose.h"
#include "tilewright_kernel/vector.h"

namespace tilewright::abi {

template <class T>
AscendC::GlobalTensor<T> global_at(const T* pointer) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(const_cast<T*>(pointer));
  return tensor;
}

}  // namespace tilewright::abi

namespace AscendC {

template <class T>
void DataCopyGM2UBImpl(T* dst, const T* src, const DataCopyParams& params, TW_HERE) {
  DataCopy(tilewright::abi::tensor_at<T>(dst), tilewright::abi::global_at(src), params, site);
}

template <class T>
void DataCopyUB2GMImpl(T* dst, const T* src, const DataCopyParams& params, TW_HERE) {
  DataCopy(tilewright::abi::global_at(dst), tilewright::abi::tensor_at<T>(src), params, site);
}

template <class T, class Params = DataCopyExtParams, class Pad = DataCopyPadExtParams<T>>
void DataCopyPadGm2UBImpl(T* dst, const T* src, const Params& params, const Pad& pad, TW_HERE) {
  using namespace tilewright::abi;
  load_padded(tensor_at<T>(dst), global_at(src), params, pad, site);
}

template <class T, class Params = DataCopyExtParams>
void DataCopyPadUB2GMImpl(T* dst, const T* src, const Params& params, TW_HERE) {
  using namespace tilewright::abi;
  store_padded(global_at(dst), tensor_at<T>(src), params, site);
}

template <class T>
void DuplicateImpl(T* dst, tilewright::abi::Converted<T> value, int32_t count, TW_HERE) {
  Duplicate(tilewright::abi::tensor_at<T>(dst), value, count, site);
}

template <class T>
void TransDataTo5HDImpl(T* const* dst, T* const* src, const TransDataTo5HDParams& params, TW_HERE) {
  using namespace tilewright::abi;
  transpose_blocks([&](int i) { return tensor_at<T>(dst[i]); },
                   [&](int i) { return tensor_at<T>(src[i]); }, params, site);
}

}  // namespace AscendC

/// Lengths and gaps are in blocks.
inline void copy_ubuf_to_ubuf(void* dst, const void* src, uint8_t /*stream*/, uint16_t rows,
                              uint16_t length, uint16_t src_gap, uint16_t dst_gap, TW_HERE) {
  using namespace tilewright::abi;
  copy_blocks(tensor_at<uint8_t>(dst), tensor_at<uint8_t>(src),
              rows_of({rows, length, src_gap, dst_gap}), site);
}

/// WholeReduceSum under the mask register.
template <class T>
void vcadd(T* dst, const T* src, uint8_t repeats, uint16_t dst_stride, uint16_t block_stride,
           uint16_t repeat_stride, bool into_register = false, TW_HERE) {
  using namespace tilewright::abi;
  if (into_register) tw_feature_not_modelled(Feature::SumIntoAccumulator, site);
  AscendC::WholeReduceSum<T, false>(tensor_at<T>(dst), tensor_at<T>(src), AscendC::MASK_PLACEHOLDER,
                                    repeats, dst_stride, block_stride, repeat_stride,
                                    AscendC::ReduceOrder::ORDER_ONLY_VALUE, site);
}

/// In the order of ReduceOrder.
enum class Order_t : uint8_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

#define TILEWRIGHT_RAW_EXTREMUM(name, Twin)                                                    \
  template <class T>                                                                           \
  void name(T* dst, const T* src, uint8_t repeats, uint16_t dst_stride, uint16_t block_stride, \
            uint16_t repeat_stride, Order_t order, TW_HERE) {                                  \
    using namespace tilewright::abi;                                                           \
    AscendC::Twin<T, false>(tensor_at<T>(dst), tensor_at<T>(src), AscendC::MASK_PLACEHOLDER,   \
                            repeats, dst_stride, block_stride, repeat_stride,                  \
                            static_cast<AscendC::ReduceOrder>(order), site);                   \
  }
TILEWRIGHT_RAW_EXTREMUM(vcmax, WholeReduceMax)
TILEWRIGHT_RAW_EXTREMUM(vcmin, WholeReduceMin)
#undef TILEWRIGHT_RAW_EXTREMUM

// Raw instructions that operators keep in helpers for other chips. They are refused when reached.
#define TILEWRIGHT_REFUSE(name) tw_not_modelled(#name, ::tilewright::Site::here())
#define scatter_vnchwconv_b16(...) TILEWRIGHT_REFUSE(scatter_vnchwconv_b16)
#define set_va_reg_sb(...) TILEWRIGHT_REFUSE(set_va_reg_sb)
#define v4dtrans(...) TILEWRIGHT_REFUSE(v4dtrans)
#define vector_dup(...) TILEWRIGHT_REFUSE(vector_dup)
#define vor(...) TILEWRIGHT_REFUSE(vor)
#define vtranspose(...) TILEWRIGHT_REFUSE(vtranspose)
