// The parts of `check` that one operator and a tree of them share.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "commands/baseline.h"
#include "commands/request.h"
#include "commands/result.h"

namespace tilewright::commands {

struct CheckJob {
  CheckOptions options;
  int workers = 1;
  Baseline baseline;
};

/// Throws BadInput, also for a report that could not be written later.
CheckJob check_job_of(const Request& request);

/// Sweeps the operator in DIR. `folder` names it in the baseline.
std::unique_ptr<OperatorResult> check_operator(const Request& request, const CheckJob& job,
                                               const std::string& folder, const Settings& settings);

/// With no cases yet. It prints as a check's report.
std::unique_ptr<OperatorResult> make_check_result();

/// Writes the files that the request asks for, all of them or none.
void write_reports(const Request& request, std::span<const CheckReport> reports,
                   const std::function<std::string()>& html);

}  // namespace tilewright::commands
