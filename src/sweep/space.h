// Everything that a check could run, arranged as lines along which one letter varies.
#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/outcome.h"
#include "cases/case_maker.h"
#include "cases/domain.h"
#include "contract/contract.h"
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
  int form = 0;
};

struct Line {
  int setup = 0;
  int letter = 0;
  std::vector<int64_t> values;  ///< One for each letter. That of `letter` is 0.
  Domain domain;
  int64_t dense_end = 0;  ///< Every value up to here is run.
  bool surveyed = false;  ///< Larger values are searched for changes of behaviour.
  bool very_large = false;
  bool compared = false;  ///< Some of its values are run on invented platforms too.
};

struct Point {
  int line = 0;
  int64_t value = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it takes the comparison's own 0 for a pointer.
  auto operator<=>(const Point&) const = default;
};

/// A form of the contract, ready to make cases.
struct FormCases {
  FormCases(Form its_form, const Signature& signature);

  Form form;
  CaseMaker maker;
  std::vector<Domain> domains;  ///< One for each letter. A form with none has one of one value.
  std::vector<int64_t> home;
  /// Where an inferred output outgrows the inputs: its size at `home`, and each letter's power in
  /// it.
  double inferred_size = 0;
  std::vector<int> powers;
};

class Space {
 public:
  /// A shape with no letter is a line of one point.
  Space(std::deque<FormCases> forms, std::vector<Setup> setups, int64_t budget);

  /// The first form's. All have the same signature, tolerances and silenced rules.
  [[nodiscard]] const CaseMaker& maker() const { return forms_.front().maker; }
  [[nodiscard]] const std::deque<FormCases>& forms() const { return forms_; }
  [[nodiscard]] const FormCases& form_of(int line) const { return forms_[setup_of(line).form]; }
  [[nodiscard]] const std::vector<Setup>& setups() const { return setups_; }
  [[nodiscard]] int line_count() const { return static_cast<int>(lines_.size()); }
  [[nodiscard]] const Line& line(int index) const { return lines_[index]; }
  [[nodiscard]] const Setup& setup_of(int line) const { return setups_[lines_[line].setup]; }

  [[nodiscard]] std::vector<int64_t> values_at(Point point) const;
  [[nodiscard]] Case make(const Setup& setup, std::span<const int64_t> values) const;
  [[nodiscard]] Case make(Point point) const;

  /// The least value of a line at which a tensor has this many elements, if there is one.
  [[nodiscard]] std::optional<int64_t> value_reaching(int line, int64_t elements) const;

  /// Whether a case is within the chip's memory and --max-elements.
  [[nodiscard]] bool is_within_limits(const Case& one) const;
  /// The same once its outputs' shapes and its workspace are known.
  [[nodiscard]] bool is_within_limits(const Case& one, const Outcome& outcome) const;
  /// The greatest value of a line that is, up to kLargestSize elements.
  [[nodiscard]] int64_t largest_value(int line) const;

  /// For Case::varied.
  [[nodiscard]] std::optional<std::vector<std::string>> varied_attributes(int line) const;

  /// Whether every combination of this setup's letters is run.
  [[nodiscard]] bool is_grid(int setup) const;

  /// The line along `letter` through these values. It is added if it is new.
  int line_through(int setup, int letter, std::vector<int64_t> values);
  /// The same line in a setup that has this kind of values, and checks them. Either may be added.
  int line_with_values(int line, Values values);

 private:
  void add_grid(int setup);
  void add_anchored_lines(int setup, int letter);
  void add_home_lines(int setup, int letter);
  void limit_surveys(int64_t most);
  void choose_very_large();
  [[nodiscard]] int inner_letter(int setup) const;
  [[nodiscard]] std::optional<int64_t> first_value_with(
      int line, const std::function<bool(const Case&)>& holds) const;

  std::deque<FormCases> forms_;
  std::vector<Setup> setups_;
  std::map<std::tuple<int, int, std::vector<int64_t>>, int> numbers_;  ///< Of the lines.
  std::deque<Line> lines_;
  std::map<std::pair<int, Values>, int> with_values_;  ///< By the setup that it was made from.
};

}  // namespace tilewright::sweep
