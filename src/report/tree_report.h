// The check of every operator below one folder, as text, as JSON and as a page.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/json.h"

namespace tilewright {

struct TreeReport {
  std::string root;  ///< As the user gave it.
  std::vector<CheckReport> operators;
};

/// The operator's folder below the root.
std::string folder_in(const std::string& root, const CheckReport& report);

/// "2 errors in 4,311 cases", or why there is no verdict, in one line.
Prose operator_outcome(const CheckReport& report);

/// The errors in full, then a line for each operator and the totals.
std::string tree_text(const TreeReport& tree, Colour colour, Language language);

/// `operators`, each as its own check's JSON with `dir`, and the sums `cases` and `refused`.
Json tree_json(const TreeReport& tree, Language language);

/// `sections` has the check_sections of each operator.
std::string tree_html(const TreeReport& tree, std::span<const std::string> sections,
                      Language language);

}  // namespace tilewright
