// Examines points of the space, and enters what comes of them in the ledger.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sweep/check.h"
#include "sweep/executor.h"
#include "sweep/ledger.h"
#include "sweep/results.h"
#include "sweep/space.h"

namespace tilewright::sweep {

enum class Purpose : uint8_t {
  Plan,    ///< Only its shard runs it. It is a case, or else it is reported as not reached.
  Probe,   ///< Every shard runs it, as later choices depend on it. It is a case in one of them.
  Shrink,  ///< It can only improve a finding.
};

class Examiner {
 public:
  Examiner(Executor& executor, Space& space, const CheckOptions& options)
      : executor_(executor), aside_(executor.aside()), space_(space), options_(options) {}

  [[nodiscard]] Executor& executor() { return executor_; }
  [[nodiscard]] Space& space() { return space_; }
  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  [[nodiscard]] const CheckOptions& options() const { return options_; }
  [[nodiscard]] const ComparisonTally& comparisons() const { return comparisons_; }

  /// In steps.
  [[nodiscard]] int64_t budget() const { return options_.budget * 1'000'000; }
  [[nodiscard]] bool fits_in_memory(Point point) const;

  /// The smallest case that was given up although its limit was generous, with no fault to show.
  [[nodiscard]] std::optional<Point> runaway() const { return runaway_; }
  [[nodiscard]] int64_t runaways() const { return runaways_; }
  /// The first of each, or empty.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }
  [[nodiscard]] const std::string& not_modelled() const { return not_modelled_; }

  void begin(std::string_view stage);

  /// Long trials should come first. Gives a record of each trial that this shard runs.
  std::vector<Record> examine(std::vector<Trial> trials, Purpose purpose);

  /// Enters a fault that the tiling function alone has shown.
  void adopt(Point point, Outcome outcome);

  /// Reports a planned point as not reached.
  void skip(Point point, std::string_view reason);

  /// Runs a trial again, with a trace, and enters nothing.
  Outcome retrace(const Trial& trial);

 private:
  [[nodiscard]] bool owns(Point point) const;
  [[nodiscard]] Case case_for(const Trial& trial) const;
  [[nodiscard]] bool starts_with_data(int64_t elements) const;
  void give_data(Case& one) const;
  std::vector<Outcome> attempt(std::span<const Trial> trials, std::span<Case> cases);
  void fall_back_on_data(std::span<const Trial> trials, std::span<Case> cases,
                         std::span<Outcome> outcomes);
  Record enter(const Trial& trial, const Case& one, Outcome& outcome, Purpose purpose);
  std::string why_unfinished(const Trial& trial, const Case& one, const Outcome& outcome);
  void report_progress() const;

  Executor& executor_;
  Executor aside_;  ///< For invented platforms.
  Space& space_;
  const CheckOptions& options_;
  Ledger ledger_;
  ComparisonTally comparisons_;
  std::string_view stage_;
  std::optional<Point> runaway_;
  int64_t runaway_size_ = INT64_MAX;
  int64_t runaways_ = 0;
  std::string refusal_;
  std::string not_modelled_;
};

constexpr std::string_view kOverBudget = "beyond the work budget; raise --budget";
constexpr std::string_view kEndless = "given up, as the kernel seems never to end";

}  // namespace tilewright::sweep
