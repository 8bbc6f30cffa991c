// Each rule of a vector call, with a call that breaks it and a near twin that does not.
#include "vector/bench.h"

namespace tilewright::vector_test {
namespace {

using namespace AscendC;

constexpr int kFirstUnwritten = kKnownBytes / 4;  ///< The first float that nothing wrote.

struct Twins {
  int line;
  const char* soc;
  const char* findings;
  void (*faulty)(const Ub& ub);
  void (*sound)(const Ub& ub);
};

#define KERNEL(call)                       \
  [](const Ub& ub) {                       \
    [[maybe_unused]] const auto& f = ub.f; \
    call;                                  \
  }
#define TWINS(soc, findings, faulty, sound) \
  { __LINE__, soc, findings, KERNEL(faulty), KERNEL(sound) }

void expect_twins(const std::vector<Twins>& table) {
  for (const Twins& twins : table) {
    EXPECT_EQ(run(Memory(), twins.faulty, twins.soc).findings, twins.findings)
        << "line " << twins.line;
    EXPECT_EQ(run(Memory(), twins.sound, twins.soc).findings, "") << "line " << twins.line;
  }
}

constexpr const char* kLacks = "error unsupported-on-soc";
constexpr const char* kDoubt = "warning unsupported-on-soc";
constexpr const char* kCut = "warning truncated-operation";
constexpr const char* kSpoilt = "error uninitialized-output";

TEST(Violation, OfWhatAChipLacks) {
  expect_twins({
    TWINS(kA2, kLacks, Abs(ub.i, ub.i, 8), Abs(f, f, 8)),
        TWINS(kA2, kLacks, Adds(ub.as<int64_t>(), ub.as<int64_t>(), 1, 8), Adds(ub.i, ub.i, 1, 8)),
        TWINS(k910, kLacks, Maxs(f, f, 1, 8), Adds(f, f, 1, 8)),
        TWINS(kA2, kLacks, Cast(f, ub.bytes[1024], RoundMode::CAST_NONE, 8),
              Cast(ub.h, ub.bytes[1024], RoundMode::CAST_NONE, 8)),
        TWINS(kA2, kLacks, Cast(ub.i, f, RoundMode::CAST_NONE, 8),
              Cast(ub.i, f, RoundMode::CAST_RINT, 8)),
        TWINS(k310P, kLacks, Cast(ub.h, f, RoundMode::CAST_RINT, 8),
              Cast(ub.h, f, RoundMode::CAST_NONE, 8)),
        TWINS(kA2, kLacks, Compare(ub.bytes, ub.i, ub.i, CMPMODE::LT, 64),
              Compare(ub.bytes, ub.i, ub.i, CMPMODE::EQ, 64)),
        TWINS(k910, kLacks, Select(f, ub.bytes[1024], f, f, SELMODE::VSEL_TENSOR_TENSOR_MODE, 8),
              Select(f, ub.bytes[1024], f, f, SELMODE::VSEL_CMPMASK_SPR, 8)),
        TWINS(k910, kDoubt, ReduceSum(f, f, f, 8), ReduceSum(ub.h, ub.h, ub.h, 8)),
        TWINS(k310P, kLacks, WholeReduceMax(f, f, 8, 1, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE),
              WholeReduceMax(f, f, 8, 1, 1, 1, 8)),
        TWINS(k310B, kDoubt, Tanh(f, f[8], 8), Floor(f, f[8], 8)),
        TWINS(kA2, kDoubt, Cast(ub.h, ub.i, RoundMode::CAST_NONE, 8), SetDeqScale(half(1));
              Cast(ub.h, ub.i, RoundMode::CAST_NONE, 8)),
  });
}

TEST(Violation, NameTheChipTheCallAndTheRemedy) {
  const Result result =
      run(Memory(), KERNEL(Cast(ub.as<bfloat16_t>(), f, RoundMode::CAST_NONE, 8)));
  ASSERT_EQ(result.outcome.findings.size(), 1U);
  const Finding& finding = result.outcome.findings[0];
  EXPECT_EQ(message_of(finding).in(Language::English),
            "Ascend910B1 has no Cast from float32 to bfloat16 with CAST_NONE");
  EXPECT_EQ(hint_of(finding).in(Language::English),
            "this pair takes CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC");
  EXPECT_EQ(finding.file, __FILE__);
}

TEST(Violation, OfCallsThatDoLessThanAsked) {
  expect_twins({
      TWINS(kA2, kCut, Abs(f, f, 8, 256, {1, 1, 1, 1}), Abs(f, f, 8, 255, {1, 1, 1, 1})),
      TWINS(kA2, kCut, Abs(f, f[64], 8, 2, {1, 1, 1, 256}), Abs(f, f[64], 8, 1, {1, 1, 1, 256})),
      TWINS(kA2, kCut, Add(f, f, f[64], 16, 1, {1, 1, 256, 8, 8, 8}),
            Add(f, f, f[64], 16, 1, {1, 1, 255, 8, 8, 8})),
      TWINS(kA2, kCut, WholeReduceSum(f, f[512], 8, 256, 1, 1, 1),
            WholeReduceSum(f, f[512], 8, 255, 1, 1, 1)),
      TWINS(kA2, kCut, CompareScalar(ub.bytes, f[64], 0, CMPMODE::EQ, 72),
            CompareScalar(ub.bytes, f[64], 0, CMPMODE::EQ, 64)),
  });
  EXPECT_EQ(run(Memory(), KERNEL(Duplicate(f, 1, 8, 256, 1, 1))).values<float>(0, 1), Values{0});
  const auto compare = KERNEL(CompareScalar(ub.bytes, f[64], 0, CMPMODE::EQ, 72));
  EXPECT_EQ(run(Memory(), compare, kA2).values<uint8_t>(7, 2), (Values{255, 0}));
  EXPECT_EQ(run(Memory(), compare, k310B).values<uint8_t>(7, 2), (Values{255, 255}));
}

TEST(Violation, OfOverlappingOperands) {
  expect_twins({
      TWINS(kA2, kDoubt, Abs(f[8], f, 64), Abs(f, f[8], 64)),
      TWINS(kA2, kDoubt, Abs(f[64], f, 128), Abs(f[128], f, 128)),
      TWINS(kA2, kDoubt, Cast(f, ub.h, RoundMode::CAST_NONE, 256),
            Cast(f, ub.h[256], RoundMode::CAST_NONE, 256)),
      TWINS(kA2, kDoubt, Cast(f, ub.h[128], RoundMode::CAST_NONE, 256),
            Cast(ub.h, f, RoundMode::CAST_NONE, 256)),
      TWINS(kA2, kDoubt, Add(f, f, f[64], 64, 4, {1, 1, 1, 0, 0, 8}),
            Add(f, f[64], f, 64, 4, {1, 1, 1, 0, 8, 0})),
      TWINS(kA2, kDoubt, Add(f[8], f, f, 16, 4, {1, 1, 1, 4, 4, 4}),
            Add(f[16], f, f, 16, 4, {1, 1, 1, 4, 4, 4})),
      TWINS(kA2, kDoubt, Trunc(f[8], f, 9), Trunc(f[8], f, 8)),
      TWINS(kA2, kDoubt, Sin(f, f, 8), Trunc(f, f, 8)),
      TWINS(kA2, kDoubt, Sin(f, f[8], ub.bytes[32], 8), Sin(f, f[8], ub.bytes[kKnownBytes], 8)),
  });
  // One repeat reads all of its source before it writes.
  EXPECT_EQ(run(Memory::counting<float>(), KERNEL(Abs(f[8], f, 56))).values<float>(62, 2),
            (Values{54, 55}));
}

LocalTensor<uint8_t> temporary(const Ub& ub, uint32_t bytes) {
  LocalTensor<uint8_t> tensor = ub.bytes[kKnownBytes];
  tensor.SetSize(bytes);
  return tensor;
}

TEST(Violation, OfTemporariesAndAlignment) {
  expect_twins({
      TWINS(kA2, "error ub-overflow", Sin(f, f[8], temporary(ub, 0), 8),
            Floor(f, f[8], temporary(ub, 0), 8)),
      TWINS(kA2, "warning ub-overflow", Sin(f, f[8], temporary(ub, 64), 8),
            Sin(f, f[8], temporary(ub, 512), 8)),
      TWINS(kA2, "error ub-overflow", Sin(f, f[64], temporary(ub, 128), 64),
            Sin(f, f[64], temporary(ub, 512), 64)),
      TWINS(kA2, "warning ub-overflow", Sin(f, f[64], temporary(ub, 384), 64),
            Sin(f, f[64], temporary(ub, 512), 64)),
      TWINS(kA2, "error misaligned-access", ReduceMax(f[1], f[8], f[kFirstUnwritten], 8, true),
            ReduceMax(f[2], f[8], f[kFirstUnwritten], 8, true)),
      TWINS(kA2, "error misaligned-access", BlockReduceSum(f[4], f[64], 1, 64, 1, 1, 8),
            BlockReduceSum(ub.h[8], ub.h[128], 1, 64, 1, 1, 8)),
  });
}

/// The last four lanes of the block that repeats are junk, and so are those of each block of sums.
void add_repeated_block(const Ub& ub, int lanes_kept) {
  const LocalTensor<float> block = ub.f[kFirstUnwritten];
  const LocalTensor<float> sums = ub.f[kFirstUnwritten + 64];
  Duplicate(block, 1.0F, 4);
  Add(sums, ub.f, block, 64, 2, {1, 1, 0, 8, 8, 0});
  Abs(ub.f, sums[120], lanes_kept);
}

TEST(Violation, OfJunkInABlockThatRepeats) {
  expect_twins({TWINS(kA2, kSpoilt, add_repeated_block(ub, 5), add_repeated_block(ub, 4))});
}

TEST(Violation, OfJunkThatReachesAResult) {
  expect_twins({
    TWINS(kA2, kSpoilt, Muls(f, f[kFirstUnwritten], 0, 8), Muls(ub.i, ub.i[kFirstUnwritten], 0, 8)),
        TWINS(kA2, kSpoilt, Axpy(f[kFirstUnwritten], f, 1, 8);
              Abs(f, f[kFirstUnwritten], 8), Muls(f[kFirstUnwritten], f, 1, 8);
              Abs(f, f[kFirstUnwritten], 8)),
        TWINS(kA2, kSpoilt, Sin(f, f[8], ub.bytes[64], 8), Floor(f, f[8], ub.bytes[64], 8)),
        TWINS(kA2, kSpoilt, ReduceSum(f, f[kFirstUnwritten - 8], f[kFirstUnwritten], 9),
              ReduceSum(f, f[kFirstUnwritten - 8], f[kFirstUnwritten], 8)),
        TWINS(kA2, kSpoilt, ReduceMax(f, f[64], f[512], 128), ReduceSum(f, f[64], f[512], 128)),
        TWINS(kA2, kSpoilt, uint64_t mask[] = {0x155};
              WholeReduceSum(f, f[kFirstUnwritten - 8], mask, 1, 1, 1, 8), uint64_t mask[] = {0x55};
              WholeReduceSum(f, f[kFirstUnwritten - 8], mask, 1, 1, 1, 8)),
        TWINS(
            kA2, kSpoilt,
            Select(f, ub.bytes[1024], f, f[kFirstUnwritten], SELMODE::VSEL_TENSOR_TENSOR_MODE, 8),
            Select(f, ub.bytes[1024], f[kFirstUnwritten], f, SELMODE::VSEL_TENSOR_TENSOR_MODE, 8)),
  });
}

}  // namespace
}  // namespace tilewright::vector_test
