// Takes values from x to y in several ways, for the tests of `run --why` and `run --debug`.
#include "kernel_operator.h"

using namespace AscendC;

struct RelayTiling {
  int64_t path;
};

#define THEN(call) \
  call;            \
  PipeBarrier<PIPE_ALL>()

extern "C" __global__ __aicore__ void relay(GM_ADDR x_gm, GM_ADDR y_gm, GM_ADDR workspace,
                                            GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(RelayTiling, data, tiling);
  GlobalTensor<half> x;
  GlobalTensor<float> y, shared;
  x.SetGlobalBuffer((__gm__ half*)x_gm, 256);
  y.SetGlobalBuffer((__gm__ float*)y_gm);
  shared.SetGlobalBuffer((__gm__ float*)GetUserWorkspace(workspace));
  TPipe pipe;
  TBuf<> narrow, wide, bits, sums, table;
  pipe.InitBuffer(narrow, 512);
  pipe.InitBuffer(wide, 1024);
  pipe.InitBuffer(bits, 32);
  pipe.InitBuffer(sums, 32);
  pipe.InitBuffer(table, 32);
  LocalTensor<half> loaded = narrow.Get<half>();
  LocalTensor<float> values = wide.Get<float>();
  LocalTensor<uint8_t> mask = bits.Get<uint8_t>();
  LocalTensor<float> result = sums.Get<float>();
  const int core = GetBlockIdx();

  THEN(DataCopy(loaded, x, 256));
  THEN(Cast(values, loaded, RoundMode::CAST_NONE, 256));
  if (data.path == 0) {
    // Core 1 sums each row's values below 200, and core 0 triples the sums.
    if (core == 1) {
      THEN(CompareScalar(mask, values, 200.0f, CMPMODE::LT, 256));
      THEN(Select(values, mask, values, -1.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 256));
      THEN(Duplicate(result, 0.0f, 8));
      THEN(WholeReduceSum(result, values, 64, 4, 1, 1, 8));
      THEN(DataCopy(shared, result, 8));
    }
    SyncAll();
    THEN(DataCopy(result, shared, 8));
    THEN(Muls(result, result, 3.0f, 8));
  } else if (data.path == 1) {
    LocalTensor<uint32_t> offsets = table.Get<uint32_t>();
    for (uint32_t i = 0; i < 8; ++i) offsets.SetValue(i, i * 10 * sizeof(float));
    PipeBarrier<PIPE_ALL>();
    THEN(Gather(result, values, offsets, 0, 8));
  } else if (data.path == 2) {
    THEN(Duplicate(result, 0.5f, 8));
    for (int i = 0; i < 32; ++i) {
      THEN(Add(result, result, values[i * 8], 8));
    }
  } else if (data.path == 3) {
    // Six lanes are written, and eight are used.
    THEN(Abs(result, values, 6));
    printf("core %d ", core);
    printf("has\n");
    DumpTensor(result, 1, 8);
    THEN(Adds(result, result, 1.0f, 8));
  } else if (data.path == 4) {
    auto* raw = reinterpret_cast<__ubuf__ float*>(result.GetPhyAddr());
    for (int i = 0; i < 8; ++i) raw[i] = values.GetValue(i) + 7;
    PipeBarrier<PIPE_ALL>();
  } else if (data.path == 5) {
    for (int i = 0; i < 8; ++i) {
      const int start = i == 5 && core == 1 ? 3 : 0;
      THEN(Abs(result, values[start], 8));
    }
  } else if (data.path == 6) {
    THEN(Duplicate(result, 0.5f, 8));
    for (int i = 0; i < 20; ++i) result.SetValue(0, result.GetValue(0) + values.GetValue(i + 1));
    PipeBarrier<PIPE_ALL>();
  } else if (data.path == 7) {
    // An integer call copies floats, and x is changed in place.
    THEN(Adds(result.ReinterpretCast<int32_t>(), values.ReinterpretCast<int32_t>(), 0, 8));
    SyncAll();
    if (core == 0) DataCopy(x, loaded[16], 16);
  }
  if (core == 0) DataCopy(y, result, 8);
}
