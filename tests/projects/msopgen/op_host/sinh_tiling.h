// Tiling data with every kind of field, and a struct of its own for key 2.
#include "register/tilingdata_base.h"
#include "tiling/tiling_api.h"

namespace optiling {
constexpr int kDims = 3;

BEGIN_TILING_DATA_DEF(Inner)
TILING_DATA_FIELD_DEF(int16_t, small);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(InnerOp, Inner)

BEGIN_TILING_DATA_DEF(SinhTilingData)
TILING_DATA_FIELD_DEF(uint8_t, flag);
TILING_DATA_FIELD_DEF(int64_t, total);
TILING_DATA_FIELD_DEF_ARR(int32_t, kDims, dims);
TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
TILING_DATA_FIELD_DEF(float, scale);
TILING_DATA_FIELD_DEF_STRUCT(SoftMaxTiling, softmax);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Sinh, SinhTilingData)

BEGIN_TILING_DATA_DEF(ShortTilingData)
TILING_DATA_FIELD_DEF(int32_t, divisor);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Sinh_2, ShortTilingData)
}  // namespace optiling
