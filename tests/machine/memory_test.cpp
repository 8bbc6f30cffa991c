// Bounds, alignment, junk and unwritten output.

#include <random>

#include "machine/chunked_map.h"
#include "machine/fixture.h"
#include "machine/interval_map.h"

namespace tilewright::testing {
namespace {

using namespace AscendC;

template <template <class...> class Map>
void compare_with_an_array() {
  std::mt19937 random(1);
  machine::IntervalMap<int, Map> map;
  std::vector<int> plain(600, 0);
  for (int round = 0; round < 6000; ++round) {
    const auto begin = static_cast<int64_t>(random() % 600);
    // A few long ranges empty whole chunks, or the map.
    const int64_t longest = round % 200 == 199 ? 1200 : 6;
    const auto end = std::min<int64_t>(begin + static_cast<int64_t>(random()) % longest, 600);
    const auto value = static_cast<int>(random() % 4);
    value == 0 ? map.erase(begin, end) : map.assign(begin, end, value);
    std::fill(plain.begin() + begin, plain.begin() + end, value);

    std::vector<int> seen;
    map.each(0, 600, [&](int64_t from, int64_t to, const int* held) {
      EXPECT_TRUE(seen.empty() || seen.back() != (held != nullptr ? *held : 0)) << "not joined";
      seen.insert(seen.end(), to - from, held != nullptr ? *held : 0);
    });
    ASSERT_EQ(seen, plain);
  }
  map.erase(0, 600);
  EXPECT_TRUE(map.empty());
}

TEST(IntervalMap, AgreesWithAnArray) {
  compare_with_an_array<std::map>();
  compare_with_an_array<machine::ChunkedMap>();
}

TEST(GmBounds, AreGradedByTheAllocatorsPadding) {
  const auto store = [](uint32_t count) {
    return run(bed_of(9), [&](Kernel& k) {
      Duplicate(k.a, 1.0F, 256);
      Kernel::store(k.y, k.a, count);
    });
  };
  EXPECT_EQ(verdict(store(9)), "");
  EXPECT_EQ(verdict(store(16)), "note gm-padding-access");
  EXPECT_EQ(verdict(store(17)), "warning gm-padding-access");
  EXPECT_EQ(verdict(store(24)), "warning gm-padding-access");
  ASSERT_EQ(verdict(store(25)), "error gm-out-of-bounds");
  EXPECT_EQ(message_of(store(25).findings[0]).in(Language::English),
            "core 0 writes y0[0, 25), but y0 has 9 elements: 64 bytes past its end");
}

TEST(GmBounds, AWrappedIndexStillNamesItsTensor) {
  const Outcome outcome = run(bed_of(8), [](Kernel& k) {
    k.forward(0, 8);
    Kernel::load(k.a, k.x[UINT32_MAX], 8);
  });
  ASSERT_EQ(verdict(outcome), "error gm-out-of-bounds");
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, "x0[4294967295, ",
                      message_of(outcome.findings[0]).in(Language::English));
}

TEST(GmBounds, CoverRawPointers) {
  expect_twins(bed_of(8), "error gm-out-of-bounds", [](Kernel& k, bool faulty) {
    volatile float* y = const_cast<float*>(k.y.GetPhyAddr());
    for (int index = 0; index < (faulty ? 100 : 8); ++index) y[index] = 1;
  });
}

TEST(GmBounds, AreSkippedAndToldWithoutChecks) {
  sanitize::TestBed bed = bed_of(8);
  bed.check = false;
  const Outcome outcome = run(bed, [](Kernel& k) { k.forward(0, 200); });
  EXPECT_EQ(verdict(outcome), "warning gm-out-of-bounds, warning gm-out-of-bounds");
  EXPECT_EQ(result_of(outcome).back(), 8);
}

TEST(UbBounds, AWritePastTheBufferNamesItsVictim) {
  const Outcome outcome = run(bed_of(8), [](Kernel& k) {
    Duplicate(k.a, 1.0F, 257);
    Kernel::store(k.y, k.a, 8);
  });
  ASSERT_EQ(verdict(outcome), "error ub-out-of-bounds");
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, "first[0, 257)",
                      message_of(outcome.findings[0]).in(Language::English));
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, "reaches into second",
                      message_of(outcome.findings[0]).in(Language::English));
}

TEST(UbBounds, AReadPastTheBufferIsAnErrorOnlyIfItIsUsed) {
  const auto keep = [](uint32_t count) {
    return verdict(run(bed_of(count), [&](Kernel& k) {
      Duplicate(k.b, 1.0F, 256);
      Adds(k.a, k.b[248], 1.0F, 16);
      Kernel::store(k.y, k.a, count);
    }));
  };
  EXPECT_EQ(keep(8), "warning ub-out-of-bounds");
  EXPECT_EQ(keep(9), "error ub-out-of-bounds");
}

TEST(UbOverflow, ListsEveryBuffer) {
  const auto fill = [](uint32_t bytes) {
    return run(bed_of(8), [&](Kernel& k) {
      TBuf<> rest;
      k.pipe.InitBuffer(rest, bytes);
      k.forward(0, 8);
    });
  };
  EXPECT_EQ(verdict(fill(196608 - 2048)), "");
  const Outcome outcome = fill(196608 - 2047);
  ASSERT_EQ(verdict(outcome), "error ub-overflow");
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, "first 1 x 1024, second 1 x 1024, rest 1 x 194592",
                      message_of(outcome.findings[0]).in(Language::English));
}

TEST(Alignment, UbNeedsBlocksAndGmDoesNot) {
  expect_twins(bed_of(8), "error misaligned-access", [](Kernel& k, bool faulty) {
    Kernel::load(k.a[faulty ? 4 : 8], k.x[1], 4);
    k.forward(0, 8);
  });
}

TEST(DataCopy, RoundsDown) {
  const Outcome outcome = run(bed_of(11), [](Kernel& k) {
    Kernel::load(k.a, k.x, 11);
    DataCopy(k.y, k.a, 11);
  });
  ASSERT_EQ(verdict(outcome), "warning truncated-operation, error unwritten-output");
  EXPECT_EQ(outcome.findings[1].range->begin, 8);
  EXPECT_EQ(outcome.findings[1].line, outcome.findings[0].line);
}

TEST(DataCopyPad, PadsRowsAsDocumented) {
  const auto padded = [](uint8_t left, uint8_t right) {
    return result_of(run(bed_of(16), [&](Kernel& k) {
      DataCopyPad(k.a, k.x, DataCopyExtParams{2, 12, 4, 0, 0}, {true, left, right, 9.0F});
      Kernel::store(k.y, k.a, 16);
    }));
  };
  EXPECT_EQ(padded(0, 0), (std::vector<float>{1, 2, 3, 1, 1, 1, 1, 1, 5, 6, 7, 5, 5, 5, 5, 5}));
  EXPECT_EQ(padded(2, 1), (std::vector<float>{9, 9, 1, 2, 3, 9, 9, 9, 9, 9, 5, 6, 7, 9, 9, 9}));
}

TEST(DataCopyPad, IsMissingOnThe310P) {
  sanitize::TestBed bed = bed_of(8);
  bed.platform.soc = "Ascend310P3";
  expect_twins(bed, "error unsupported-on-soc", [](Kernel& k, bool faulty) {
    if (faulty) Kernel::load(k.a, k.x, 8);
    Duplicate(k.a, 1.0F, 8);
    Kernel::settle();
    DataCopy(k.y, k.a, 8);
  });
}

TEST(Junk, IsFollowedLaneByLane) {
  expect_twins(bed_of(16), "error uninitialized-output", [](Kernel& k, bool faulty) {
    Duplicate(k.a, 1.0F, faulty ? 15 : 16);
    Exp(k.b, k.a, 64);
    Kernel::store(k.y, k.b, 16);
  });
}

TEST(Junk, CountsOnlyWhereSelectTakesIt) {
  expect_twins(bed_of(11), "error uninitialized-output", [](Kernel& k, bool faulty) {
    Kernel::load(k.a, k.x, 11);
    const LocalTensor<uint8_t> mask = k.b[128].ReinterpretCast<uint8_t>();
    CompareScalar(mask, k.a, faulty ? 1.0F : 0.0F, CMPMODE::GT, 64);
    Select(k.a, mask, k.a, k.b, SELMODE::VSEL_TENSOR_TENSOR_MODE, 11);
    Kernel::store(k.y, k.a, 11);
  });
}

TEST(Junk, StaysInItsBitsWhenMasksAreCombined) {
  expect_twins(bed_of(11), "error uninitialized-output", [](Kernel& k, bool faulty) {
    Duplicate(k.a, 1.0F, faulty ? 10 : 11);
    const LocalTensor<uint16_t> mask = k.b[128].ReinterpretCast<uint16_t>();
    CompareScalar(mask.ReinterpretCast<uint8_t>(), k.a, 0.0F, CMPMODE::GT, 64);
    Not(mask, mask, 4);
    Duplicate(k.b, 2.0F, 11);
    Select(k.a, mask, k.b, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 11);
    Kernel::store(k.y, k.a, 11);
  });
}

TEST(Junk, IsNotWhatTheKernelPutInThePadding) {
  const auto read_back = [](uint32_t stored) {
    return verdict(run(bed_of(1), [&](Kernel& k) {
      Duplicate(k.a, 1.0F, 8);
      Kernel::store(k.y, k.a, stored);
      Kernel::load(k.b, k.y[1], 1);
      Kernel::store(k.y, k.b, 1);
    }));
  };
  EXPECT_EQ(read_back(1), "note gm-padding-access, error uninitialized-output");
  EXPECT_EQ(read_back(2), "note gm-padding-access, note gm-padding-access");
}

TEST(Junk, FillerSpoilsASumButNotAMaximum) {
  expect_twins(bed_of(1), "error uninitialized-output", [](Kernel& k, bool faulty) {
    Duplicate(k.b, 2.0F, 8);
    Kernel::store(k.workspace, k.b, 8);
    Kernel::load(k.a, k.workspace, 5);
    faulty ? ReduceSum(k.b, k.a, k.b[64], 8) : ReduceMax(k.b, k.a, k.b[64], 8);
    Kernel::store(k.y, k.b, 1);
  });
}

TEST(Junk, SurvivesScalarsAndTheWorkspace) {
  expect_twins(bed_of(1), "error uninitialized-output", [](Kernel& k, bool faulty) {
    k.a.SetValue(faulty ? 1 : 0, 3.0F);
    k.workspace.SetValue(0, k.a.GetValue(0) * 2);
    DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE>(k.workspace);
    Kernel::load(k.b, k.workspace, 1);
    Kernel::store(k.y, k.b, 1);
  });
}

TEST(Junk, MayBeOverwrittenInTheOutput) {
  expect_twins(bed_of(16), "error uninitialized-output", [](Kernel& k, bool faulty) {
    Kernel::store(k.y, k.b, 16);
    k.forward(0, faulty ? 15 : 16);
  });
}

TEST(UnwrittenOutput, AllowsForRawPointers) {
  expect_twins(bed_of(8), "error unwritten-output", [](Kernel& k, bool faulty) {
    for (int index = 0; index < (faulty ? 7 : 8); ++index)
      const_cast<float*>(k.y.GetPhyAddr())[index] = 1;
  });
}

TEST(UnwrittenOutput, AllowsForUpdatesInPlace) {
  expect_twins(bed_of(8), "error unwritten-output", [](Kernel& k, bool faulty) {
    Kernel::load(k.a, k.x, 8);
    Kernel::store(faulty ? k.workspace : k.x, k.a, 8);
  });
}

TEST(AddressesOnly, ReachesTensorsThatFitNoMemory) {
  constexpr int64_t kLength = int64_t{1} << 36;
  const sanitize::TestBed bed{.addresses_only = true,
                              .inputs = {{DType::Float32, {kLength}}},
                              .outputs = {{DType::Float32, {8}}}};
  expect_twins(bed, "error gm-out-of-bounds", [&](Kernel& k, bool faulty) {
    Kernel::load(k.a, k.x[kLength - 8], faulty ? 64 : 8);
    Kernel::store(k.y, k.a, 8);
  });
}

TEST(AddressesOnly, KnowsOnlySmallInputsAndConstants) {
  sanitize::TestBed bed = bed_of(8);
  bed.addresses_only = true;
  float seen = 0;
  const auto read = [&](Kernel& k) {
    Kernel::load(k.a, k.x, 8);
    Adds(k.b, k.a, 10.0F, 8);
    seen = k.b.GetValue(2);
    k.forward(0, 8);
  };
  EXPECT_EQ(run(bed, read).status, Status::Ran);
  EXPECT_EQ(seen, 13);
  bed.inputs[0].data.clear();
  EXPECT_EQ(run(bed, read).status, Status::NeedsData);
}

TEST(Findings, OfOneKindAtOneLineKeepTheirOwnRulesAndRelatedLines) {
  const Outcome outcome = run(bed_of(8), [](Kernel& k) {
    k.forward(0, 8);
    const auto bits = k.a.ReinterpretCast<uint8_t>();
    AscendC::And(bits[32], bits, bits, 256);
    k.b.SetValue(256, 0);
  });
  ASSERT_EQ(outcome.findings.size(), 3U);
  EXPECT_EQ(name_of(outcome.findings[0].rule), "type-not-on-chip");
  EXPECT_EQ(name_of(outcome.findings[1].rule), "operands-overlap");
  ASSERT_EQ(outcome.findings[2].related.size(), 1U);
  EXPECT_EQ(text_of(outcome.findings[2].related[0].label).in(Language::English),
            "second is made here");
}

}  // namespace
}  // namespace tilewright::testing
