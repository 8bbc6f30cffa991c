// Threads, strips, crashes and endless loops.
#include <csignal>
#include <random>

#include "machine/fixture.h"
#include "machine/guard.h"

namespace tilewright::testing {
namespace {

using namespace AscendC;

void expect_same_on_any_threads(check::TestBed bed, const std::function<void(Kernel&)>& body) {
  const Outcome alone = run(bed, body);
  for (const int threads : {2, 5}) {
    bed.threads = threads;
    const Outcome together = run(bed, body);
    EXPECT_EQ(together.tensors.back().tensor.data, alone.tensors.back().tensor.data);
    EXPECT_EQ(together.instructions, alone.instructions);
    ASSERT_EQ(verdict(together), verdict(alone));
    for (size_t index = 0; index < alone.findings.size(); ++index) {
      EXPECT_EQ(together.findings[index].message, alone.findings[index].message);
    }
  }
}

TEST(Threads, GiveTheResultOfOneAcrossSyncAll) {
  const auto rotate = [](Kernel& k) {
    Kernel::load(k.a, k.x[k.core * 8], 8);
    for (int round = 0; round < 3; ++round) {
      Kernel::store(k.workspace[k.core * 8], k.a, 8);
      SyncAll();
      Kernel::load(k.a, k.workspace[(k.core + 1) % 48 * 8], 8);
      SyncAll();
    }
    Kernel::store(k.y[k.core * 8], k.a, 8);
  };
  expect_same_on_any_threads(bed_of(384, 48), rotate);
  const Outcome outcome = run(bed_of(384, 48), rotate);
  EXPECT_EQ(verdict(outcome), "");
  EXPECT_EQ(result_of(outcome)[0], 25);
}

TEST(Threads, AddAtomicallyInTheOrderOfTheCores) {
  expect_same_on_any_threads(bed_of(8, 48), [](Kernel& k) {
    Duplicate(k.a, 1.0F / static_cast<float>(1 + k.core), 8);
    SetAtomicAdd<float>();
    Kernel::store(k.y, k.a, 8);
  });
}

TEST(Threads, ReportTheSameFaults) {
  expect_same_on_any_threads(bed_of(300, 48), [](Kernel& k) { k.forward(k.core * 8, 8); });
  expect_same_on_any_threads(bed_of(384, 48), [](Kernel& k) {
    k.forward(k.core * 8, 8);
    if (k.core % 7 == 6) WaitFlag<HardEvent::V_S>(EVENT_ID0);
  });
}

// ThreadSanitizer leaves this one out, since the kernel's own stores race.
TEST(RacingKernel, GetsTheSameVerdictOnAnyThreads) {
  for (const bool check : {true, false}) {
    check::TestBed bed = bed_of(392, 48);
    bed.check = check;
    expect_same_on_any_threads(bed, [](Kernel& k) {
      Duplicate(k.a, static_cast<float>(k.core), 16);
      Kernel::store(k.y[k.core * 8], k.a, 16);
    });
  }
}

// A scalar read after each call makes the machine execute it at once, and whole.
TEST(Strips, GiveTheBytesOfPlainExecution) {
  constexpr int kLanes = 1500;
  constexpr int kRoom = 8192;
  for (unsigned seed = 0; seed < 200; ++seed) {
    const auto result = [&](bool plain) {
      check::TestBed bed = bed_of(kRoom);
      bed.check = false;
      return run(bed,
                 [&](Kernel& k) {
                   TBuf<> room;
                   k.pipe.InitBuffer(room, kRoom * 4);
                   const LocalTensor<float> ub = room.Get<float>();
                   DataCopy(ub, k.x, kRoom);
                   std::minstd_rand random(seed + 1);
                   const auto place = [&] {
                     return ub[random() % 4 * 2048 + (random() % 8 == 0 ? 64 : 0)];
                   };
                   for (int call = 0; call < 12; ++call) {
                     const LocalTensor<float> dst = place();
                     const LocalTensor<float> src = place();
                     const auto choice = random() % 5;
                     if (choice == 0)
                       DataCopyPad(dst, k.x[call], DataCopyExtParams{1, 1504 * 4, 0, 0, 0}, {});
                     if (choice == 1) Add(dst, src, place(), 1504);
                     if (choice == 2) Muls(dst, src, 0.5F, call % 2 == 0 ? kLanes : 1504);
                     if (choice == 3)
                       Cast(dst.ReinterpretCast<half>(), src, RoundMode::CAST_NONE, 1504);
                     if (choice == 4) Duplicate(dst, static_cast<float>(call), 1504);
                     if (plain) k.a.SetValue(0, ub.GetValue(0));
                   }
                   DataCopy(k.y, ub, kRoom);
                 })
          .tensors.back()
          .tensor.data;
    };
    ASSERT_EQ(result(false), result(true)) << "seed " << seed;
  }
}

TEST(Crashes, BecomeFindings) {
  for (const int signal : {SIGFPE, SIGSEGV, SIGABRT}) {
    expect_twins(bed_of(8), "error crash", [&](Kernel& k, bool faulty) {
      k.forward(0, 8);
      if (faulty) std::raise(signal);
    });
  }
}

TEST(EndlessLoops, AreStoppedByCountingInstructions) {
  expect_twins(bed_of(8), "error timeout", [](Kernel& k, bool faulty) {
    Duplicate(k.a, 1.0F, 8);
    for (uint32_t tile = 0; tile < (faulty ? UINT32_MAX : 1000); ++tile) Kernel::store(k.y, k.a, 8);
  });
}

TEST(EndlessLoops, WithNoInstructionsAreStoppedByTheClock) {
  const auto crash = machine::guarded(0.01, [] {
    for (volatile bool forever = true; forever;) {
    }
  });
  ASSERT_TRUE(crash.has_value());
  EXPECT_EQ(crash->kind, Kind::Timeout);
  EXPECT_FALSE(machine::guarded(0.01, [] {}).has_value());
}

}  // namespace
}  // namespace tilewright::testing
