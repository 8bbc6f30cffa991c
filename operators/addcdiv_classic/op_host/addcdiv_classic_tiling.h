// The tiling data of AddcdivClassic: the classic fields, and the attribute.
#ifndef ADDCDIV_CLASSIC_TILING_H_
#define ADDCDIV_CLASSIC_TILING_H_

#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(AddcdivClassicTilingData)
TILING_DATA_FIELD_DEF(float, value);
// Tiling key 1: every core has the same share.
TILING_DATA_FIELD_DEF(uint32_t, blockLength);
TILING_DATA_FIELD_DEF(uint32_t, tileNum);
TILING_DATA_FIELD_DEF(uint32_t, tileLength);
TILING_DATA_FIELD_DEF(uint32_t, lasttileLength);
// Tiling key 2: the former cores have one block more than the tail cores.
TILING_DATA_FIELD_DEF(uint32_t, formerNum);
TILING_DATA_FIELD_DEF(uint32_t, formerLength);
TILING_DATA_FIELD_DEF(uint32_t, formertileNum);
TILING_DATA_FIELD_DEF(uint32_t, formertileLength);
TILING_DATA_FIELD_DEF(uint32_t, formerlasttileLength);
TILING_DATA_FIELD_DEF(uint32_t, tailNum);
TILING_DATA_FIELD_DEF(uint32_t, tailLength);
TILING_DATA_FIELD_DEF(uint32_t, tailtileNum);
TILING_DATA_FIELD_DEF(uint32_t, tailtileLength);
TILING_DATA_FIELD_DEF(uint32_t, taillasttileLength);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(AddcdivClassic, AddcdivClassicTilingData)

}  // namespace optiling

#endif  // ADDCDIV_CLASSIC_TILING_H_
