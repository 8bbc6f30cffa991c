// The result of a check in the formats that CI services read.
#pragma once

#include <string>

#include "report/findings.h"

namespace tilewright {

/// SARIF 2.1.0. Paths are relative to the working folder where they lie inside it, which is where
/// code scanning services look for them.
std::string check_sarif(const CheckReport& report, Language language = Language::English);

/// JUnit XML: one test for the sweep and one for each finding. Errors fail, and what was not
/// reached is skipped.
std::string check_junit(const CheckReport& report, Language language = Language::English);

}  // namespace tilewright
