// Gathers, transposes, broadcasts and sorts, against plain index arithmetic.
#include <algorithm>

#include "kernel/core.h"

namespace tilewright::testing {
namespace {

using namespace AscendC;

const Names kJunkOut{"error: uninitialized-output"};

TEST(Gather, TakesByteOffsetsFromABase) {
  run([](Core& core) {
    const auto dst = core.with<half>(Values(320, -1));
    const auto src = core.with<half>(ramp(400));
    const auto offsets = core.with<uint32_t>(table(256, [](int i) { return 2 * (255 - i); }));
    const uint64_t bits[] = {0b101, 1};
    Gather(dst, src, offsets, 0, bits, 2, 10);
    EXPECT_EQ(read(dst, 320), table(320, [](int i) {
                const int lane = i % 160;
                return lane == 0 || lane == 2 || lane == 64 ? 255 - i / 160 * 128 - lane : -1;
              }));
    Gather(dst, src, offsets, 20, 200);
    EXPECT_EQ(read(dst, 201), table(201, [](int i) { return i < 200 ? 265 - i : -1; }));
  });
}

TEST(Gather, IsCheckedAtTheElementsThatItTakes) {
  const auto gathering = [](double offset) {
    return findings_of([=](Core& core) {
      const auto dst = core.fresh<float>(8);
      // A core that is halted is not unwound, so the lists of values must be gone by then.
      const auto src = core.with<float>({1, 2}, 8);
      const auto offsets = core.with<uint32_t>({0, offset});
      Gather(dst, src, offsets, 0, 2);
      core.emit(dst, offset < 32 ? 2 : 1);
    });
  };
  EXPECT_EQ(gathering(4), Names{});
  EXPECT_EQ(gathering(5), Names{"warning: misaligned-access"});
  EXPECT_EQ(gathering(8), kJunkOut);
  EXPECT_EQ(gathering(4e9), Names{"error: ub-out-of-bounds"});
}

TEST(Scatter, ExistsOnlyOnSomeChips) {
  const Body body = [](Core& core) {
    const auto dst = core.with<float>(Values(8, 0));
    Scatter(dst, core.with<float>({1, 2}), core.with<uint32_t>({8, 0}), 4, 2);
    EXPECT_EQ(read(dst, 4), (Values{0, 2, 0, 1}));
  };
  run(body, "Ascend310B1");
  EXPECT_EQ(findings_of(body), Names{"error: unsupported-on-soc"});
}

TEST(Blocks, AreGatheredAndFilledWithStrides) {
  run([](Core& core) {
    const auto dst = core.with<uint32_t>(Values(128, 999));
    const auto src = core.with<uint32_t>(ramp(64));
    Gatherb(dst, src, core.with<uint32_t>(table(8, [](int i) { return 224 - 32 * i; })), 1, {2, 8});
    EXPECT_EQ(read(dst, 128),
              table(128, [](int i) { return i / 8 % 2 != 0 ? 999 : 56 - i / 16 * 8 + i % 8; }));
    Brcb(dst, src, 2, {2, 1});
    EXPECT_EQ(read(dst, 128), table(128, [](int i) { return i / 16 + i / 8 % 2 * 8; }));
  });
}

TEST(GatherMask, KeepsWhatEachFixedPatternNames) {
  run([](Core& core) {
    const auto dst = core.fresh<float>(128);
    const auto src = core.with<float>(ramp(128));
    const int first[] = {0, 1, 0, 1, 2, 3, 0};
    const int period[] = {2, 2, 4, 4, 4, 4, 1};
    for (int p = 0; p < 7; ++p) {
      uint64_t kept = 0;
      GatherMask(dst, src, p + 1, false, 0, {1, 2, 8, 0}, kept);
      EXPECT_EQ(read(dst, kept),
                table(128 / period[p], [&](int i) { return first[p] + i * period[p]; }));
    }
  });
}

TEST(GatherMask, CountsEachRepeatOrAllByTheChip) {
  const auto expect_kept = [](const char* soc, size_t count, double last) {
    const Body body = [=](Core& core) {
      const auto tensor = core.with<float>(ramp(192));
      const auto pattern = core.with<uint32_t>(Values(8, 0x99999999));
      uint64_t kept = 0;
      GatherMask(tensor, tensor, pattern, true, 70, {1, 2, 8, 0}, kept);
      ASSERT_EQ(kept, count);
      EXPECT_EQ(GetGatherMaskRemainCount(), static_cast<int64_t>(count));
      EXPECT_EQ(read(tensor, 4), (Values{0, 3, 4, 7}));
      EXPECT_EQ(read(tensor, kept).back(), last);
    };
    run(body, soc);
  };
  expect_kept("Ascend910B1", 70, 132);
  expect_kept("Ascend310P3", 35, 68);
}

TEST(Transpose, WorksInPlaceAndMovesJunkWithIt) {
  const auto emitting = [](uint32_t count) {
    return findings_of([=](Core& core) {
      const auto square = core.fresh<half>(256);
      for (int row = 0; row < 16; ++row) square.SetValue(row * 16, row);
      Transpose(square, square);
      EXPECT_EQ(read(square, 16), ramp(16));
      core.emit(square, count);
    });
  };
  EXPECT_EQ(emitting(16), Names{});
  EXPECT_EQ(emitting(17), kJunkOut);
}

TEST(Transpose, ChangesLayoutWithTheDocumentedTemporary) {
  const auto with_temporary = [](size_t bytes) {
    return findings_of([=](Core& core) {
      const auto src = core.with<float>(ramp(48));
      const auto dst = core.fresh<float>(48);
      const auto temporary = core.fresh<uint8_t>(bytes);
      Transpose(dst, src, temporary, {2, 3, 2, 4, TransposeType::TRANSPOSE_NCHW2NHWC});
      EXPECT_EQ(read(dst, 48),
                table(48, [](int i) { return i / 24 * 24 + i % 3 * 8 + i % 24 / 3; }));
      Transpose(src, dst, temporary, {2, 3, 2, 4, TransposeType::TRANSPOSE_NHWC2NCHW});
      EXPECT_EQ(read(src, 48), ramp(48));
    });
  };
  EXPECT_EQ(with_temporary(3584), Names{});
  EXPECT_EQ(with_temporary(3552), Names{"error: ub-overflow"});
}

/// Transposes 16 consecutive blocks of `src` into 16 of a new tensor, through lists of addresses.
template <class T>
Values transposed_blocks(Core& core, const Values& src, const TransDataTo5HDParams& params) {
  const auto from = core.with<T>(src);
  const auto to = core.with<T>(Values(src.size(), 0));
  uint64_t dst_list[16];
  uint64_t src_list[16];
  for (uint32_t i = 0; i < 16; ++i) {
    dst_list[i] = to[i * 32 / sizeof(T)].GetPhyAddr();
    src_list[i] = from[i * 32 / sizeof(T)].GetPhyAddr();
  }
  TransDataTo5HD<T>(dst_list, src_list, params);
  return read(to, src.size());
}

TEST(TransDataTo5HD, TransposesEachWidth) {
  run([](Core& core) {
    EXPECT_EQ(transposed_blocks<half>(core, ramp(512), {false, false, 2, 16, 16}),
              table(512, [](int i) { return i / 256 * 256 + i % 16 * 16 + i % 256 / 16; }));
    EXPECT_EQ(transposed_blocks<float>(core, ramp(128), {}),
              table(128, [](int i) { return i % 16 * 8 + i / 16; }));
    const Values bytes = table(512, [](int i) { return i % 251; });
    EXPECT_EQ(
        transposed_blocks<uint8_t>(core, bytes, {false, true, 1, 0, 0}),
        table(512, [&](int i) { return i % 32 < 16 ? bytes[i % 32 * 32 + 16 + i / 32] : 0; }));
    // A single repeat starts one stride on.
    EXPECT_EQ(transposed_blocks<float>(core, ramp(256), {false, false, 1, 0, 16})[0], 128);
  });
}

TEST(Broadcast, RepeatsRowsOrColumns) {
  run([](Core& core) {
    const auto source = core.with<float>(ramp(8));
    const auto tensor = core.fresh<float>(40);
    const uint32_t row[] = {1, 8};
    const uint32_t rows[] = {5, 8};
    BroadCast<float, 2, 0>(tensor, source, rows, row);
    EXPECT_EQ(read(tensor, 40), table(40, [](int i) { return i % 8; }));
    const uint32_t column[] = {8, 1};
    const uint32_t columns[] = {8, 5};
    Broadcast<float, 2, 1>(tensor, source, columns, column);
    EXPECT_EQ(read(tensor, 40), table(40, [](int i) { return i / 5; }));
    Broadcast<float, 1, 0>(tensor, tensor[16], rows, row);
    EXPECT_EQ(read(tensor, 6), (Values{3, 3, 3, 3, 3, 1}));
  });
}

TEST(SelectWithBytesMask, DropsTheSurplusOfEachRowOfTheMask) {
  run([](Core& core) {
    const auto dst = core.fresh<float>(16);
    const auto src = core.with<float>(ramp(16));
    const auto mask = core.with<uint8_t>(table(64, [](int i) { return i % 3; }));
    const auto set = [](int i) { return (i / 8 * 32 + i % 8) % 3 != 0; };
    SelectWithBytesMask(dst, src, -1.0F, mask, core.fresh<uint8_t>(1024), {2, 8, 32});
    EXPECT_EQ(read(dst, 16), table(16, [&](int i) { return set(i) ? -1 : i; }));
    Select(dst, -1.0F, src, mask, core.fresh<uint8_t>(1024),
           SelectWithBytesMaskShapeInfo{2, 8, 32});
    EXPECT_EQ(read(dst, 16), table(16, [&](int i) { return set(i) ? i : -1; }));
  });
}

double score_of(int i) { return i * 37 % 23; }

/// The positions of `count` scores, in a stable descending order.
Values ranking(int count) {
  Values order = ramp(count);
  std::ranges::stable_sort(order, std::greater(), [](double i) { return score_of(int(i)); });
  return order;
}

template <class T>
void expect_ranked(Core& core, const LocalTensor<T>& sorted, int count) {
  const auto scores = core.fresh<T>(count);
  const auto indices = core.fresh<uint32_t>(count);
  Extract(scores, indices, sorted, count / 32);
  const Values order = ranking(count);
  EXPECT_EQ(read(indices, count), order);
  EXPECT_EQ(read(scores, count), table(count, [&](int i) { return score_of(int(order[i])); }));
}

TEST(Sort, IsStableAndDescending) {
  run([](Core& core) {
    const auto sorted = core.fresh<half>(GetSortLen<half>(96));
    const auto temporary = core.fresh<half>(GetSortLen<half>(96));
    LocalTensor<half> scores;
    Concat(scores, core.with<half>(table(96, score_of)), temporary, 6);
    Sort<half, true>(sorted, scores, core.with<uint32_t>(ramp(96)), temporary, 3);
    expect_ranked(core, sorted, 96);
  });
}

TEST(MrgSort, MergesWhatSort32Made) {
  run([](Core& core) {
    const auto groups = core.fresh<float>(192);
    const auto merged = core.fresh<float>(192);
    Sort32(groups, core.with<float>(table(96, score_of)), core.with<uint32_t>(ramp(96)), 3);
    const uint16_t lengths[] = {32, 32, 32, 9};
    MrgSort(merged, {groups, groups[64], groups[128], {}}, {lengths, false, 7, 1});
    expect_ranked(core, merged, 96);
  });
}

TEST(MrgSort, CanStopWhenAListRunsOut) {
  run([](Core& core) {
    const auto first = core.with<float>({9, 0, 5, 0, 1, 0});
    const auto second = core.with<float>({7, 0, 5, 0});
    const auto merged = core.with<float>(Values(10, -1));
    const uint16_t lengths[] = {3, 2, 0, 0};
    uint32_t taken[4] = {};
    MrgSort<float, true>(merged, {first, second, {}, {}}, lengths, taken, 3, 1);
    EXPECT_EQ(read(merged, 10), (Values{9, 0, 7, 0, 5, 0, 5, 0, -1, -1}));
    EXPECT_EQ(Values(taken, taken + 4), (Values{2, 2, 0, 0}));
  });
}

TEST(TopK, RanksOnlyTheDataOfEachRow) {
  run([](Core& core) {
    const auto src = core.with<half>(table(84, [](int i) { return score_of(i % 64); }), 128);
    const auto values = core.fresh<half>(32);
    const auto indices = core.fresh<int32_t>(16);
    TopK(values, indices, src, {}, {}, 3, 0, {2, 64, 20});
    const Values order = ranking(20);
    EXPECT_EQ(read(indices[8], 3), Values(order.begin(), order.begin() + 3));
    EXPECT_EQ(read(values[16], 1)[0], score_of(int(order[0])));
    const auto labels = core.with<int32_t>(ramp(20, 100));
    TopK<half, true, true>(values, indices, src, labels, core.with<bool>({0, 1}), 1, 0, {2, 64, 20},
                           false);
    EXPECT_EQ((Values{read(indices, 1)[0], read(indices[8], 1)[0]}), (Values{100, 20}));
  });
}

}  // namespace
}  // namespace tilewright::testing
