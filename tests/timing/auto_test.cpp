// `auto` against a grid search and against the rules that it should beat, all in the time model.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "base/timing.h"
#include "timing/elementwise.h"

namespace tilewright::timing {
namespace {

const VectorCall kCast{&kPlainCost, 4, false};
const VectorCall kMuls{&kPlainCost, 4, false};
const VectorCall kDiv{&kSlowCost, 4, true};
const VectorCall kAdd{&kPlainCost, 4, true};

struct Subject {
  const char* soc;
  Elementwise kernel;
  /// `auto` assumes the 910B1's copy rate. On a faster part it may lose this much to any plan.
  double known_loss = 0;
};

const std::array kSubjects{
    Subject{"Ascend910B1", {"Add float16", 2, 2, 0, 2, {{&kPlainCost, 2, true}}}},
    Subject{"Ascend910B3", {"Add float32, one buffer", 4, 2, 0, 1, {kAdd}}, 0.125},
    Subject{"Ascend910B1", {"Addcdiv float32", 4, 3, 0, 2, {kMuls, kDiv, kAdd}}},
    Subject{"Ascend910B4",
            {"Addcdiv float16", 2, 3, 2, 2, {kCast, kMuls, kCast, kDiv, kCast, kAdd, kCast}}},
    Subject{"Ascend910B1", {"Exp float32", 4, 1, 0, 2, {{&kSlowCost, 4, false}}}},
    Subject{"Ascend910B2",
            {"Erf float32, cycles declared", 4, 1, 0, 2, {{&kErfCost, 4, false}}, 39}},
};

/// Every power of two to 2^30, and an odd length between each two.
std::vector<uint64_t> lengths() {
  std::vector<uint64_t> all{1};
  for (uint64_t power = 2; power <= uint64_t{1} << 30; power *= 2) {
    all.push_back((power * 7 / 10) | 1);
    all.push_back(power);
  }
  return all;
}

Plan vendor_rule(const Elementwise& kernel, Soc soc, uint64_t length) {
  soc.arch = Arch::A910;  // Not calibrated.
  return kernel.planner(soc).automatic(length).plan;
}

/// The classic host's choices, with exact tails: a core for each tile, and a copy for each half.
Plan classic_choices(const Elementwise& kernel, Soc soc, uint64_t length) {
  const uint64_t tile = 2 * kernel.planner(soc).tile_length();
  soc.cores =
      static_cast<int>(std::min<uint64_t>(soc.cores, planner_detail::ceil_div(length, tile)));
  Plan plan = kernel.planner(soc).balanced(length).plan;
  const uint64_t half_share = planner_detail::ceil_div(tiles_of(plan, 0).length(), 2);
  plan.tile_length = std::min(
      plan.tile_length, planner_detail::round_up(half_share, kBlockBytes / kernel.element_bytes));
  return plan;
}

class Auto : public testing::TestWithParam<size_t> {};

TEST_P(Auto, IsNearTheBestPlanAndBeatsOrTiesTheRules) {
  const auto& [name, kernel, known_loss] = kSubjects.at(GetParam());
  const Soc& soc = find_soc(name);
  double worst = 1;
  std::array<double, 3> gains{};
  for (const uint64_t length : lengths()) {
    const auto us = [&, &kernel = kernel](const Plan& plan) {
      return predicted_us(kernel, soc, plan);
    };
    const Plan chosen = kernel.planner(soc).automatic(length).plan;
    const Plan best = search_grid(kernel, soc, length);
    const double chosen_us = us(chosen);
    const double ratio = chosen_us / us(best);
    EXPECT_LE(ratio, 1 + std::max(0.03, known_loss))
        << fmt::format("{} elements: {} cores and tiles of {}, against {} and {}", length,
                       chosen.cores, chosen.tile_length, best.cores, best.tile_length);
    worst = std::max(worst, ratio);
    const std::array rules{vendor_rule(kernel, soc, length), classic_choices(kernel, soc, length),
                           kernel.planner(soc).balanced(length).plan};
    for (size_t rule = 0; rule < rules.size(); ++rule) {
      const double rule_us = us(rules.at(rule));
      EXPECT_TRUE(chosen_us <= rule_us * (1 + known_loss) || tied(chosen_us, rule_us))
          << length << ", rule " << rule;
      gains.at(rule) = std::max(gains.at(rule), rule_us / chosen_us);
    }
  }
  fmt::print("| {} | {} | {:.1f}% | {:.2f}x | {:.2f}x | {:.2f}x |\n", kernel.name, name,
             100 * (worst - 1), gains[0], gains[1], gains[2]);
}

INSTANTIATE_TEST_SUITE_P(Kernels, Auto, testing::Range<size_t>(0, kSubjects.size()));

}  // namespace
}  // namespace tilewright::timing
