#include "oracle/conditioning.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace tilewright {
namespace {

/// Each is a move and its opposite. Two terms that cancel escape one of them a third of the time.
constexpr int kMostRounds = 12;
/// So many elements that stay wrong through a round are no chance.
constexpr size_t kClearlyWrong = 16;

std::vector<Tensor> moved_inputs(std::span<const Tensor> inputs, int round, double direction) {
  std::vector<Tensor> moved(inputs.begin(), inputs.end());
  std::mt19937_64 engine(round + 1);
  for (Tensor& tensor : moved) {
    if (!is_floating(tensor.dtype)) continue;
    const double step = direction * tolerance_of(tensor.dtype, {}).relative;
    for (size_t at = 0; at < tensor.data.size(); at += size_of(tensor.dtype)) {
      constexpr double kShares[] = {-1, -0.5, 0.5, 1};
      const double value = load_element(tensor.dtype, &tensor.data[at]);
      store_element(tensor.dtype, value * (1 + step * kShares[engine() % 4]), &tensor.data[at]);
    }
  }
  return moved;
}

/// How far an element is beyond the tolerance. It is not finite if the element is not.
double excess_at(const Judged& judged, int64_t index) {
  const double expected = value_at(judged.expected, index);
  return std::fabs(value_at(judged.actual, index) - expected) - judged.tolerance.absolute -
         judged.tolerance.relative * std::fabs(expected);
}

}  // namespace

void drop_ill_conditioned(const Reference& reference, const Judged& judged, double most,
                          std::vector<int64_t>& wrong) {
  const auto is_float = [](const Tensor& input) { return is_floating(input.dtype); };
  const auto may_pass = [&](int64_t index) {
    const double excess = excess_at(judged, index);
    return excess > 0 && std::isfinite(excess) && excess <= most;
  };
  if (std::ranges::none_of(judged.inputs, is_float) || !std::ranges::all_of(wrong, may_pass))
    return;
  for (int round = 0; round < kMostRounds && !wrong.empty(); ++round) {
    const size_t before = wrong.size();
    for (const double direction : {1.0, -1.0}) {
      // A moved value may leave the reference's domain.
      const std::vector<Tensor> results = call_reference(
          reference, judged.one, moved_inputs(judged.inputs, round, direction), true);
      if (judged.output >= results.size()) continue;
      const Tensor& moved = results[judged.output];
      if (moved.dtype == DType::None || moved.shape != judged.expected.shape) continue;
      std::erase_if(wrong, [&](int64_t index) {
        const double change = std::fabs(value_at(moved, index) - value_at(judged.expected, index));
        return !(change < excess_at(judged, index));
      });
    }
    if (wrong.size() >= kClearlyWrong && 4 * wrong.size() > 3 * before) return;
  }
}

}  // namespace tilewright
