// Junk that is followed bit by bit, past raw pointers, and out of the fixed scratch area.
#include "machine/fixture.h"

namespace tilewright::testing {
namespace {

using namespace AscendC;

constexpr const char* kJunkStored = "error uninitialized-output";

/// The first word of `b` has `count` bits of a comparison, and junk above them.
LocalTensor<uint16_t> compare_some(Kernel& k, uint32_t count) {
  Kernel::load(k.a, k.x, 8);
  Duplicate(k.a[64], 1.0F, 8);
  Adds(k.a[128], k.a, 0.0F, static_cast<int32_t>(count));
  Kernel::settle();
  CompareScalar(k.b.ReinterpretCast<uint8_t>(), k.a[128], 2.0F, CMPMODE::GT, 64);
  Kernel::settle();
  return k.b.ReinterpretCast<uint16_t>();
}

void select_and_store(Kernel& k, int32_t count) {
  Kernel::settle();
  Duplicate(k.a[192], 0.0F, 8);
  Kernel::settle();
  Select(k.a[192], k.b.ReinterpretCast<uint8_t>(), k.a, k.a[64], SELMODE::VSEL_TENSOR_TENSOR_MODE,
         count);
  Kernel::store(k.y, k.a[192], 8);
}

TEST(JunkBits, MoveWithAShift) {
  expect_twins(bed_of(8), kJunkStored, [](Kernel& k, bool faulty) {
    const auto bits = compare_some(k, 5);
    ShiftRight(bits, bits, uint16_t{2}, 1);
    select_and_store(k, faulty ? 4 : 3);
  });
  expect_twins(bed_of(8), kJunkStored, [](Kernel& k, bool faulty) {
    const auto bits = compare_some(k, 5);
    ShiftLeft(bits, bits, static_cast<uint16_t>(faulty ? 2 : 3), 1);
    select_and_store(k, 8);
  });
}

TEST(JunkBits, AreClearedByAMask) {
  for (const bool with_or : {false, true}) {
    expect_twins(bed_of(8), kJunkStored, [=](Kernel& k, bool faulty) {
      const auto bits = compare_some(k, 5);
      const uint16_t kept = faulty ? 0x3F : 0x1F;
      Duplicate(bits[64], static_cast<uint16_t>(with_or ? ~kept : kept), 16);
      Kernel::settle();
      with_or ? Or(bits, bits[64], bits, 1) : And(bits, bits, bits[64], 1);
      select_and_store(k, 8);
    });
  }
}

TEST(JunkBits, StayAboveTheDefinedOnesThroughCastsAndSums) {
  expect_twins(bed_of(8), kJunkStored, [](Kernel& k, bool faulty) {
    const auto bytes = compare_some(k, 3).ReinterpretCast<uint8_t>();
    const auto numbers = k.b[64].ReinterpretCast<half>();
    Cast(numbers, bytes, RoundMode::CAST_NONE, 1);
    Kernel::settle();
    Adds(numbers, numbers, half(0), 1);
    Kernel::settle();
    Cast(bytes, numbers, RoundMode::CAST_RINT, 1);
    select_and_store(k, faulty ? 4 : 3);
  });
}

TEST(RawPointers, TakingOneTurnsNothingOff) {
  expect_twins(bed_of(8), kJunkStored, [](Kernel& k, bool faulty) {
    k.b.GetPhyAddr();
    Kernel::load(k.a, k.x, faulty ? 5 : 8);
    Adds(k.b, k.a, 1.0F, 8);
    Kernel::store(k.y, k.b, 8);
  });
}

TEST(RawPointers, WhatTheyWriteIsNoJunkAndTheReportSaysSo) {
  const auto writes = [](int count) {
    return verdict(run(bed_of(8), [=](Kernel& k) {
      auto* raw = reinterpret_cast<float*>(k.a.GetPhyAddr());
      std::fill_n(raw, count, 1.0F);
      Kernel::store(k.y, k.a, 8);
    }));
  };
  EXPECT_EQ(writes(8), "note uninitialized-output");
  EXPECT_EQ(writes(7), "note uninitialized-output, error uninitialized-output");
}

TEST(ScratchArea, IsAFaultOnlyIfItsBytesAreThenUsed) {
  expect_twins(bed_of(8), "error ub-overflow", [](Kernel& k, bool faulty) {
    TBuf<> spare, owner;
    k.pipe.InitBuffer(spare, 184 * 1024 - 2048);
    k.pipe.InitBuffer(owner, 256);
    const LocalTensor<float> there = owner.Get<float>();
    compare_some(k, 8);
    Duplicate(there, 1.0F, 8);
    Kernel::settle();
    Select(k.a, k.b.ReinterpretCast<uint8_t>(), k.a, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 8);
    Kernel::settle();
    if (!faulty) Duplicate(there, 1.0F, 8);
    Kernel::store(k.y, there, 8);
  });
}

TEST(UndocumentedForms, AreAWarningWhereTheVendorImplementsThem) {
  const auto on = [](const char* soc) {
    sanitize::TestBed bed = bed_of(8);
    bed.platform.soc = soc;
    return verdict(run(bed, [](Kernel& k) {
      DataCopy(k.a, k.x, 8);
      Kernel::settle();
      Abs(k.b.ReinterpretCast<int32_t>(), k.a.ReinterpretCast<int32_t>(), 8);
      Kernel::settle();
      DataCopy(k.y, k.b, 8);
    }));
  };
  EXPECT_EQ(on("Ascend310B1"), "warning unsupported-on-soc");
  EXPECT_EQ(on("Ascend910B1"), "error unsupported-on-soc");
}

}  // namespace
}  // namespace tilewright::testing
