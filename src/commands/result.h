// What a command gives back: a value that can be put as text or as JSON, in either language.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "io/settings.h"
#include "report/json.h"
#include "sweep/check.h"

namespace tilewright {
class Runner;
}

namespace tilewright::commands {

struct Result {
  Result() = default;
  Result(const Result&) = delete;
  Result& operator=(const Result&) = delete;
  virtual ~Result() = default;

  [[nodiscard]] virtual Json json(Language language) const = 0;
  [[nodiscard]] virtual std::string text(Language language, Colour colour) const = 0;
  /// Throws BadInput if the command draws no picture.
  [[nodiscard]] virtual std::string svg(Language language) const;
  [[nodiscard]] virtual Exit exit() const { return Exit::Done; }
  /// Why there is no verdict, if there is a report all the same.
  [[nodiscard]] virtual std::optional<Failure> failure() const { return std::nullopt; }
};

/// The result of a command that ran an operator.
struct OperatorResult : Result {
  std::shared_ptr<Runner> runner;
  CheckResult found;                              ///< The findings, each with its case.
  std::vector<std::optional<History>> histories;  ///< Of each finding that is about a value.
  std::vector<Named<Tensor>> outputs;  ///< Under Request::keep_outputs, if there is no error.

  [[nodiscard]] const std::vector<Finding>& findings() const { return found.report.findings; }
  [[nodiscard]] const std::string& dir() const { return found.report.dir; }
  [[nodiscard]] Exit exit() const override { return found.exit(); }
  [[nodiscard]] std::optional<Failure> failure() const override;

  /// Takes the findings of a command that ran one case.
  void set_findings(std::shared_ptr<Runner> its_runner, const Case& one,
                    std::vector<Finding> its_findings);

  /// One finding or all of them, as HTML with pictures, for which their cases run again.
  [[nodiscard]] std::string html_fragment(std::optional<size_t> finding, Language language) const;
};

}  // namespace tilewright::commands
