// An element's history: in full as text, HTML and JSON, and in short for a finding.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/history.h"
#include "report/json.h"

namespace tilewright {

/// With as many digits as the type has.
std::string number_text(std::optional<double> value, DType type);

/// "y[777]"
std::string element_text(const TracedValue& value);

/// "y[777] = -68.21"
std::string value_text(const TracedValue& value);

/// "x[0..63], w[3]"
std::string spans_text(const std::vector<ElementRange>& ranges);

/// What a value's origin means, or which step wrote it.
Prose origin_text(const TracedValue& value);

/// What a step does besides computing or copying. Empty if nothing.
Prose effect_text(StepEffect effect);

/// A heading, and a table with a row for each step. Files are relative to `dir`.
std::string history_text(const History& history, const std::string& dir, Language language);
std::string history_html(const History& history, const std::string& dir, Language language);
Json history_json(const History& history, const std::string& dir);

/// A few lines: the inputs at the element, the calls as one expression, and where junk came in.
std::vector<Prose> history_in_short(const History& history, const std::string& dir);

}  // namespace tilewright
