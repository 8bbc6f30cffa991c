// What holds for every kernel: the same bits on each target, at each length and in each position.
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "simd/groups.h"
#include "simd/reference.h"
#include "simd/series.h"

namespace tilewright::simd::reference {
namespace {

using abi::LaneOp;

struct Call {
  LaneOp op;
  DType dst;
  DType source;

  /// The type of each source. Some calls read their destination, and a selection reads bits.
  [[nodiscard]] std::array<DType, 3> sources() const {
    if (op == LaneOp::Select || op == LaneOp::SelectScalar) {
      return {DType::Bit, source, source};
    }
    return {source, op == LaneOp::Axpy || op == LaneOp::SplitAxpy ? dst : source, dst};
  }
};

std::ostream& operator<<(std::ostream& out, const Call& call) {
  return out << "operation " << int(call.op) << ", types " << int(call.source) << " to "
             << int(call.dst);
}

std::vector<Call> all_calls() {
  using enum DType;
  const auto types = {Float16, BFloat16, Float32, Int4,   Int8,   Int16,
                      Int32,   Int64,    UInt8,   UInt16, UInt32, Bit};
  std::vector<Call> calls;
  for (int op = 0; op < abi::kLaneOpCount; ++op) {
    for (const DType dst : types) {
      for (const DType source : types) {
        if (resolve_kernel(static_cast<LaneOp>(op), dst, source) != nullptr) {
          calls.push_back({static_cast<LaneOp>(op), dst, source});
        }
      }
    }
  }
  return calls;
}

size_t bytes_of(DType type, size_t lanes) { return (lanes * tilewright::bits_of(type) + 7) / 8; }

/// Memory in which an operand ends where an inaccessible page starts.
class Fence {
 public:
  Fence() { mprotect(pages_ + size_, size_, PROT_NONE); }
  Fence(const Fence&) = delete;
  ~Fence() { munmap(pages_, 2 * size_); }

  std::byte* place(const std::byte* bytes, size_t count) {
    return std::copy_backward(bytes, bytes + count, pages_ + size_);
  }

 private:
  size_t size_ = getpagesize();
  std::byte* pages_ = static_cast<std::byte*>(
      mmap(nullptr, 2 * size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
};

constexpr size_t kLanes = 304;

struct Inputs {
  Inputs(const Call& call, std::mt19937_64& random)
      : params{{sample(call.op == LaneOp::SwiGlu ? DType::Float32 : call.source, 1, random)[0]},
               static_cast<uint32_t>(random() % 6),
               random() % 2 == 0} {
    for (int i = 0; i < 3; ++i) {
      sources[i] = pack(call.sources()[i], sample(call.sources()[i], kLanes, random));
    }
  }

  /// Computes lanes [first, first + lanes), each operand against a fence, over bytes of all ones.
  [[nodiscard]] Bytes run(const Call& call, size_t first, size_t lanes) const {
    static Fence fences[4];
    const std::byte* placed[3];
    for (int i = 0; i < 3; ++i) {
      const DType type = call.sources()[i];
      placed[i] = fences[i].place(&sources[i][bytes_of(type, first)], bytes_of(type, lanes));
    }
    const Bytes ones(bytes_of(call.dst, lanes), std::byte{0xFF});
    std::byte* dst = fences[3].place(ones.data(), ones.size());
    resolve_kernel(call.op, call.dst, call.source)(dst, placed[0], placed[1], placed[2], lanes,
                                                   params);
    return {dst, dst + ones.size()};
  }

  Params params;
  Bytes sources[3];
};

TEST(Targets, GiveTheSameBits) {
  std::mt19937_64 random(1);
  const auto calls = all_calls();
  EXPECT_GT(calls.size(), 250U);
  for (const Call& call : calls) {
    // The transcendental functions have a stated error instead, which another test checks.
    if (math_kernel(call.op, call.dst, call.source) == nullptr) {
      const Inputs inputs(call, random);
      const Bytes best = inputs.run(call, 0, kLanes);
      on_each_target([&] { EXPECT_TRUE(inputs.run(call, 0, kLanes) == best) << call; });
    }
  }
}

TEST(Targets, GiveALaneTheSameResultAtAnyLengthAndTouchNothingAfterIt) {
  std::mt19937_64 random(2);
  for (const Call& call : all_calls()) {
    const Inputs inputs(call, random);
    on_each_target([&] {
      const Bytes whole = inputs.run(call, 0, kLanes);
      for (const size_t lanes : {0, 1, 2, 3, 5, 7, 8, 9, 15, 16, 17, 31, 33, 63, 65, 257}) {
        const size_t first = 8 * (lanes % 5);
        const auto* from = &whole[bytes_of(call.dst, first)];
        Bytes expected(from, from + bytes_of(call.dst, lanes));
        if (const size_t used = lanes * tilewright::bits_of(call.dst) % 8) {
          expected.back() |= std::byte{0xFF} << used;
        }
        ASSERT_TRUE(inputs.run(call, first, lanes) == expected)
            << call << ", " << lanes << " lanes";
      }
    });
  }
}

TEST(Targets, SelectByTheLowestBitFirst) {
  const std::vector<uint16_t> set{1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
  const std::vector<uint16_t> clear(10, 0);
  const uint8_t bits[] = {0b10000101, 0b10};
  on_each_target([&] {
    std::vector<uint16_t> result(10);
    const auto select = [&](LaneOp op) {
      const auto bytes = [](const void* at) { return static_cast<const std::byte*>(at); };
      resolve_kernel(op, DType::Float16, DType::Float16)(
          reinterpret_cast<std::byte*>(result.data()), bytes(bits), bytes(set.data()),
          bytes(clear.data()), 10, {{99}});
      return result;
    };
    EXPECT_EQ(select(LaneOp::Select), (std::vector<uint16_t>{1, 0, 3, 0, 0, 0, 0, 8, 0, 10}));
    EXPECT_EQ(select(LaneOp::SelectScalar),
              (std::vector<uint16_t>{1, 99, 3, 99, 99, 99, 99, 8, 99, 10}));
  });
}

TEST(Targets, FoldNeighboursAndCountInSteps) {
  on_each_target([] {
    std::vector<float> values(74 + kFoldSlack);
    write_progression(
        reinterpret_cast<std::byte*>(values.data()), 74, 2,
        {DType::Float32, bits_of(DType::Float32, 1020), bits_of(DType::Float32, 1), false});
    EXPECT_EQ(values[73], 1095);
    EXPECT_EQ(values[74], 0);
    fold_pairs(values.data(), values.data(), 37, {abi::Fold::Sum, true, false});
    for (int i = 0; i < 37; ++i) {
      EXPECT_EQ(values[i], round_to(DType::Float16, 2045 + 4 * i));
    }
  });
}

}  // namespace
}  // namespace tilewright::simd::reference
