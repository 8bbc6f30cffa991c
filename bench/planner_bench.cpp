// What a tiling function pays for each policy. Nothing is known when it is compiled but the
// buffers.
#include <fmt/core.h>
#include <tilewright/classic.h>
#include <tilewright/planner.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <vector>

namespace {

using namespace tilewright;

struct Request {
  Chip chip;
  uint64_t length;
  uint32_t element_bytes;
};

/// Makes the compiler produce all of `value`.
template <class T>
void keep(const T& value) {
  asm volatile("" : : "r"(&value) : "memory");
}

Planner planner_for(const Request& request) {
  return Planner(request.chip).inputs(3, request.element_bytes).outputs(1, request.element_bytes);
}

/// As the sample's host does it: an even tile from the size of UB, then a core for each tile.
[[gnu::noinline]] void plan_classic(const Request& request) {
  const uint32_t align = 32 / request.element_bytes;
  const uint64_t tile_blocks = request.chip.ub_bytes / 32 / 4 / 2 * 2;
  const uint64_t tiles = ((request.length + align - 1) / align + tile_blocks - 1) / tile_blocks;
  const auto cores = static_cast<uint32_t>(std::min<uint64_t>(request.chip.cores, tiles));
  keep(classic(request.length, align, cores, tile_blocks));
}

[[gnu::noinline]] void plan_balanced(const Request& request) {
  keep(planner_for(request).balanced(request.length));
}

[[gnu::noinline]] void plan_auto(const Request& request) {
  keep(planner_for(request).automatic(request.length));
}

/// Lengths from 1 to 2^30, evenly in their logarithm.
std::vector<Request> requests() {
  constexpr int kCount = 4096;
  std::vector<Request> all;
  all.reserve(kCount);
  for (int i = 0; i < kCount; ++i) {
    all.push_back({{48, 188416, true},
                   static_cast<uint64_t>(std::exp2(30.0 * i / (kCount - 1))),
                   i % 2 == 0 ? 2U : 4U});
  }
  return all;
}

double nanoseconds_each(void (*plan)(const Request&), const std::vector<Request>& all) {
  const auto start = std::chrono::steady_clock::now();
  for (const Request& request : all) plan(request);
  const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
  return taken.count() / static_cast<double>(all.size());
}

}  // namespace

int main() {
  const std::vector<Request> all = requests();
  const std::array policies{plan_classic, plan_balanced, plan_auto};
  std::array<double, policies.size()> best{INFINITY, INFINITY, INFINITY};
  for (int round = 0; round < 500; ++round) {  // In turns, so that noise meets them alike.
    for (size_t i = 0; i < policies.size(); ++i)
      best.at(i) = std::min(best.at(i), nanoseconds_each(policies.at(i), all));
  }
  fmt::print("One plan: classic {:.1f} ns, balanced {:.1f} ns, auto {:.1f} ns\n", best[0], best[1],
             best[2]);
  fmt::print("auto against classic: {:.2f}x (target: 3x or less)\n", best[2] / best[0]);
}
