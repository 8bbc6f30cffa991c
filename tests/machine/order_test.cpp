// Races between pipes and between cores, queues, flags and deadlocks.
#include "machine/fixture.h"

namespace tilewright::testing {
namespace {

using namespace AscendC;

template <HardEvent kEvent>
void order() {
  SetFlag<kEvent>(EVENT_ID0);
  WaitFlag<kEvent>(EVENT_ID0);
}

TEST(PipeRace, ALoadNeedsAnEventBeforeArithmetic) {
  expect_twins(bed_of(8), "error pipe-race", [](Kernel& k, bool faulty) {
    DataCopy(k.a, k.x, 8);
    faulty ? order<HardEvent::V_MTE2>() : order<HardEvent::MTE2_V>();
    Adds(k.b, k.a, 1.0F, 8);
    Kernel::store(k.y, k.b, 8);
  });
}

TEST(PipeRace, OrderIsTransitive) {
  expect_twins(bed_of(8), "error pipe-race", [](Kernel& k, bool faulty) {
    DataCopy(k.a, k.x, 8);
    if (faulty) order<HardEvent::V_MTE3>();
    order<HardEvent::MTE2_V>();
    if (!faulty) order<HardEvent::V_MTE3>();
    DataCopy(k.y, k.a, 8);
  });
}

TEST(PipeRace, AScalarReadOrdersWhatItDependsOn) {
  expect_twins(bed_of(8), "error pipe-race", [](Kernel& k, bool faulty) {
    DataCopy(k.a, k.x, 8);
    k.b.SetValue(0, faulty ? 1 : k.a.GetValue(0));
    DataCopy(k.y, k.a, 8);
  });
}

TEST(PipeRace, OverlappingStoresAreGradedByTheirValues) {
  const auto store_twice = [](int64_t second_source, bool barrier) {
    return verdict(run(bed_of(24), [&](Kernel& k) {
      Kernel::load(k.a, k.x, 24);
      DataCopy(k.y, k.a, 16);
      if (barrier) PipeBarrier<PIPE_MTE3>();
      DataCopy(k.y[8], k.a[second_source], 16);
    }));
  };
  EXPECT_EQ(store_twice(0, false), "error pipe-race");
  EXPECT_EQ(store_twice(8, false), "warning pipe-race");
  EXPECT_EQ(store_twice(0, true), "");
}

TEST(PipeRace, IsFoundAtAnyDistanceInALongHistory) {
  constexpr int64_t kRows = 100;
  for (int64_t row = 0; row < kRows; ++row) {
    expect_twins(bed_of(8 * kRows + 8), "error pipe-race", [row](Kernel& k, bool faulty) {
      k.forward(8 * kRows, 8);
      Kernel::load(k.a, k.x, 16);
      for (int64_t at = 0; at < kRows; ++at) DataCopy(k.y[8 * at], k.a, 8);
      DataCopy(k.y[8 * (faulty ? row : kRows)], k.a[8], 8);
    });
  }
}

TEST(PipeRace, InterleavedRowsDoNotCollide) {
  expect_twins(bed_of(64), "error pipe-race", [](Kernel& k, bool faulty) {
    k.forward(0, 64);
    DataCopy(k.y, k.a, DataCopyParams{4, 1, 0, 1});
    DataCopy(k.y[faulty ? 9 : 8], k.a[32], DataCopyParams{3, 1, 0, 1});
  });
}

TEST(PipeRace, IsOnlyAWarningWhereTheRulesAreUnconfirmed) {
  sanitize::TestBed bed = bed_of(8);
  bed.platform.soc = "Ascend910A";
  expect_twins(bed, "warning pipe-race", [](Kernel& k, bool faulty) {
    DataCopy(k.a, k.x, 8);
    if (!faulty) Kernel::settle();
    DataCopy(k.y, k.a, 8);
  });
}

/// Copies y = x in tiles of 8 through one queue, whose position decides what it orders.
template <class Queue>
void copy_through(Kernel& k, int tiles) {
  Queue queue;
  k.pipe.InitBuffer(queue, 2, 32);
  for (int64_t tile = 0; tile < tiles; ++tile) {
    LocalTensor<float> tensor = queue.template AllocTensor<float>();
    DataCopy(tensor, k.x[tile * 8], 8);
    queue.EnQue(tensor);
    tensor = queue.template DeQue<float>();
    DataCopy(k.y[tile * 8], tensor, 8);
    queue.FreeTensor(tensor);
  }
}

TEST(Queues, OrderThePipesOfTheirPosition) {
  expect_twins(bed_of(16), "error pipe-race", [](Kernel& k, bool faulty) {
    if (faulty) return copy_through<TQue<TPosition::VECIN, 1>>(k, 2);
    copy_through<TQueBind<TPosition::VECIN, TPosition::VECOUT, 1>>(k, 2);
  });
}

using InQueue = TQue<TPosition::VECIN, 1>;

void expect_queue_twins(const std::string& expected,
                        const std::function<void(InQueue&, bool)>& body) {
  expect_twins(bed_of(8), expected, [&](Kernel& k, bool faulty) {
    InQueue queue;
    k.pipe.InitBuffer(queue, 2, 32);
    k.forward(0, 8);
    body(queue, faulty);
  });
}

TEST(Queues, RefuseMisuse) {
  expect_queue_twins("error queue-misuse", [](InQueue& queue, bool dequeues_twice) {
    queue.EnQue(queue.AllocTensor<float>());
    queue.DeQue<float>();
    if (dequeues_twice) queue.DeQue<float>();
  });
  expect_queue_twins("error queue-misuse", [](InQueue& queue, bool overfills) {
    queue.EnQue(queue.AllocTensor<float>());
    if (!overfills) queue.DeQue<float>();
    queue.EnQue(queue.AllocTensor<float>());
    queue.DeQue<float>();
  });
  expect_queue_twins("error queue-misuse", [](InQueue& queue, bool frees_twice) {
    const LocalTensor<float> tensor = queue.AllocTensor<float>();
    queue.FreeTensor(tensor);
    if (frees_twice) queue.FreeTensor(tensor);
  });
  expect_queue_twins("error queue-misuse", [](InQueue& queue, bool leaves_it) {
    queue.EnQue(queue.AllocTensor<float>());
    if (!leaves_it) queue.DeQue<float>();
  });
  expect_queue_twins("error deadlock", [](InQueue& queue, bool runs_dry) {
    for (int tile = 0; tile < (runs_dry ? 3 : 2); ++tile) queue.AllocTensor<float>();
  });
}

TEST(Queues, UseAfterFreeIsAnErrorOnceTheBufferIsHandedOutAgain) {
  for (const int tiles : {2, 3}) {
    expect_queue_twins(tiles == 2 ? "warning queue-misuse" : "error queue-misuse",
                       [&](InQueue& queue, bool faulty) {
                         for (int tile = 0; tile < tiles; ++tile) {
                           const LocalTensor<float> tensor = queue.AllocTensor<float>();
                           if (faulty) queue.FreeTensor(tensor);
                           Duplicate(tensor, 1.0F, 8);
                           if (!faulty) queue.FreeTensor(tensor);
                         }
                       });
  }
}

TEST(Queues, RunOutOfEventsBeyondEightBuffers) {
  expect_twins(bed_of(8), "error queue-misuse", [](Kernel& k, bool faulty) {
    InQueue queue;
    k.pipe.InitBuffer(queue, faulty ? 9 : 8, 32);
    for (int tile = 0; tile < 20; ++tile) queue.FreeTensor(queue.AllocTensor<float>());
    k.forward(0, 8);
  });
}

TEST(Queues, ResetGivesBackBuffersAndEvents) {
  expect_twins(bed_of(8), "error ub-overflow", [](Kernel& k, bool faulty) {
    k.forward(0, 8);
    for (int phase = 0; phase < 4; ++phase) {
      if (!faulty) k.pipe.Reset();
      InQueue queue;
      k.pipe.InitBuffer(queue, 2, 32 << 10);
      queue.FreeTensor(queue.AllocTensor<float>());
    }
  });
}

TEST(Flags, MustBePaired) {
  const auto flags = [](int sets, int waits) {
    return verdict(run(bed_of(8), [&](Kernel& k) {
      k.forward(0, 8);
      for (int count = 0; count < sets; ++count) SetFlag<HardEvent::V_MTE3>(EVENT_ID1);
      for (int count = 0; count < waits; ++count) WaitFlag<HardEvent::V_MTE3>(EVENT_ID1);
    }));
  };
  EXPECT_EQ(flags(1, 1), "");
  EXPECT_EQ(flags(1, 0), "error queue-misuse");
  EXPECT_EQ(flags(2, 2), "error queue-misuse");
  EXPECT_EQ(flags(1, 2), "error deadlock");
}

TEST(CoreRace, OverlappingSharesAreGradedByTheirValues) {
  const auto overlap = [](float step) {
    return verdict(run(bed_of(24, 2), [&](Kernel& k) {
      Duplicate(k.a, step * static_cast<float>(k.core), 16);
      Kernel::store(k.y[k.core * 8], k.a, 16);
    }));
  };
  EXPECT_EQ(overlap(1), "error core-race");
  EXPECT_EQ(overlap(0), "warning core-race");
}

TEST(CoreRace, ScalarStoresMustNotShareALine) {
  for (const int share : {8, 16}) {
    const Outcome outcome = run(bed_of(int64_t{2} * share, 2), [&](Kernel& k) {
      for (int index = 0; index < share; ++index) k.y.SetValue(k.core * share + index, 1.0F);
    });
    EXPECT_EQ(verdict(outcome), share == 8 ? "error core-race" : "");
  }
}

TEST(CoreRace, SyncAllOrdersAnExchange) {
  expect_twins(bed_of(16, 2), "error core-race", [](Kernel& k, bool faulty) {
    Kernel::load(k.a, k.x[k.core * 8], 8);
    Kernel::store(k.workspace[k.core * 8], k.a, 8);
    if (!faulty) SyncAll();
    DataCopy(k.b, k.workspace, 8);
    Kernel::store(k.y[k.core * 8], k.b, 8);
  });
}

TEST(CoreRace, ReadingANeighboursBytesIsAnErrorOnlyIfTheyAreUsed) {
  const auto in_place = [](int64_t from) {
    return run(bed_of(16, 2), [&](Kernel& k) {
      Kernel::load(k.a, k.x[k.core * 8], k.core == 0 ? 16 : 8);
      Adds(k.b, k.a[k.core == 0 ? from : 0], 1.0F, 8);
      Kernel::store(k.x[k.core * 8], k.b, 8);
    });
  };
  EXPECT_EQ(verdict(in_place(0)), "warning core-race");
  EXPECT_EQ(verdict(in_place(8)), "warning core-race, error core-race");
}

TEST(CoreRace, AtomicsAreFineAfterTheOutputIsCleared) {
  expect_twins(bed_of(8, 3), "error core-race", [](Kernel& k, bool faulty) {
    Duplicate(k.b, 0.0F, 8);
    if (k.core == 0) Kernel::store(k.y, k.b, 8);
    if (!faulty) SyncAll();
    SetAtomicAdd<float>();
    k.forward(0, 8);
    SetAtomicNone();
  });
}

TEST(Atomics, OnAnUnclearedOutputAreAWarningAndCountFromZero) {
  const Outcome outcome = run(bed_of(8, 3), [](Kernel& k) {
    SetAtomicAdd<float>();
    k.forward(0, 8);
    SetAtomicNone();
  });
  EXPECT_EQ(verdict(outcome), "warning uninitialized-output");
  EXPECT_EQ(result_of(outcome)[7], 24);
}

TEST(SyncAll, NeedsEveryCore) {
  expect_twins(bed_of(8, 48), "error deadlock", [](Kernel& k, bool faulty) {
    if (k.core == 0) k.forward(0, 8);
    if (k.core != 47 || !faulty) SyncAll();
  });
  EXPECT_EQ(verdict(run(bed_of(8, 49), [](Kernel& /*k*/) { SyncAll(); })), "error deadlock");
}

}  // namespace
}  // namespace tilewright::testing
