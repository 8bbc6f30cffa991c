// Each core keeps a block in the workspace, which is sized for 40 of them.
#include "doubler.h"

extern "C" __global__ __aicore__ void small_workspace(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                      GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  k.Run();
  GlobalTensor<float> marks;
  marks.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(workspace));
  LocalTensor<float> mark = k.out.AllocTensor<float>();
  Duplicate(mark, 1.0F, kBlock);
  k.out.EnQue(mark);
  mark = k.out.DeQue<float>();
  DataCopy(marks[GetBlockIdx() * kBlock], mark, kBlock);
  k.out.FreeTensor(mark);
}
