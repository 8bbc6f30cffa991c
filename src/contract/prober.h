// Runs a made-up case, and judges how well its shapes suit the operator.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/executor.h"

namespace tilewright::contract {

/// What the kernel did with a tensor.
enum class Use : uint8_t {
  Whole,
  Untouched,  ///< As far as its calls show: a raw pointer leaves no trace of a read.
  Part,
  Overrun,
};

struct Probe {
  Case one;
  Outcome outcome;
  bool accepted = false;  ///< By the host side.

  // If it was launched: for each tensor, the elements that the kernel would go through.
  std::vector<Use> uses;
  std::vector<int64_t> extents;
  bool outruns_room = false;  ///< It goes so far past a tensor that no end was seen.
  bool stores_junk = false;   ///< Even with room for it, it stores more than it has computed.
  int misfit = 1 << 20;  ///< 0 if it ran to its end without an error, and used each tensor whole.

  [[nodiscard]] bool launched() const { return !uses.empty(); }
  /// It ran to its end, read each input to its end or not at all, and filled each output.
  [[nodiscard]] bool fits() const;
  /// It fits, or else fails to in no other way than `other`.
  [[nodiscard]] bool is_no_worse_than(const Probe& other) const;
  [[nodiscard]] bool has_error(Kind kind) const;
  /// False if nothing but the first input's shape speaks for this output's.
  [[nodiscard]] bool is_inferred(size_t tensor) const;
  /// As the output of a pooling or a convolution has, if the caller is left to work it out.
  [[nodiscard]] bool may_have_any_size(size_t output) const;
  /// The case, with a shape for each output that is not `is_inferred`.
  [[nodiscard]] Case with_output_shapes() const;
};

/// Whether cores touch the same elements, and not merely the same cache line.
bool is_overlap_of_cores(const Finding& finding);

/// What the user said, which no probe may change.
struct Fixed {
  Case one;
  std::vector<bool> shapes;  ///< For each parameter: the inputs, then the outputs.
  std::vector<bool> values;
  std::vector<bool> attributes;
  std::vector<int> combinations;  ///< To choose from.
};

class Prober {
 public:
  Prober(Executor& executor, Fixed fixed, int64_t allowance)
      : executor_(executor), fixed_(std::move(fixed)), allowance_(allowance), left_(allowance) {}

  [[nodiscard]] const Signature& signature() const { return executor_.signature(); }
  [[nodiscard]] const Fixed& fixed() const { return fixed_; }
  void fix(Case one) { fixed_.one = std::move(one); }

  [[nodiscard]] bool exhausted() const { return left_ <= reserve_; }
  [[nodiscard]] int64_t spent() const { return allowance_ - left_; }
  /// Keeps this many hundredths of the allowance back, for what comes later.
  void reserve(int64_t percent) { reserve_ = allowance_ / 100 * percent; }
  /// From now on, a case is accepted even if InferShape fails on it.
  void overlook_inference() { overlooks_inference_ = true; }

  /// For an operator that takes only large shapes. False if they are allowed already.
  bool allow_long_launches();

  /// Runs the host side alone. A case that makes no sense is not accepted.
  std::vector<Probe> ask(std::vector<Case> cases);
  Probe ask(Case one);

  /// Also runs the kernel, if the host side accepts the case.
  Probe launch(Case one);

 private:
  [[nodiscard]] Case conformed(Case one) const;
  [[nodiscard]] bool accepts(const Case& one, const Outcome& outcome) const;
  std::vector<Outcome> run(std::span<const Case> cases);
  Outcome run_kernel(Case one, int64_t room);

  Executor& executor_;
  Fixed fixed_;
  int64_t allowance_;
  int64_t left_;
  int64_t reserve_ = 0;
  bool overlooks_inference_ = false;
  bool launches_long_ = false;
  std::map<std::string, Probe> launched_;
};

/// Another of `combinations` with the same inputs, if InferDataType gives its outputs' types and
/// not those of `one`.
std::optional<int> inferred_combination(const Signature& signature,
                                        std::span<const int> combinations, const Case& one,
                                        const Outcome& outcome);

}  // namespace tilewright::contract
