// Findings as HTML, with a picture under each.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/case.h"
#include "base/outcome.h"
#include "report/findings.h"
#include "report/language.h"

namespace tilewright {

/// The case of each finding, and its outcome under Case::keep_trace and Case::keep_tiling_fields.
/// Both are in the order of the findings. A finding that has no outcome gets no picture.
struct Evidence {
  std::span<const Case> cases;
  std::span<const std::optional<Outcome>> outcomes;
  std::span<const std::optional<History>> histories;
};

/// The cards of one operator, for a page. `anchor` tells their ids from another operator's.
std::string check_sections(const CheckReport& report, const Evidence& evidence, Language language,
                           const std::string& anchor = "");

/// One page that needs no other file.
std::string check_html(const CheckReport& report, const Evidence& evidence,
                       Language language = Language::English);

/// A fragment for a notebook's cell. It has no script, and styles nothing outside itself.
std::string findings_fragment(const CheckReport& report, const Evidence& evidence = {},
                              Language language = Language::English);

}  // namespace tilewright
