// The shortcuts, for cores that repeat an earlier core's calls and for loops over GetValue and
// SetValue, must change nothing that can be seen.
#include <random>

#include "machine/fixture.h"

namespace tilewright::testing {
namespace {

using namespace AscendC;

constexpr int kShare = 256;

/// One thing for a kernel to do. Many of them are faults, alone or in some order.
struct Move {
  int kind;
  int buffer;
  uint32_t count;
  int offset;
  int only_on;  ///< The one core that makes it, or -1 for all.
};

void scalar_loop(const Move& move, const auto& body) {
  for (int i = move.offset; i < move.offset + static_cast<int>(move.count); ++i) body(i);
}

void make_move(Kernel& k, TQue<TPosition::VECIN, 1>& queue, const Move& move) {
  const LocalTensor<float>& own = move.buffer == 0 ? k.a : k.b;
  const LocalTensor<float>& other = move.buffer == 0 ? k.b : k.a;
  const int64_t at = k.core * kShare + move.offset;
  const DataCopyExtParams exactly{1, move.count * 4, 0, 0, 0};
  // clang-format off
  switch (move.kind) {
    case 0: return Kernel::load(own, k.x[at], move.count);
    case 1: return Kernel::store(k.y[at], own, move.count);
    case 2: return Add(own, own, other, move.count);
    case 3: return Adds(own, other, other.GetValue(move.offset), move.count);
    case 4: return Duplicate(own, 2.0F, move.count);
    case 5: {
      const LocalTensor<float> tile = queue.AllocTensor<float>();
      DataCopyPad(tile, k.x[at], exactly, {});
      queue.EnQue(tile);
      LocalTensor<float> loaded = queue.DeQue<float>();
      Muls(own, loaded, static_cast<float>(k.core % 3), move.count);
      return queue.FreeTensor(loaded);
    }
    case 6: return own.SetValue(move.offset, k.x.GetValue(at));
    case 7: return Kernel::settle();
    case 8: return DataCopy(own, k.x[at], move.count);
    case 9: return DataCopy(k.y[at], own, move.count);
    case 10: return DataCopyPad(k.y[at], own, {2, 32, 0, 64, 0});
    case 11: return Kernel::store(k.y[move.offset], own, move.count);
    case 12: return Kernel::store(k.y[k.core * (kShare + 8) % 900], own, move.count);
    case 13: return Kernel::load(own, k.y[at], move.count);
    case 14: return Kernel::load(own, k.x[2 * at], move.count);
    case 15: return Kernel::store(k.workspace[at / 2], own, move.count);
    case 16: return SetPadValue(7.0F);
    case 17: return move.buffer == 0 ? SetAtomicAdd<float>() : SetAtomicNone();
    case 18: return SetFlag<HardEvent::V_MTE3>(move.buffer);
    case 19: return k.y.SetValue(at, 1);
    case 20: return Add(own[200], own, other, move.count);
    case 21: return Kernel::store(k.x[at], own, move.count);
    case 22: return ReduceSum(own, other, own[128], move.count);
    case 23: return SetMaskCount();
    case 25: return scalar_loop(move, [&](int i) { own.SetValue(i, other.GetValue(i) + 1); });
    case 26: return scalar_loop(move, [&](int i) { own.SetValue(i, k.x.GetValue(k.core * kShare + i)); });
    case 27: return scalar_loop(move, [&](int i) { own.SetValue(i, own.GetValue(kShare - 1 - i)); });
    case 28: return scalar_loop(move, [&](int i) { k.y.SetValue(k.core * kShare + i, own.GetValue(i + 40)); });
    default: return SyncAll();
  }
  // clang-format on
}

std::vector<Move> random_moves(std::mt19937& random) {
  const auto below = [&](int end) { return static_cast<int>(random() % end); };
  std::vector<Move> moves{{0, 0, kShare, 0, -1}, {4, 1, below(2) == 0 ? 64U : kShare, 0, -1}};
  for (int left = 2 + below(9); left > 0; --left) {
    constexpr std::array<uint32_t, 5> kCounts{8, 13, 64, 100, 128};
    moves.push_back({below(5) == 0   ? below(29)
                     : below(8) == 0 ? 25 + below(3)
                                     : below(11),
                     below(2), kCounts.at(below(5)), 8 * below(17), below(6) == 0 ? below(6) : -1});
  }
  return moves;
}

std::string all_that_shows(const Outcome& outcome) {
  std::string text = fmt::format("{} {} {} {} {} {}\n", static_cast<int>(outcome.status),
                                 outcome.instructions, outcome.distinct_calls, outcome.junk_ranges,
                                 outcome.most_copies, outcome.fewest_copies);
  for (const Finding& found : outcome.findings) {
    text += fmt::format("{} {} {}\n", name_of(found.severity), found.line,
                        message_of(found).in(Language::English));
  }
  return text;
}

TEST(Shortcut, GivesTheFindingsAndResultsOfThePlainPath) {
  std::mt19937 random(1);
  int followers = 0;
  int faulty_with_followers = 0;
  for (int round = 0; round < 1500; ++round) {
    const std::vector<Move> moves = random_moves(random);
    const auto body = [&](Kernel& kernel) {
      TQue<TPosition::VECIN, 1> queue;
      kernel.pipe.InitBuffer(queue, 2, 512);
      for (const Move& move : moves) {
        if (move.only_on < 0 || move.only_on == kernel.core) make_move(kernel, queue, move);
      }
    };
    sanitize::TestBed bed = bed_of(6 * kShare - round % 2 * 150, 6);
    bed.addresses_only = round % 3 == 0;
    bed.auto_sync = round % 5 != 0;
    int followed = 0;
    bed.followers = &followed;
    const Outcome quick = run(bed, body);
    followers += followed;
    faulty_with_followers += followed > 0 && quick.findings.size() > 1 ? 1 : 0;
    bed.shortcut = false;
    const Outcome plain = run(bed, body);
    ASSERT_EQ(followed, 0);
    ASSERT_EQ(all_that_shows(quick), all_that_shows(plain)) << "round " << round;
    ASSERT_EQ(quick.tensors.back().tensor.data, plain.tensors.back().tensor.data) << round;
  }
  EXPECT_GT(followers, 1000);
  EXPECT_GT(faulty_with_followers, 100);
}

TEST(Shortcut, IsTakenByEveryCoreThatRepeatsAnother) {
  for (const bool addresses_only : {false, true}) {
    sanitize::TestBed bed = bed_of(8 * kShare - 5, 8);
    int followers = 0;
    bed.followers = &followers;
    bed.addresses_only = addresses_only;
    const Outcome outcome =
        run(bed, [](Kernel& k) { k.forward(k.core * kShare, k.core == 7 ? kShare - 5 : kShare); });
    EXPECT_EQ(verdict(outcome), "");
    EXPECT_EQ(outcome.distinct_calls, 2 * 2);  // Two of them count, with a load and a store each.
    EXPECT_EQ(followers, 6);                   // The first core records, and the last has a tail.
  }
}

}  // namespace
}  // namespace tilewright::testing
