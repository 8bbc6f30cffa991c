// Writes an operator project, in the vendor's layout, from a formula.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "generate/formula.h"
#include "generate/names.h"
#include "generate/target.h"

namespace tilewright::generate {

struct File {
  std::string path;  ///< Inside the project.
  std::string text;
};

/// Gives the text of one of the planner's headers, such as "rows.h".
using HeaderReader = std::function<std::string(const std::string& name)>;

std::vector<File> project_files(const OperatorName& name, const Formula& formula,
                                const Target& target, const HeaderReader& read_header);

/// Creates `dir` with all the files, or leaves nothing. Throws BadInput if it holds anything.
void write_project(const std::string& dir, const std::vector<File>& files);

}  // namespace tilewright::generate
