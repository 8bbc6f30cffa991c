// Calls that wait in a batch give the bytes of calls that run whole, in order.
#include <random>

#include "machine/fixture.h"

namespace tilewright::testing {
namespace {

using namespace AscendC;

constexpr int kRoom = 8192;

/// Random calls on a few places of UB and of the output, which now and then overlap in part.
/// With `plain`, a scalar access after each call leaves none waiting.
void run_random_calls(Kernel& k, unsigned seed, bool plain) {
  TBuf<> room;
  k.pipe.InitBuffer(room, kRoom * 4);
  const LocalTensor<float> ub = room.Get<float>();
  DataCopy(ub, k.x, kRoom);
  DataCopy(k.y[kRoom], ub, kRoom);
  std::minstd_rand random(seed + 1);
  const auto place = [&] { return random() % 4 * 2048 + (random() % 16 == 0 ? 64 : 0); };
  LocalTensor<float> last = ub;
  for (int call = 0; call < 24; ++call) {
    const LocalTensor<float> dst = ub[place()];
    const LocalTensor<float> src = random() % 2 == 0 ? last : ub[place()];
    const GlobalTensor<float> output = k.y[kRoom + place()];
    const int lanes = random() % 16 == 0 ? 1200 : 1504;
    const auto choice = random() % 10;
    if (choice == 0) DataCopy(dst, k.x[call], lanes);
    if (choice == 1) DataCopy(dst, output, lanes);
    if (choice == 2 || choice == 3) DataCopy(output, src, lanes);
    if (choice == 4) DataCopy(dst, src, lanes);
    if (choice == 5) Add(dst, src, ub[place()], lanes);
    if (choice == 6) Muls(dst, src, 0.5F, lanes);
    if (choice == 7) Axpy(dst, src, 0.25F, lanes);
    if (choice == 8) Cast(dst.ReinterpretCast<half>(), src, RoundMode::CAST_NONE, lanes);
    if (choice == 9) Duplicate(dst, static_cast<float>(call), lanes);
    if (plain) k.a.SetValue(0, ub.GetValue(0));
    last = dst;
  }
  DataCopy(k.y, ub, kRoom);
}

TEST(Batch, GivesTheBytesOfPlainExecution) {
  sanitize::TestBed bed = bed_of(2 * kRoom);
  bed.check = false;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const auto result = [&](bool plain) {
      const Outcome outcome = run(bed, [&](Kernel& k) { run_random_calls(k, seed, plain); });
      EXPECT_EQ(outcome.status, Status::Ran);
      return outcome.tensors.back().tensor.data;
    };
    ASSERT_TRUE(result(false) == result(true)) << "seed " << seed;
  }
}

TEST(Batch, KeepsALoadedTileWhileAnotherCoreReplacesItsSource) {
  constexpr int kLanes = 1024;
  const Outcome outcome = run(bed_of(2 * kLanes, 2), [](Kernel& k) {
    TBuf<> room;
    k.pipe.InitBuffer(room, kLanes * 4);
    const LocalTensor<float> ub = room.Get<float>();
    const GlobalTensor<float> own = k.y[k.core * kLanes];
    const GlobalTensor<float> other = k.y[(1 - k.core) * kLanes];
    Duplicate(ub, static_cast<float>(k.core), kLanes);
    PipeBarrier<PIPE_ALL>();
    DataCopy(own, ub, kLanes);
    SyncAll();
    DataCopy(ub, other, kLanes);
    SyncAll();
    DataCopy(own, ub, kLanes);
  });
  EXPECT_EQ(verdict(outcome), "");
  EXPECT_EQ(result_of(outcome).front(), 1);
  EXPECT_EQ(result_of(outcome).back(), 0);
}

TEST(Batch, KeepsALoadedTileWhileARawPointerReplacesItsSource) {
  constexpr int kLanes = 1024;
  const Outcome outcome = run(bed_of(kLanes), [](Kernel& k) {
    TBuf<> room;
    k.pipe.InitBuffer(room, kLanes * 4);
    const LocalTensor<float> ub = room.Get<float>();
    float* raw = k.workspace.GetPhyAddr(0);
    std::fill_n(raw, kLanes, 1.0F);
    Kernel::settle();
    DataCopy(ub, k.workspace, kLanes);
    SetFlag<HardEvent::MTE2_S>(EVENT_ID0);
    WaitFlag<HardEvent::MTE2_S>(EVENT_ID0);
    raw[0] = 2;
    DataCopy(k.y, ub, kLanes);
  });
  EXPECT_EQ(result_of(outcome).front(), 1);
}

TEST(Batch, OnAddressesAloneKeepsEveryConstantThatIsRead) {
  constexpr int kLanes = 2048;
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    sanitize::TestBed bed = bed_of(kLanes);
    bed.addresses_only = true;
    bed.inputs[0].data.clear();
    const Outcome outcome = run(bed, [&](Kernel& k) {
      AscendC::TBuf<> buffer;
      k.pipe.InitBuffer(buffer, 3 * kLanes * sizeof(float));
      const auto part = [&](size_t index) { return buffer.Get<float>()[index * kLanes]; };
      std::array<float, 3> held{NAN, NAN, NAN};  // NaN is a value that is not known.
      for (int call = 0; call < 30; ++call) {
        const size_t to = random() % 3, a = random() % 3, b = random() % 3;
        const auto kind = random() % 4;
        if (kind == 0) AscendC::DataCopy(part(to), k.x, kLanes);
        if (kind == 1) AscendC::Add(part(to), part(a), part(b), kLanes);
        if (kind > 1) AscendC::Duplicate(part(to), static_cast<float>(call), kLanes);
        held[to] = kind == 0 ? NAN : kind == 1 ? held[a] + held[b] : static_cast<float>(call);
      }
      for (size_t index = 0; index < held.size(); ++index) {
        if (std::isnan(held[index])) continue;
        EXPECT_EQ(part(index).GetValue(kLanes - 1), held[index]) << round;
      }
    });
    ASSERT_EQ(outcome.status, Status::Ran);
  }
}

}  // namespace
}  // namespace tilewright::testing
