// The constraints in the documentation of each call, and the sizes of temporary space.
#include <set>

#include "fixture.h"
#include "tilewright_abi/temporaries.h"

namespace tilewright::testing {
namespace {

using namespace AscendC;

struct Constraint {
  const char* rule;
  const char* soc;
  /// `a` and `b` hold zeros, and `wide` is 96 KiB of them.
  void (*call)(Kernel& k, const LocalTensor<float>& wide, bool faulty);
};

template <class T>
LocalTensor<T> seen_as(const LocalTensor<float>& tensor) {
  return tensor.ReinterpretCast<T>();
}

LocalTensor<uint8_t> room_of(const LocalTensor<float>& tensor, uint32_t bytes) {
  LocalTensor<uint8_t> room = seen_as<uint8_t>(tensor);
  room.SetSize(bytes);
  return room;
}

#define CONSTRAINT(rule, soc, ...)                                                           \
  Constraint {                                                                               \
    rule, soc, [](Kernel& k, [[maybe_unused]] const LocalTensor<float>& wide, bool faulty) { \
      [[maybe_unused]] const LocalTensor<float>&a = k.a, &b = k.b;                           \
      __VA_ARGS__;                                                                           \
    }                                                                                        \
  }

// clang-format off
const Constraint kConstraints[] = {
  CONSTRAINT("call-not-on-chip", "310p", faulty ? SetAtomicMax<float>() : SetAtomicAdd<float>(); SetAtomicNone()),
  CONSTRAINT("call-not-on-chip", "310b", if (faulty) SetPadValue(1.0F)),
  CONSTRAINT("call-not-on-chip", "910b", faulty ? PipeBarrier<PIPE_S>() : PipeBarrier<PIPE_V>()),
  CONSTRAINT("empty-copy", "310p", DataCopy(a, k.x, faulty ? 0 : 8)),
  CONSTRAINT("size-not-given", "910b", if (faulty) k.x.SetGlobalBuffer(k.x.GetPhyAddr()); else k.x.SetGlobalBuffer(k.x.GetPhyAddr(), 8); k.x[1].GetSize()),
  CONSTRAINT("view-past-buffer", "910b", k.first.GetWithOffset<float>(faulty ? 256 : 248, 32)),
  CONSTRAINT("mask-too-long", "910b", Abs(b, a, faulty ? 128 : 64, 1, {})),
  CONSTRAINT("mask-too-long", "910b", WholeReduceSum(b, a, faulty ? 65 : 64, 1, 1, 1, 8)),
  CONSTRAINT("argument-out-of-range", "910b", SetFlag<HardEvent::V_S>(faulty ? 8 : 7); WaitFlag<HardEvent::V_S>(faulty ? 0 : 7)),
  CONSTRAINT("argument-out-of-range", "910b", Brcb(b, a, 1, {static_cast<uint16_t>(faulty ? 0 : 1), 8})),
  CONSTRAINT("argument-out-of-range", "910b", ShiftLeft(seen_as<int16_t>(b), seen_as<int16_t>(a), faulty ? 17 : 16, 8)),
  CONSTRAINT("argument-out-of-range", "910b", ReduceMax(b, a, wide, faulty ? 0 : 1)),
  CONSTRAINT("argument-out-of-range", "910b", DataCopyPad(seen_as<int64_t>(a), k.x.ReinterpretCast<int64_t>(), {1, 8, 0, 0, 0}, {true, 0, 3, faulty ? 1 : 0})),
  CONSTRAINT("argument-not-multiple", "910b", DataCopyPad(a, k.x, DataCopyExtParams{1, faulty ? 6U : 8U, 0, 0, 0}, {})),
  CONSTRAINT("argument-not-multiple", "910b", Cast(seen_as<int4b_t>(b), seen_as<half>(a), RoundMode::CAST_NONE, faulty ? 7 : 8)),
  CONSTRAINT("argument-not-multiple", "910b", Transpose(b, a, seen_as<uint8_t>(wide), {1, 2, 1, static_cast<uint16_t>(faulty ? 12 : 16), TransposeType::TRANSPOSE_NCHW2NHWC})),
  CONSTRAINT("source-overlapped", "910b", Brcb(a[faulty ? 0 : 8], a, 1, {})),
  CONSTRAINT("source-overlapped", "910b", Gather(a[faulty ? 0 : 8], a, seen_as<uint32_t>(b), 0, 8)),
  CONSTRAINT("scatter-repeats-offset", "310p", Scatter(wide, a, seen_as<uint32_t>(b), 0, faulty ? 2 : 1)),
  CONSTRAINT("gather-count-wraps", "910b", Gather(wide, a, seen_as<uint32_t>(wide[8192]), 0, faulty ? 16384 : 8192)),
  CONSTRAINT("merge-lists-invalid", "910b", const uint16_t lengths[] = {4, 4, 4, 4}; MrgSort(b, {a, a[8], a[16], a[24]}, {lengths, false, static_cast<uint16_t>(faulty ? 5 : 7), 1})),
  CONSTRAINT("quantized-sign-differs", "910b", SetDeqScale(1, 0, !faulty); CastDequant<int8_t, int16_t, false>(seen_as<int8_t>(b), seen_as<int16_t>(a), 16)),
  CONSTRAINT("broadcast-shapes-disagree", "910b", const uint32_t to[] = {8, 8}, from[] = {8, 1}; faulty ? Broadcast<float, 2, 0>(b, a, to, from) : Broadcast<float, 2, 1>(b, a, to, from)),
  CONSTRAINT("temporary-too-small", "910b", const uint32_t to[] = {8, 20}, from[] = {8, 1}; Broadcast<float, 2, 1>(b, a, to, from, room_of(wide, faulty ? 992 : 1024))),
  CONSTRAINT("temporary-too-small", "910b", Erfc(b, a, room_of(wide, faulty ? 1760 : 1792), 256)),
  CONSTRAINT("temporary-too-small", "910b", SoftMax(b, a, room_of(wide, faulty ? 512 : 544), 0, {2, 64, 2, 64})),
};
// clang-format on
#undef CONSTRAINT

TEST(Constraints, EachIsReportedOnlyWhenItIsBroken) {
  for (const Constraint& constraint : kConstraints) {
    SCOPED_TRACE(&constraint - kConstraints);
    const sanitize::TestBed bed{
        .platform = {constraint.soc}, .inputs = {counting(8)}, .outputs = {{DType::Float32, {0}}}};
    for (const bool faulty : {true, false}) {
      const Outcome outcome = run(bed, [&](Kernel& k) {
        TBuf<> wide;
        k.pipe.InitBuffer(wide, 96 << 10);
        for (TBuf<>* each : {&k.first, &k.second, &wide}) {
          Duplicate(each->Get<float>(), 0.0F, static_cast<int32_t>(each->Get<float>().GetSize()));
        }
        Kernel::settle();
        constraint.call(k, wide.Get<float>(), faulty);
      });
      std::set<std::string_view> rules;
      for (const Finding& finding : outcome.findings) rules.insert(name_of(finding.rule));
      EXPECT_EQ(rules, faulty ? std::set<std::string_view>{constraint.rule}
                              : std::set<std::string_view>{});
    }
  }
}

TEST(Constraints, SigmoidGetsThroughWithOneBlockOfTemporarySpace) {
  const auto verdict_of = [](auto call) {
    return verdict(run(bed_of(64), [&](Kernel& k) {
      Kernel::load(k.a, k.x, 64);
      call(k, room_of(k.b[64], 32));
      Kernel::store(k.y, k.b, 64);
    }));
  };
  EXPECT_TRUE(
      verdict_of([](Kernel& k, auto room) { Sigmoid(k.b, k.a, room, 64); }).starts_with("warning"));
  EXPECT_TRUE(
      verdict_of([](Kernel& k, auto room) { Tanh(k.b, k.a, room, 64); }).starts_with("error"));
}

TEST(Constraints, AnExtremumOfOneRepeatStillOverwritesItsTemporary) {
  expect_twins(bed_of(8), "error uninitialized-output", [](Kernel& k, bool faulty) {
    Kernel::load(k.a, k.x, 8);
    ReduceMax(k.b, k.a, k.a[faulty ? 0 : 8], 8);
    Kernel::store(k.y, k.a, 8);
  });
}

TEST(Constraints, TheCountFormOfGatherLeavesItsMaskBehind) {
  expect_twins(bed_of(64), "error uninitialized-output", [](Kernel& k, bool faulty) {
    Kernel::load(k.a, k.x, 64);
    Duplicate(k.a[64], 0.0F, 8);
    Gather(k.a[128], k.a, seen_as<uint32_t>(k.a[64]), 0, 8);
    if (!faulty) ResetMask();
    Abs<float, false>(k.b, k.a, MASK_PLACEHOLDER, 1, {});
    Kernel::store(k.y, k.b, 64);
  });
}

// The toolkit's answers for 4096 elements on the 910B: one call for each way of counting.
TEST(TemporarySizes, AreTheToolkits) {
  using abi::LaneOp;
  using Sizes = std::pair<int64_t, int64_t>;
  const auto sizes = [](abi::TemporarySize size) { return Sizes(size.least, size.most); };
  const auto of = [&](LaneOp op, int size) {
    return sizes(abi::temporary_layout(op, size, false).size(4096));
  };
  EXPECT_EQ(of(LaneOp::Tanh, 4), Sizes(256, 16384));
  EXPECT_EQ(of(LaneOp::Lgamma, 2), Sizes(6656, 212992));
  EXPECT_EQ(of(LaneOp::Floor, 4), Sizes(0, 0));
  EXPECT_EQ(of(LaneOp::Gelu, 2), Sizes(768, 49152));
  EXPECT_EQ(of(LaneOp::Power, 2), Sizes(2048, 114944));
  EXPECT_EQ(of(LaneOp::ClampMax, 4), Sizes(64, 4096));
  EXPECT_EQ(of(LaneOp::ReGlu, 4), Sizes(256, 256));
  EXPECT_EQ(sizes(abi::column_broadcast_temporary(64, 60, 4)), Sizes(2304, 18432));
  EXPECT_EQ(sizes(abi::row_cumsum_temporary(64, 64, 2)), Sizes(6144, 24576));
}

}  // namespace
}  // namespace tilewright::testing
