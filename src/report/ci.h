// The result of a check in the formats that CI services read.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "report/findings.h"

namespace tilewright {

/// SARIF 2.1.0. Paths are relative to the working folder where they lie inside it, which is where
/// code scanning services look for them. There an upload replaces the last one of its `category`.
std::string check_sarif(std::span<const CheckReport> reports, Language language = Language::English,
                        std::string_view category = "tilewright");

/// JUnit XML: a suite for each operator, with one test for the sweep and one for each finding.
/// Errors fail, and what was not reached is skipped.
std::string check_junit(std::span<const CheckReport> reports,
                        Language language = Language::English);

}  // namespace tilewright
