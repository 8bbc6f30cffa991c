// Whatever a faulty kernel passes, the decoders end with findings and stay inside UB.
#include <random>

#include "machine/vector/support.h"
#include "vector/bench.h"

namespace tilewright::vector_test {
namespace {

abi::Instruction wild_instruction(std::mt19937_64& random) {
  const auto pick = [&](std::initializer_list<int64_t> values) {
    return std::data(values)[random() % values.size()];
  };
  const auto type = [&] {
    return static_cast<DType>(random() % 3 != 0 ? pick({1, 3, 7, 8}) : 1 + random() % 17);
  };
  abi::Instruction wild{Site::here(),
                        random() % 4 == 0 ? abi::Family::Reduce : abi::Family::Lanewise,
                        static_cast<abi::Form>(random() % 4)};
  const bool reduces = wild.family == abi::Family::Reduce;
  wild.op = random() % (reduces ? 4 : abi::kLaneOpCount);
  if (!reduces && machine::kLaneCalls[wild.op].has(machine::kHighLevel)) {
    wild.form = abi::Form::Count;
  }
  if (reduces) {
    wild.reduce = {static_cast<abi::Fold>(random() % 3), static_cast<abi::Report>(random() % 4)};
  } else {
    wild.lanewise = {static_cast<uint8_t>(random() % 7), random() % 4 == 0, random() % 2 == 0,
                     random() % 2 == 0};
  }
  wild.count = pick({0, 1, 7, 64, 129, 1000, 70000, UINT32_MAX});
  wild.repeats = pick({0, 1, 2, 9, 255, 256, -1});
  wild.lane_mask[0] = random() % 2 == 0 ? random() : random() % 300;
  wild.lane_mask[1] = random();
  wild.scalar = random();
  wild.name = "Wild";
  const DType source = type();
  for (abi::Operand& operand : wild.operands) {
    operand = {pick({0, 0, 32, 256, 4096, 8192, 20, -32, 196576}),
               0,
               abi::Space::Ub,
               source,
               static_cast<uint16_t>(pick({1, 1, 1, 0, 2, 65535})),
               pick({8, 8, 0, 1, 255})};
  }
  wild.operands[0].type = random() % 3 == 0 ? type() : source;
  return wild;
}

TEST(WildCalls, NeverCrashTheMachine) {
  std::mt19937_64 random(1);
  int ran = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const abi::Instruction wild = wild_instruction(random);
    const bool counts = random() % 4 == 0;
    const Result result = run(
        Memory(),
        [&](const Ub& /*ub*/) {
          if (counts) {
            AscendC::SetMaskCount();
          }
          AscendC::SetDeqScale(1.0F, 0, true);
          tw_issue(&wild);
        },
        std::array{kA2, k310B, k310P, k910}[trial % 4]);
    ASSERT_EQ(result.findings.find("crash"), std::string::npos) << "trial " << trial;
    ran += result.outcome.status == Status::Ran ? 1 : 0;
  }
  EXPECT_GT(ran, 150);
}

}  // namespace
}  // namespace tilewright::vector_test
