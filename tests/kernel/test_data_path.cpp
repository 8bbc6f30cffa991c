// Tensors, buffers, queues, copies and flags, as a kernel calls them.
#include "kernel/core.h"

namespace tilewright::testing {
namespace {

using namespace AscendC;

TEST(Tensors, ViewsCountElements) {
  run([](Core& core) {
    const auto tensor = core.with<int16_t>(ramp(32));
    EXPECT_EQ(tensor[8].GetSize(), 24U);
    EXPECT_EQ(tensor[8][-3].GetValue(0), 5);
    EXPECT_EQ(tensor.ReinterpretCast<int32_t>().GetValue(1), 0x30002);
    tensor(0) = tensor(7);
    tensor(0) += 2;
    EXPECT_EQ(tensor.GetValue(0), 9);
    EXPECT_EQ(reinterpret_cast<int16_t*>(tensor.GetPhyAddr(4))[1], 5);
    EXPECT_EQ(core.input()[10](5), 15);
    const auto nibbles = tensor.ReinterpretCast<int4b_t>();
    nibbles.SetValue(1, -2);
    EXPECT_EQ(tensor.GetValue(0), 0xE9);
    EXPECT_EQ(nibbles.GetSize(), 128U);
  });
}

TEST(Tensors, AListGivesEachTensorAndItsShape) {
  float data[6] = {};
  const auto address = reinterpret_cast<uintptr_t>(data);
  uint64_t list[] = {48, 2ULL << 32, abi::kNoDims, 1ULL << 32 | 2, 2, 3, 0, address};
  const ListTensorDesc listed(list);
  uint64_t shape[2] = {};
  TensorDesc<float> desc;
  desc.SetShapeAddr(shape);
  listed.GetDesc(desc, 1);
  EXPECT_EQ(listed.GetDataPtr<float>(1), data);
  EXPECT_EQ(desc.GetDataObj().GetSize(), 6U);
  EXPECT_EQ(shape[1], 3U);
}

TEST(Buffers, ComeFromPoolsOrFromFixedAddresses) {
  run([](Core& core) {
    TBufPool<TPosition::VECCALC> first;
    TBufPool<TPosition::VECCALC> second;
    TBuf<> a;
    TBuf<> b;
    core.pipe.InitBufPool(first, 256);
    core.pipe.InitBufPool(second, 256, first);
    first.InitBuffer(a, 64);
    second.InitBuffer(b, 128);
    EXPECT_EQ(a.Get<float>().view().offset, b.Get<float>().view().offset);
    EXPECT_EQ(b.GetWithOffset<float>(8, 32).view().offset, 32);
    LocalTensor<half> rest;
    PopStackBuffer<half, TPosition::LCM>(rest);
    EXPECT_EQ(rest.view().offset, 256);
    TBuf<> like_a_queue;
    core.pipe.InitBuffer(like_a_queue, 2, 64);
    EXPECT_EQ(like_a_queue.AllocTensor<float>().GetSize(), 16U);
    EXPECT_EQ(core.fresh<float>(8).view().offset, 384);
    LocalMemAllocator<Hardware::UB> allocator;
    allocator.Alloc<half, 17>();
    EXPECT_EQ(allocator.Alloc<float>(8).view().offset, 64);
  });
}

/// Doubles eight floats in place, in a buffer of a queue that is bound from VECIN to VECOUT.
void double_in_bound_queue(Core& core, bool names_positions) {
  TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
  core.pipe.InitBuffer(queue, 1, 32);
  auto tensor = queue.AllocTensor<float>();
  DataCopy(tensor, core.input(), 8);
  names_positions ? queue.EnQue<TPosition::GM, TPosition::VECIN>(tensor) : queue.EnQue(tensor);
  EXPECT_TRUE(queue.HasTensorInQue() && !queue.VacantInQue() && !queue.HasIdleBuffer());
  tensor = queue.DeQue<TPosition::GM, TPosition::VECIN, float>();
  Muls(tensor, tensor, 2, 8);
  queue.EnQue<TPosition::VECOUT, TPosition::GM>(tensor);
  DataCopy(core.output(), queue.DeQue<float>(), 8);
  queue.FreeTensor(tensor);
}

TEST(Queues, OrderThePipesOfTheirPositions) {
  run([](Core& core) {
    double_in_bound_queue(core, true);
    EXPECT_EQ(read(core.output(), 3), (Values{0, 2, 4}));
  });
  EXPECT_EQ(findings_of([](Core& core) { double_in_bound_queue(core, false); }),
            Names{"error: pipe-race"});
}

TEST(Flags, OrderTheirOwnPairOfPipes) {
  const auto with_event = [](pipe_t to) {
    return findings_of([=](Core& core) {
      const auto tensor = core.fresh<float>(8);
      DataCopy(tensor, core.input(), 8);
      set_flag(PIPE_MTE2, to, EVENT_ID0);
      to == PIPE_V ? WaitFlag<HardEvent::MTE2_V>(0) : TQueSync<PIPE_MTE2, PIPE_MTE3>().WaitFlag(0);
      DataCopy(core.output(), tensor, 8);
    });
  };
  EXPECT_EQ(with_event(PIPE_MTE3), Names{});
  EXPECT_EQ(with_event(PIPE_V), Names{"error: pipe-race"});
}

TEST(Copies, GapsAreInBlocks) {
  run([](Core& core) {
    const auto tensor = core.with<float>(Values(32, -1));
    DataCopy(tensor, core.input(), {2, 1, 3, 2});
    EXPECT_EQ(read(tensor, 32), table(32, [](int i) { return i < 8 ? i : i < 24 ? -1 : i + 8; }));
  });
}

TEST(Copies, PaddedGapsAreBytesInGmAndBlocksInUb) {
  run([](Core& core) {
    const auto tensor = core.with<float>(Values(24, -1));
    DataCopyPad(tensor, core.input(), {2, 12, 8, 1, 0}, {true, 1, 2, 9});
    EXPECT_EQ(read(tensor, 8), (Values{9, 0, 1, 2, 9, 9, 9, 9}));
    EXPECT_EQ(read(tensor[15], 5), (Values{-1, 9, 5, 6, 7}));
    DataCopyPad(core.output(), tensor, DataCopyParams{2, 8, 1, 4});
    EXPECT_EQ(read(core.output(), 6), (Values{9, 0, 0, 9, 5, 0}));
  });
}

TEST(Copies, ThePlainPadValueIsBits) {
  run([](Core& core) {
    const auto tensor = core.fresh<float>(8);
    const struct DataCopyPadParams pad = {true, 0, 1, 0x40000000};
    DataCopyPad(tensor, core.input()[5], {1, 4, 0, 0}, pad);
    EXPECT_EQ(read(tensor, 2), (Values{5, 2}));
  });
}

TEST(Copies, ALengthWrapsInSixteenBits) {
  run([](Core& core) {
    const auto tensor = core.with<float>(ramp(8, 1));
    DataCopyParams params;
    const uint32_t bytes = 65536 + 4;
    params.blockLen = static_cast<decltype(params.blockLen)>(bytes);
    DataCopyPad(core.output(), tensor, params);
    EXPECT_EQ(read(core.output(), 2), (Values{1, 0}));
  });
}

TEST(Copies, SlicesFollowTheDocumentedExample) {
  run([](Core& core) {
    const SliceInfo from[] = {{16, 70, 7, 3, 87}, {0, 2, 1, 1, 3}};
    const SliceInfo to[] = {{0, 47, 0, 3, 48}, {0, 1, 0, 1, 2}};
    const auto tensor = core.fresh<float>(96);
    DataCopy(tensor, core.input(), to, from, 2);
    EXPECT_EQ(read(tensor, 96),
              table(96, [](int i) { return i / 48 * 174 + 16 + i / 24 % 2 * 31 + i % 24; }));
  });
}

TEST(Copies, ConvertBetweenRowsAndFractals) {
  run([](Core& core) {
    const auto tensor = core.fresh<float>(96);
    DataCopy(tensor, core.input(), Nd2NzParams{1, 3, 16, 0, 40, 3, 1, 0});
    EXPECT_EQ(read(tensor, 48),
              table(48, [](int i) { return i / 24 * 8 + i / 8 % 3 * 40 + i % 8; }));
    DataCopy(core.output(), core.with<float>(ramp(96)), Nz2NdParamsFull{1, 3, 32, 1, 3, 32, 1});
    EXPECT_EQ(read(core.output(), 96),
              table(96, [](int i) { return i / 32 * 16 + i / 16 % 2 * 48 + i % 16; }));
  });
}

TEST(PointerCalls, DoWhatTheirTwinsDo) {
  run([](Core& core) {
    const auto tensor = core.fresh<float>(64);
    auto* raw = reinterpret_cast<float*>(tensor.GetPhyAddr());
    DuplicateImpl(raw, 2, 8);
    copy_ubuf_to_ubuf(raw + 8, raw, 0, 1, 1, 0, 0);
    SetVectorMask<float>(12);
    vcadd(raw, raw, 1, 1, 1, 8);
    PipeBarrier<PIPE_ALL>();
    DataCopyUB2GMImpl(core.output().GetPhyAddr(), raw, {1, 1, 0, 0});
    EXPECT_EQ(read(core.output(), 2), (Values{24, 2}));
  });
}

TEST(PointerCalls, FindExtremes) {
  run([](Core& core) {
    const auto tensor = core.with<float>({3, 9, -4, 5, 20, -20, 0, 0});
    const auto results = core.fresh<float>(16);
    const auto* src = reinterpret_cast<float*>(tensor.GetPhyAddr());
    auto* dst = reinterpret_cast<float*>(results.GetPhyAddr());
    SetVectorMask<float>(4);
    vcmax(dst, src, 1, 1, 1, 8, Order_t::VALUE_INDEX);
    vcmin(dst + 8, src, 1, 1, 1, 8, Order_t::ONLY_VALUE);
    PipeBarrier<PIPE_ALL>();
    EXPECT_EQ(results.GetValue(0), 9);
    EXPECT_EQ(results.ReinterpretCast<uint32_t>().GetValue(1), 1);
    EXPECT_EQ(results.GetValue(8), -4);
    core.emit(results, 1);
  });
}

TEST(Scalars, PassTheDataCache) {
  run([](Core& core) {
    WaitPreTaskEnd();
    auto* at = reinterpret_cast<int32_t*>(core.output().GetPhyAddr());
    WriteGmByPassDCache(at, 0x40000000);
    EXPECT_EQ(ReadGmByPassDCache(at), 0x40000000);
    EXPECT_EQ(read(core.output(), 1), Values{2});
    SetNextTaskStart();
  });
}

TEST(Cores, FillThenAddAtomically) {
  const Body body = [](Core& core) {
    if (GetBlockIdx() == 0) InitOutput<float>(core.output(), 9, 100);
    SyncAll();
    SetAtomicAdd<float>();
    core.emit(core.with<float>({static_cast<double>(block_idx + GetBlockNum())}), 1);
    SetAtomicNone();
    SyncAll();
    EXPECT_EQ(read(core.output(), 2), (Values{112, 100}));
  };
  run(body, "Ascend910B1", 3);
}

}  // namespace
}  // namespace tilewright::testing
