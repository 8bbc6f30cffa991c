// The kernel of ScalarAdd: y = x + 1, with one GetValue and one SetValue for each element.
#include "kernel_operator.h"
#include "scalar_add_tiling.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void scalar_add(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                 GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ScalarAddTilingData);
  GET_TILING_DATA(tiling_data, tiling);
  GlobalTensor<float> source;
  GlobalTensor<float> result;
  source.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  result.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
  TPipe pipe;
  TQue<TPosition::VECIN, 1> loads;
  TQue<TPosition::VECOUT, 1> stores;
  pipe.InitBuffer(loads, 2, tiling_data.plan.tile_length * sizeof(float));
  pipe.InitBuffer(stores, 2, tiling_data.plan.tile_length * sizeof(float));

  for (const tilewright::Tile tile : tilewright::tiles_of(tiling_data.plan, GetBlockIdx())) {
    const DataCopyExtParams whole{1, static_cast<uint32_t>(tile.length * sizeof(float)), 0, 0, 0};
    LocalTensor<float> in = loads.AllocTensor<float>();
    DataCopyPad(in, source[tile.offset], whole, DataCopyPadExtParams<float>());
    loads.EnQue(in);
    in = loads.DeQue<float>();
    LocalTensor<float> out = stores.AllocTensor<float>();
    for (uint32_t index = 0; index < tile.length; ++index)
      out.SetValue(index, in.GetValue(index) + 1.0F);
    loads.FreeTensor(in);
    stores.EnQue(out);
    DataCopyPad(result[tile.offset], stores.DeQue<float>(), whole);
    stores.FreeTensor(out);
  }
}
