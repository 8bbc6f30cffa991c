// From a case's outcome to what the user is told.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/outcome.h"
#include "cases/case_maker.h"

namespace tilewright {

/// The shell command that runs this case again: "tilewright run Scale --shape 97 ...". With
/// `command` "check" it checks this case alone. Callers may append flags of their own.
std::string reproduce_command(const CaseMaker& maker, const Case& one,
                              std::string_view command = "run");

/// Fills in the finding's chip, type, shapes, tiling key and reproduce command.
void describe_case(Finding& finding, const CaseMaker& maker, const Case& one,
                   const Outcome& outcome);

/// Leaves out what is silenced, and then keeps the first and gravest for each kind and line.
std::vector<Finding> reported(std::vector<Finding> findings, const Silenced& silenced);

/// The outcome's `reported` findings, described.
std::vector<Finding> findings_of(const CaseMaker& maker, const Case& one, const Outcome& outcome);

/// Throws NoVerdict, with the reason and a remedy, unless the case ran, was empty or was stopped by
/// a fault.
void require_verdict(const CaseMaker& maker, const Case& one, const Outcome& outcome);

/// " (remark)", or nothing if it is empty.
Prose in_brackets(const Prose& remark);

/// Fault if any is an error.
Exit exit_of(std::span<const Finding> findings);

}  // namespace tilewright
