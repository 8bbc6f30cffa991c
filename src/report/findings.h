// Findings as text that reads like a compiler's, and the result of a check as a plain value.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/coverage.h"
#include "base/error.h"
#include "base/finding.h"
#include "report/language.h"

namespace tilewright {

/// What every form of a check's report is made from.
struct CheckReport {
  std::string name;  ///< The operator's.
  std::string dir;   ///< The operator's folder, as the user gave it.
  int64_t cases = 0;
  int64_t refused = 0;
  std::vector<Prose> not_reached;
  std::vector<Finding> findings;
  std::vector<Finding> known;  ///< Those that a baseline has, which are not among `findings`.
  Coverage coverage;
  std::optional<Failure> failure;     ///< Why there is no verdict.
  std::vector<Prose> assumed;         ///< The shapes and attributes that nobody stated.
  std::optional<int64_t> safe_below;  ///< The elements of the smallest case with an error.
};

enum class Colour : uint8_t { Off, On };

/// On for a terminal, unless NO_COLOR is set or TERM is "dumb".
Colour colour_for(int file_descriptor);

/// `text` between the escape codes for a style, such as "1;31".
std::string styled(std::string_view text, std::string_view code, Colour colour);

/// `file` relative to `dir` where it lies inside, and else as it is.
std::string relative_path(const std::string& file, const std::string& dir);

/// "op_kernel/scale.cpp:58". Empty if the file is not known.
std::string finding_place(const Finding& finding, const std::string& dir);

/// The same for any line of the source.
std::string place_of(const Location& location, const std::string& dir);

/// "queue-misuse [used-after-free]". A rule that is named as its kind is shown once.
std::string kind_and_rule(const Finding& finding);

/// The heading, source line, message, related lines, details, hint and command. The heading is the
/// same in every language, since editors and scripts parse it.
std::string finding_text(const Finding& finding, const std::string& dir,
                         Colour colour = Colour::Off, Language language = Language::English);

/// A finding to show, and its place among all the findings.
struct ShownFinding {
  size_t index = 0;
  Finding finding;
};

/// One fault often shows on several lines, such as the copies of x, y and z. Findings that share
/// their rule, case and hint become the first one, with an "also at" detail for each other.
std::vector<ShownFinding> merge_alike(std::span<const Finding> findings, const std::string& dir);

/// Each of `merge_alike`, followed by an empty line.
std::string findings_text(std::span<const Finding> findings, const std::string& dir,
                          Colour colour = Colour::Off, Language language = Language::English);

/// "2 errors, 1 warning", or "no findings".
std::string findings_tally(std::span<const Finding> findings,
                           Language language = Language::English);

/// "error", as a word of a sentence.
Prose severity_word(Severity severity);

/// The findings, what was not reached, and a closing line with the counts.
std::string check_text(const CheckReport& report, Colour colour = Colour::Off,
                       Language language = Language::English);

}  // namespace tilewright
