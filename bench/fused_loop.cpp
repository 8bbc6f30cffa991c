// Addcdiv as one fused SIMD loop: the most that a simulator of it could hope for.
// Usage: fused_loop ELEMENTS THREADS. Prints the seconds of the fastest of a few passes.
#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/fused_loop.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fused::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void addcdiv(float* y, const float* input, const float* x1, const float* x2, size_t count) {
  const hn::ScalableTag<float> tag;
  const auto value = hn::Set(tag, 0.5F);
  for (size_t at = 0; at + hn::Lanes(tag) <= count; at += hn::Lanes(tag)) {
    const auto quotient = hn::Div(hn::Mul(hn::LoadU(tag, x1 + at), value), hn::LoadU(tag, x2 + at));
    hn::StoreU(hn::Add(quotient, hn::LoadU(tag, input + at)), tag, y + at);
  }
}

}  // namespace fused::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fused {

HWY_EXPORT(addcdiv);

/// On huge pages, as the machine's GM is.
float* tensor_of(size_t count, float value) {
  const size_t bytes = count * sizeof(float);
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(memory, bytes, MADV_HUGEPAGE);
  std::fill_n(static_cast<float*>(memory), count, value);
  return static_cast<float*>(memory);
}

double fastest_pass(size_t count, size_t threads) {
  const float* input = tensor_of(count, 1);
  const float* x1 = tensor_of(count, 2);
  const float* x2 = tensor_of(count, 3);
  float* y = tensor_of(count, 0);
  const size_t share = count / threads;
  const auto work = [=](size_t at) {
    HWY_DYNAMIC_DISPATCH(addcdiv)(y + at, input + at, x1 + at, x2 + at, share);
  };
  double fastest = 1e9;
  for (int pass = 0; pass < 3; ++pass) {
    const auto start = std::chrono::steady_clock::now();
    {
      std::vector<std::jthread> helpers;
      for (size_t thread = 1; thread < threads; ++thread)
        helpers.emplace_back(work, thread * share);
      work(0);
    }
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    fastest = std::min(fastest, seconds.count());
  }
  return fastest;
}

}  // namespace fused

int main(int count, char** words) {
  if (count != 3) return 2;
  std::printf("%.9f\n", fused::fastest_pass(std::stoul(words[1]), std::stoul(words[2])));
}
#endif
