// What the Python package does, in plain C++: plans, and an operator that stays loaded.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "io/settings.h"
#include "plan/plan.h"
#include "pool/runner.h"
#include "sweep/check.h"

namespace tilewright::python {

class PlanView {
 public:
  explicit PlanView(const Flags& flags);

  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string svg(const std::optional<std::string>& language) const;

 private:
  PlanDetails plan_;
};

/// The findings of a check or of one call.
struct Report {
  CheckResult result;

  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string finding_text(size_t finding) const;
  [[nodiscard]] std::string no_verdict() const;
};

struct RunResult {
  std::vector<Named<Tensor>> outputs;  ///< None if there is an error among the findings.
  std::shared_ptr<Report> report;
};

/// Threads take turns.
class Session {
 public:
  Session(const std::string& dir, const Flags& flags);

  [[nodiscard]] const Signature& signature() const { return runner_.signature(); }
  [[nodiscard]] std::string signature_json() const;

  RunResult run(const Flags& flags, std::vector<Named<Tensor>> inputs);
  std::shared_ptr<Report> check(const Flags& flags, const CheckOptions& options);

  /// One finding or all of them, with pictures, for which their cases run again.
  std::string html(const Report& report, std::optional<size_t> finding);

 private:
  std::string dir_;
  Runner runner_;
  /// Recursive, because a reference may call the operator.
  std::recursive_mutex turn_;
};

}  // namespace tilewright::python
