// Core 0 copies x to y and w to z, as bytes, so one build serves every type.
#include "kernel_operator.h"
#include "probe_tiling.h"

using namespace AscendC;

constexpr int64_t kTile = 8192;
// The values of the attribute `mistake`.
constexpr int64_t kStoreWholeTiles = 1;
constexpr int64_t kLoadWholeBlocks = 2;

extern "C" __global__ __aicore__ void probe(GM_ADDR x, GM_ADDR w, GM_ADDR y, GM_ADDR z,
                                            GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ProbeTiling);
  GET_TILING_DATA(data, tiling);
  if (GetBlockIdx() != 0) return;
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, kTile);
  const LocalTensor<uint8_t> tile = buffer.Get<uint8_t>();
  Duplicate(buffer.Get<uint16_t>(), uint16_t{0}, kTile / 2);
  PipeBarrier<PIPE_ALL>();
  for (int i = 0; i < 2; ++i) {
    GlobalTensor<uint8_t> from;
    GlobalTensor<uint8_t> to;
    from.SetGlobalBuffer(i == 0 ? x : w);
    to.SetGlobalBuffer(i == 0 ? y : z);
    for (int64_t at = 0; at < data.bytes; at += kTile) {
      const uint32_t count = data.bytes - at < kTile ? data.bytes - at : kTile;
      const uint32_t loaded = data.mistake == kLoadWholeBlocks ? (count + 31) / 32 * 32 : count;
      const uint32_t stored = data.mistake == kStoreWholeTiles ? kTile : count;
      DataCopyPad(tile, from[at], DataCopyExtParams{1, loaded, 0, 0, 0},
                  DataCopyPadExtParams<uint8_t>{false, 0, 0, 0});
      PipeBarrier<PIPE_ALL>();
      DataCopyPad(to[at], tile, DataCopyExtParams{1, stored, 0, 0, 0});
      PipeBarrier<PIPE_ALL>();
    }
  }
}
