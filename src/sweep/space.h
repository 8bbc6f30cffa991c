// Everything that a check could run, arranged as lines along which one letter varies.
#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "cases/case_maker.h"
#include "cases/domain.h"
#include "sweep/not_reached.h"

namespace tilewright::sweep {

/// All of a case but its shapes.
struct Setup {
  Platform platform;
  int combination = 0;
  size_t attribute_set = 0;
  int64_t block = 1;             ///< Elements of its narrowest type in 32 bytes.
  bool lead = false;             ///< On the first chip that has its types.
  std::optional<Values> values;  ///< Set in those that the stage for values adds.
};

struct Line {
  int setup = 0;
  int letter = 0;
  std::vector<int64_t> values;  ///< One for each letter. That of `letter` is 0.
  Domain domain;
  int64_t dense_end = 0;  ///< Every value up to here is run.
  bool surveyed = false;  ///< Larger values are searched for changes of behaviour.
  bool very_large = false;
};

struct Point {
  int line = 0;
  int64_t value = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it takes the comparison's own 0 for a pointer.
  auto operator<=>(const Point&) const = default;
};

/// One setup for each distinct chip, type combination and set of attributes, the default chip's
/// first. What is left out is added to `left_out`. Throws NoVerdict if that is everything.
std::vector<Setup> setups_of(const CaseMaker& maker, std::vector<NotReached>& left_out);

class Space {
 public:
  /// A shape with no letter is a line of one point.
  Space(const CaseMaker& maker, std::vector<Setup> setups);

  [[nodiscard]] const CaseMaker& maker() const { return maker_; }
  [[nodiscard]] const std::vector<Setup>& setups() const { return setups_; }
  [[nodiscard]] const std::vector<Domain>& domains() const { return domains_; }
  [[nodiscard]] int line_count() const { return static_cast<int>(lines_.size()); }
  [[nodiscard]] const Line& line(int index) const { return lines_[index]; }
  [[nodiscard]] const Setup& setup_of(int line) const { return setups_[lines_[line].setup]; }

  [[nodiscard]] std::vector<int64_t> values_at(Point point) const;
  [[nodiscard]] Case make(const Setup& setup, std::span<const int64_t> values) const;
  [[nodiscard]] Case make(Point point) const;

  /// The least value of a line at which a tensor has this many elements, if there is one.
  [[nodiscard]] std::optional<int64_t> value_reaching(int line, int64_t elements) const;

  /// The line along `letter` through these values. It is added if it is new.
  int line_through(int setup, int letter, std::vector<int64_t> values);
  /// The same line in a setup that has this kind of values, and checks them. Either may be added.
  int line_with_values(int line, Values values);

 private:
  void add_grid(int setup);
  void add_anchored_lines(int setup, int letter);
  void choose_very_large();

  const CaseMaker& maker_;
  std::vector<Setup> setups_;
  std::vector<Domain> domains_;
  std::deque<Line> lines_;
  std::map<std::pair<int, Values>, int> with_values_;  ///< By the setup that it was made from.
};

}  // namespace tilewright::sweep
