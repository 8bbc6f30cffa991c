// Runs points of the space, and records what comes of them.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "oracle/across_platforms.h"
#include "sweep/check.h"
#include "sweep/metered_executor.h"
#include "sweep/results.h"
#include "sweep/space.h"
#include "sweep/tuning.h"

namespace tilewright::sweep {

enum class Purpose : uint8_t {
  Plan,    ///< Only its shard runs it. It is a case, or else it is reported as not reached.
  Survey,  ///< Every shard runs it, as later choices depend on it. It is a case in one of them.
  Extra,   ///< As Plan, but nothing is missed if it does not finish.
  Shrink,  ///< It can only improve a finding.
};

/// Ends the stages under --fail-fast. It is thrown once, after the batch that shows an error.
struct FirstError {};

/// How many trials may follow a wave of `width`, if they are to fit in what is left at its rate.
int64_t next_wave(int64_t width, int64_t steps_taken, int64_t steps_left);

class TrialRunner {
 public:
  TrialRunner(MeteredExecutor& executor, Space& space, const CheckOptions& options)
      : executor_(executor), aside_(executor.aside()), space_(space), options_(options) {}

  [[nodiscard]] MeteredExecutor& executor() { return executor_; }
  [[nodiscard]] Space& space() { return space_; }
  [[nodiscard]] const Results& results() const { return results_; }
  [[nodiscard]] const CheckOptions& options() const { return options_; }
  [[nodiscard]] const ComparisonTally& comparisons() const { return comparisons_; }

  /// In steps.
  [[nodiscard]] int64_t budget() const { return options_.budget * kStepsInBudgetUnit; }
  [[nodiscard]] bool fits_in_memory(Point point) const;

  /// The smallest case that was given up although its limit was generous, with no fault to show.
  [[nodiscard]] std::optional<Point> runaway() const { return runaway_; }
  [[nodiscard]] int64_t runaways() const { return runaways_; }
  /// The first of each.
  [[nodiscard]] const std::optional<Prose>& refusal() const { return refusal_; }
  [[nodiscard]] const std::optional<Prose>& not_modelled() const { return not_modelled_; }

  void begin(Prose stage);

  /// Long trials should come first. Gives a record of each trial that this shard runs.
  std::vector<Record> run(std::vector<Trial> trials, Purpose purpose);
  /// For trials of unknown cost: runs a few at first, and gives those that are left once `stop`
  /// steps are spent.
  std::span<const Trial> run_until(int64_t stop, std::span<const Trial> trials, Purpose purpose);

  /// Enters a fault that the tiling function alone has shown.
  void adopt(Point point, Outcome outcome);

  /// Reports a planned point as not reached.
  void skip(Point point, not_reached::Cause cause);
  /// The same for a line's dense range, from the value with this index on.
  void skip_dense(int line, int64_t from, not_reached::Cause cause);

  /// Runs a trial again, with a trace, and enters nothing.
  Outcome retrace(const Trial& trial);

 private:
  [[nodiscard]] bool owns(Point point) const;
  [[nodiscard]] Case case_for(const Trial& trial) const;
  [[nodiscard]] bool starts_with_data(int64_t elements) const;
  [[nodiscard]] bool is_merely_heavy(Point point, const Case& one) const;
  [[nodiscard]] bool affords_data(const Trial& trial, const Case& one) const;
  void give_data(Case& one) const;
  void screen(Point point, const Case& one, Outcome& outcome) const;
  std::vector<Outcome> attempt(std::span<const Trial> trials, std::span<Case> cases);
  void fall_back_on_data(std::span<const Trial> trials, std::span<Case> cases,
                         std::span<Outcome> outcomes);
  Record enter(const Trial& trial, const Case& one, Outcome& outcome, Purpose purpose);
  not_reached::Cause why_unfinished(const Trial& trial, const Case& one, const Outcome& outcome);
  void report_progress();

  MeteredExecutor& executor_;
  MeteredExecutor aside_;  ///< For invented platforms.
  Space& space_;
  const CheckOptions& options_;
  Results results_;
  ComparisonTally comparisons_;
  Prose stage_;
  std::set<std::tuple<Rule, std::string, int>> errors_told_;
  bool stopped_ = false;
  std::optional<Point> runaway_;
  int64_t runaway_size_ = INT64_MAX;
  int64_t runaways_ = 0;
  std::optional<Prose> refusal_;
  std::optional<Prose> not_modelled_;
};

}  // namespace tilewright::sweep
