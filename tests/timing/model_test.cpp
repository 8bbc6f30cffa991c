// How the time model treats several cores, and whether its advice comes true when it is followed.
#include <gtest/gtest.h>

#include <algorithm>
#include <string_view>

#include "kernel_operator.h"
#include "timing/elementwise.h"
#include "timing/kernels.h"
#include "timing/replay.h"

namespace tilewright::timing {
namespace {

using namespace AscendC;

constexpr const char* kChip = "Ascend910B1";

const Advice* advice_of(const Timing& timing, std::string_view kind) {
  const auto found = std::ranges::find(timing.advice, kind, &Advice::kind);
  return found == timing.advice.end() ? nullptr : &*found;
}

struct Followed {
  const char* kind;
  int cores;
  AddConfig before;
  int cores_after;
  AddConfig after;
};

TEST(Advice, PredictsTheTimeOfFollowingIt) {
  const Followed cases[] = {
      {"larger-copies", 48, {64, 2, false, 48, 16384}, 48, {16384, 2, false, 48, 16384}},
      {"double-buffering", 1, {16384, 1, false, 64}, 1, {16384, 2, false, 64}},
      {"fewer-cores", 48, {4096, 2, false, 48, 128}, 4, {4096, 2, false, 48, 128}},
      {"more-cores", 2, {16384, 2, false, 4800}, 48, {16384, 2, false, 4800}},
      {"alignment", 4, {1024, 2, false, 4, 131072 - 16}, 4, {1024, 2, false, 4, 131072}},
      {"l2-bypass", 48, {32768, 2}, 48, {32768, 2, true}},
      {"vector-calls", 1, {8192, 1, false, 4, 8192, true}, 1, {8192, 1, false, 4}},
  };
  for (const Followed& one : cases) {
    const Timing before = time_add({kChip, one.cores}, one.before);
    const Timing after = time_add({kChip, one.cores_after}, one.after);
    const Advice* advice = advice_of(before, one.kind);
    ASSERT_NE(advice, nullptr) << one.kind;
    const double gain = before.predicted_us - after.predicted_us;
    EXPECT_NEAR(advice->predicted_us, after.predicted_us, 0.25 * gain) << advice->kind;
    const Advice* again = advice_of(after, one.kind);
    EXPECT_TRUE(again == nullptr || tied(again->predicted_us, after.predicted_us)) << one.kind;
  }
}

/// Core `core` computes for `calls` calls of 86 cycles.
void compute_on(int64_t core, int calls, TBuf<>& buffer) {
  const LocalTensor<float> local = buffer.Get<float>();
  for (int call = 0; GetBlockIdx() == core && call < calls; ++call) Muls(local, local, 2.0F, 4096);
}

Timing time_compute(int cores, const std::function<void(TBuf<>&)>& body) {
  return time_kernel({kChip, cores}, {1}, [&](uint8_t* const* /*tensors*/) {
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 4096 * sizeof(float));
    body(buffer);
  });
}

constexpr double kThousandCallsUs = 86.0 * 1000 / 1850;

TEST(Cores, SyncAllPutsPhasesEndToEnd) {
  for (const bool sync : {false, true}) {
    const Timing timing = time_compute(2, [sync](TBuf<>& buffer) {
      compute_on(0, 1000, buffer);
      if (sync) SyncAll();
      compute_on(1, 1000, buffer);
    });
    EXPECT_NEAR(timing.predicted_us, launch_us(2) + (sync ? 2 : 1) * kThousandCallsUs, 1.5);
    EXPECT_EQ(timing.bound_by, "vector");
    EXPECT_NEAR(timing.imbalance, 0, 0.01);
  }
}

TEST(Cores, MoreThanTheChipHasTakeTurns) {
  const auto everywhere = [](TBuf<>& buffer) { compute_on(GetBlockIdx(), 1000, buffer); };
  EXPECT_NEAR(time_compute(48, everywhere).predicted_us, launch_us(48) + kThousandCallsUs, 0.5);
  EXPECT_NEAR(time_compute(49, everywhere).predicted_us, launch_us(49) + 2 * kThousandCallsUs, 0.5);
}

TEST(Cores, IdleOnesLeaveTheirBandwidthToTheOthers) {
  // One row each for 24 of the 48 cores, of tensors that do not fit L2.
  const AddConfig config{32768, 2, false, 24, 2 << 20};
  const Timing half_idle = time_add({kChip, 48}, config);
  EXPECT_NEAR(half_idle.predicted_us - launch_us(48),
              time_add({kChip, 24}, config).predicted_us - launch_us(24), 0.1);
  EXPECT_NEAR(half_idle.imbalance, 1, 0.01);
  EXPECT_TRUE(half_idle.bandwidth_bound);
}

TEST(Cores, AnUncalibratedChipHasNoTiming) {
  EXPECT_THROW(time_empty({"Ascend310B1", 1}, {}), std::runtime_error);
}

void add_through_queues(uint8_t* const* tensors, const Plan& plan) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs[2];
  TQue<TPosition::VECOUT, 1> output;
  for (auto& input : inputs) pipe.InitBuffer(input, 2, plan.tile_length * sizeof(half));
  pipe.InitBuffer(output, 2, plan.tile_length * sizeof(half));
  for (const Tile tile : tiles_of(plan, GetBlockIdx())) {
    const auto count = static_cast<uint32_t>(tile.length);
    GlobalTensor<half> global;
    for (const int index : {0, 1}) {
      global.SetGlobalBuffer(reinterpret_cast<half*>(tensors[index]) + tile.offset);
      const LocalTensor<half> local = inputs[index].AllocTensor<half>();
      DataCopy(local, global, count);
      inputs[index].EnQue(local);
    }
    LocalTensor<half> x = inputs[0].DeQue<half>();
    LocalTensor<half> y = inputs[1].DeQue<half>();
    LocalTensor<half> z = output.AllocTensor<half>();
    Add(z, x, y, count);
    output.EnQue(z);
    inputs[0].FreeTensor(x);
    inputs[1].FreeTensor(y);
    z = output.DeQue<half>();
    global.SetGlobalBuffer(reinterpret_cast<half*>(tensors[2]) + tile.offset);
    DataCopy(global, z, count);
    output.FreeTensor(z);
  }
}

TEST(GridSearch, TimesAPlanAsTheRunningKernelIsTimed) {
  const Elementwise add{"Add", 2, 2, 0, 2, {{&kPlainCost, 2, true}}};
  const Soc& soc = find_soc(kChip);
  for (const int64_t length : {4096, 1000000, 50000000}) {
    for (const PlanResult& result :
         {add.planner(soc).automatic(length), add.planner(soc).balanced(length)}) {
      const Plan& plan = result.plan;
      const Timing ran =
          time_kernel({kChip, static_cast<int>(plan.cores)}, {length, length, length},
                      [&](uint8_t* const* tensors) { add_through_queues(tensors, plan); });
      EXPECT_NEAR(predicted_us(add, soc, plan), ran.predicted_us, 0.005 * ran.predicted_us)
          << length;
    }
  }
}

}  // namespace
}  // namespace tilewright::timing
