// The findings of an earlier report, which a check is not to fail on again.
#pragma once

#include <string>
#include <vector>

#include "sweep/check.h"

namespace tilewright::commands {

class Baseline {
 public:
  /// Knows no finding.
  Baseline() = default;
  /// Reads what `check --json` printed, for one operator or for many. Throws BadInput.
  explicit Baseline(const std::string& path);

  /// Moves the findings that it knows to CheckReport::known. `folder` is the operator's below the
  /// root, or empty if it was checked alone.
  void set_aside(CheckResult& result, const std::string& folder) const;

  /// Whether that operator had no verdict then, for the same reason.
  [[nodiscard]] bool knows_failure(const CheckReport& report, const std::string& folder) const;

 private:
  struct KnownFinding {
    std::string kind;
    std::string rule;  ///< Empty in a report that has no rules.
    std::string file;
    int line = 0;
    Severity severity = Severity::Error;
  };
  struct Operator {
    std::string name;
    std::string folder;
    std::string reason;
    std::vector<KnownFinding> findings;
  };

  [[nodiscard]] const Operator* find(const std::string& name, const std::string& folder) const;

  std::vector<Operator> operators_;
};

}  // namespace tilewright::commands
