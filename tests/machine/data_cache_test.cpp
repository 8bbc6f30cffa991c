// The cache through which GetValue and SetValue reach GM.
#include "fixture.h"

namespace tilewright::testing {
namespace {

void flush_line(const GlobalTensor<float>& at) {
  AscendC::DataCacheCleanAndInvalid<float, AscendC::CacheLine::SINGLE_CACHE_LINE>(at);
}

TEST(DataCache, AValueReachesOtherCoresOnlyIfItIsFlushed) {
  for (const bool by_copy : {false, true}) {
    for (const int threads : {1, 2}) {
      sanitize::TestBed bed = bed_of(32, 2);
      bed.threads = threads;
      expect_twins(bed, "error core-race", [&](Kernel& k, bool faulty) {
        if (k.core == 0) {
          k.workspace.SetValue(0, 5);
          flush_line(k.workspace[faulty ? 16 : 0]);
        }
        AscendC::SyncAll();
        if (k.core == 1 && by_copy) Kernel::load(k.b, k.workspace, 1);
        if (k.core == 1 && !by_copy) k.workspace.GetValue(0);
        k.forward(k.core * 16, 16);
      });
    }
  }
}

TEST(DataCache, ALineThatWasReadHidesAnotherCoresLaterWrite) {
  expect_twins(bed_of(32, 2), "error core-race", [](Kernel& k, bool faulty) {
    Kernel::load(k.a, k.x, 16);
    for (int round = 0; round < 2; ++round) {
      if (k.core == 0) Kernel::store(k.workspace, k.a, 16);
      AscendC::SyncAll();
      if (!faulty) flush_line(k.workspace);
      if (k.core == 1) k.workspace.GetValue(round);
      AscendC::SyncAll();
    }
    k.forward(k.core * 16, 16);
  });
}

TEST(DataCache, CopiesOfTheSameCoreBypassIt) {
  expect_twins(bed_of(16), "error pipe-race", [](Kernel& k, bool faulty) {
    k.workspace.SetValue(0, 5);
    if (!faulty) flush_line(k.workspace);
    Kernel::load(k.b, k.workspace, 1);
    k.forward(0, 16);
  });
  expect_twins(bed_of(32), "error pipe-race", [](Kernel& k, bool faulty) {
    k.forward(0, 8);
    k.y.GetValue(0);
    k.forward(8, 24);
    k.y.GetValue(faulty ? 8 : 16);
  });
}

TEST(DataCache, WritingALineBackUndoesACopyIntoIt) {
  expect_twins(bed_of(32), "error pipe-race", [](Kernel& k, bool faulty) {
    k.y.SetValue(0, 1);
    if (!faulty) flush_line(k.y);
    k.forward(1, 31);
  });
  expect_twins(bed_of(32, 2), "error core-race", [](Kernel& k, bool faulty) {
    const uint32_t border = faulty ? 8 : 16;
    for (uint32_t at = 0; k.core == 0 && at < border; ++at) k.y.SetValue(at, 1);
    if (k.core == 1) k.forward(border, 32 - border);
  });
}

}  // namespace
}  // namespace tilewright::testing
