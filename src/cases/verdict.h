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

/// The outcome's findings, described, without the silenced kinds.
std::vector<Finding> findings_of(const CaseMaker& maker, const Case& one, const Outcome& outcome);

/// Throws NoVerdict, with the reason and a remedy, unless the case ran, was empty or was stopped by
/// a fault.
void require_verdict(const CaseMaker& maker, const Case& one, const Outcome& outcome);

/// Fault if any is an error.
Exit exit_of(std::span<const Finding> findings);

}  // namespace tilewright
