// The JSON that commands print.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

#include "base/error.h"
#include "report/findings.h"

namespace tilewright {

using Json = nlohmann::ordered_json;

/// An array with one object for each finding. Files are relative to `dir`.
Json findings_json(std::span<const Finding> findings, const std::string& dir,
                   Language language = Language::English);

/// `operator`, `cases`, `refused`, `not_reached` and `findings`.
Json check_json(const CheckReport& report, Language language = Language::English);

/// `error` and `reason`, then `file` and `line` where the cause has them.
Json failure_json(const Failure& failure, const std::string& dir,
                  Language language = Language::English);

/// `"schema": 1`, then the keys of `object`, and a newline. Invalid UTF-8 becomes U+FFFD.
std::string json_text(const Json& object);

/// Writes json_text(object) to standard output.
void print_json(const Json& object);

}  // namespace tilewright
