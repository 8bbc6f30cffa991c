// Modes that outlast a call, SyncAll's conditions, and kernels without automatic synchronisation.
#include "fixture.h"

namespace tilewright::testing {
namespace {

using AscendC::HardEvent;
using AscendC::TPosition;

template <HardEvent kEvent>
void order_pipes() {
  AscendC::SetFlag<kEvent>(0);
  AscendC::WaitFlag<kEvent>(0);
}

sanitize::TestBed bed_without_auto_sync() {
  sanitize::TestBed bed = bed_of(64);
  bed.auto_sync = false;
  return bed;
}

TEST(Modes, MustBeOffWhenTheKernelEnds) {
  expect_twins(bed_of(8), "warning state-left-on", [](Kernel& k, bool faulty) {
    k.forward(0, 8);
    AscendC::SetAtomicAdd<float>();
    if (!faulty) AscendC::SetAtomicNone();
  });
  expect_twins(bed_of(8), "warning state-left-on", [](Kernel& k, bool faulty) {
    k.forward(0, 8);
    AscendC::SetMaskCount();
    if (!faulty) AscendC::SetMaskNorm();
  });
  expect_twins(bed_of(8), "warning state-left-on", [](Kernel& k, bool faulty) {
    k.forward(0, 8);
    AscendC::SetCtrlSpr<48, 48>(faulty ? 0 : 1);
  });
}

TEST(Modes, APlainStoreInheritsTheAtomicModeOfTheTileBefore) {
  expect_twins(bed_of(16), "error uninitialized-output", [](Kernel& k, bool faulty) {
    for (const int at : {0, 8}) {
      k.forward(at, 8);
      AscendC::SetAtomicAdd<float>();
      AscendC::DataCopy(k.y[at], k.a, 8);
      Kernel::settle();
      if (!faulty || at == 8) AscendC::SetAtomicNone();
    }
  });
}

TEST(Modes, CounterModeIgnoresRepeats) {
  expect_twins(bed_of(128), "warning truncated-operation", [](Kernel& k, bool faulty) {
    Kernel::load(k.a, k.x, 128);
    if (faulty) AscendC::SetMaskCount();
    AscendC::Abs(k.a, k.a, 64, 2, {});
    AscendC::SetMaskNorm();
    Kernel::store(k.y, k.a, 128);
  });
}

TEST(SyncAll, TheHardwareBarrierNeedsAMixedKernelType) {
  expect_twins(bed_of(16, 2), "warning invalid-launch", [](Kernel& k, bool faulty) {
    KERNEL_TASK_TYPE(faulty ? 1 : 0, KERNEL_TYPE_MIX_AIV_1_0);
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    AscendC::SyncAll();
    k.forward(k.core * 8, 8);
  });
}

TEST(SyncAll, TheSoftwareBarrierNeedsRoomAndZeros) {
  const auto verdict_with = [](int gm_start, int ub_start, bool cleared) {
    return verdict(run(bed_of(32, 4), [&](Kernel& k) {
      if (cleared && k.core == 0) AscendC::InitGlobalMemory(k.workspace, 1024, 0);
      AscendC::SyncAll(k.workspace[gm_start].ReinterpretCast<int32_t>(),
                       k.b[ub_start].ReinterpretCast<int32_t>());
      k.forward(k.core * 8, 8);
    }));
  };
  EXPECT_EQ(verdict_with(1024 - 32, 256 - 32, true), "");
  EXPECT_EQ(verdict_with(1024 - 8, 0, true), "error gm-out-of-bounds");
  EXPECT_EQ(verdict_with(0, 256 - 24, true), "error ub-out-of-bounds");
  EXPECT_EQ(verdict_with(0, 0, false), "error deadlock");
}

TEST(AutoSyncOff, DependentVectorCallsNeedABarrier) {
  const auto kernel = [](Kernel& k, bool faulty) {
    Kernel::load(k.a, k.x, 64);
    AscendC::Abs(k.b, k.a, 64);
    if (!faulty) AscendC::PipeBarrier<PIPE_V>();
    AscendC::Abs(k.b, k.b, 64);
    Kernel::store(k.y, k.b, 64);
  };
  expect_twins(bed_without_auto_sync(), "error pipe-race", kernel);
  expect_twins(bed_of(64), "", kernel);
}

TEST(AutoSyncOff, TheScalarPipeNeedsFlagsInBothDirections) {
  expect_twins(bed_without_auto_sync(), "error pipe-race", [](Kernel& k, bool faulty) {
    k.forward(0, 64);
    AscendC::Abs(k.b, k.a, 64);
    if (!faulty) order_pipes<HardEvent::V_S>();
    k.b.GetValue(3);
  });
  expect_twins(bed_without_auto_sync(), "error pipe-race", [](Kernel& k, bool faulty) {
    for (int at = 0; at < 64; ++at) k.a.SetValue(at, 1.0F);
    if (!faulty) order_pipes<HardEvent::S_MTE3>();
    AscendC::DataCopy(k.y, k.a, 64);
  });
}

TEST(AutoSyncOff, AHighLevelCallHasBarriersOfItsOwn) {
  const Outcome outcome = run(bed_without_auto_sync(), [](Kernel& k) {
    Kernel::load(k.a, k.x, 64);
    AscendC::Abs(k.a, k.a, 64);
    AscendC::Tanh(k.b, k.a, 64);
    AscendC::ReduceSum(k.a, k.b, k.a[64], 64);
    k.a.GetValue(0);
    Kernel::store(k.y, k.b, 64);
  });
  EXPECT_EQ(verdict(outcome), "");
}

TEST(Pipes, OnlyOneIsOpenAtATime) {
  expect_twins(bed_of(8), "warning queue-misuse", [](Kernel& k, bool faulty) {
    k.forward(0, 8);
    if (!faulty) k.pipe.Destroy();
    const AscendC::TPipe second;
  });
}

TEST(Pipes, APoolHasLimits) {
  expect_twins(bed_of(8), "error queue-misuse", [](Kernel& k, bool faulty) {
    AscendC::TBufPool<TPosition::VECCALC> pool;
    AscendC::TQue<TPosition::VECIN, 1> queue;
    k.pipe.InitBufPool(pool, 1024);
    pool.InitBuffer(queue, faulty ? 5 : 4, 32);
    k.forward(0, 8);
  });
  expect_twins(bed_of(8), "error ub-overflow", [](Kernel& k, bool faulty) {
    AscendC::TBufPool<TPosition::VECCALC> pool, twin;
    k.pipe.InitBufPool(pool, 1024);
    k.pipe.InitBufPool(twin, faulty ? 1056 : 1024, pool);
    k.forward(0, 8);
  });
}

TEST(Pipes, APositionHandsOutEightTensorsAtOnce) {
  expect_twins(bed_of(8), "warning queue-misuse", [](Kernel& k, bool faulty) {
    AscendC::TQue<TPosition::VECIN, 1> queue;
    k.pipe.InitBuffer(queue, 9, 32);
    for (int held = 0; held < (faulty ? 9 : 8); ++held) queue.AllocTensor<float>();
    k.forward(0, 8);
  });
}

TEST(Pipes, EnqueuingFromVecinToGmOrdersArithmeticBeforeTheStore) {
  expect_twins(bed_of(8), "error pipe-race", [](Kernel& k, bool faulty) {
    AscendC::TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    k.pipe.InitBuffer(queue, 1, 32);
    const LocalTensor<float> tile = queue.AllocTensor<float>();
    AscendC::Duplicate(tile, 1.0F, 8);
    faulty ? queue.EnQue(tile) : queue.EnQue<TPosition::VECIN, TPosition::GM>(tile);
    AscendC::DataCopy(k.y, queue.DeQue<float>(), 8);
  });
}

}  // namespace
}  // namespace tilewright::testing
