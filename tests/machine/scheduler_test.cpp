// Threads, crashes and endless loops.
#include <csignal>

#include "base/error.h"
#include "machine/fixture.h"
#include "machine/guard.h"

namespace tilewright::testing {
namespace {

using namespace AscendC;

void expect_same_on_any_threads(sanitize::TestBed bed, const std::function<void(Kernel&)>& body) {
  const Outcome alone = run(bed, body);
  for (const int threads : {2, 5}) {
    bed.threads = threads;
    const Outcome together = run(bed, body);
    EXPECT_EQ(together.tensors.back().tensor.data, alone.tensors.back().tensor.data);
    EXPECT_EQ(together.instructions, alone.instructions);
    ASSERT_EQ(verdict(together), verdict(alone));
    for (size_t index = 0; index < alone.findings.size(); ++index) {
      EXPECT_EQ(message_of(together.findings[index]).in(Language::English),
                message_of(alone.findings[index]).in(Language::English));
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
    sanitize::TestBed bed = bed_of(392, 48);
    bed.check = check;
    expect_same_on_any_threads(bed, [](Kernel& k) {
      Duplicate(k.a, static_cast<float>(k.core), 16);
      Kernel::store(k.y[k.core * 8], k.a, 16);
    });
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
  EXPECT_TRUE(crash->hung());
  EXPECT_FALSE(machine::guarded(0.01, [] {}).has_value());
}

/// Crashes in the hook that it is told to.
struct FaultyObserver final : machine::Observer {
  struct OnCore final : machine::CoreObserver {
    explicit OnCore(bool crashes) : crashes(crashes) {}
    void step(const machine::Step& /*step*/) override {
      if (crashes) std::raise(SIGSEGV);
    }
    bool crashes;
  };

  std::unique_ptr<machine::CoreObserver> watch_core() override {
    return std::make_unique<OnCore>(in_step);
  }
  void end(std::vector<Finding>& /*findings*/) override { std::raise(SIGFPE); }

  bool in_step = false;
};

TEST(Crashes, OfAnObserverAreNotTheOperators) {
  for (const bool in_step : {true, false}) {
    FaultyObserver observer;
    observer.in_step = in_step;
    sanitize::TestBed bed = bed_of(8);
    bed.observers = {&observer};
    try {
      run(bed, [](Kernel& k) { k.forward(0, 8); });
      ADD_FAILURE() << "it has a verdict";
    } catch (const NoVerdict& error) {
      EXPECT_EQ(error.failure().reason, Reason::InternalError);
    }
  }
}

}  // namespace
}  // namespace tilewright::testing
