// Writes an elementwise operator project, in the vendor's layout, from a formula.
#pragma once

#include <string>
#include <vector>

#include "generate/formula.h"
#include "generate/names.h"

namespace tilewright::generate {

struct File {
  std::string path;  ///< Inside the project.
  std::string text;
};

/// `planner` is the text of the planner's header.
std::vector<File> project_files(const OperatorName& name, const Formula& formula,
                                const std::string& planner);

/// Creates `dir` with all the files, or leaves nothing. Throws BadInput if it holds anything.
void write_project(const std::string& dir, const std::vector<File>& files);

}  // namespace tilewright::generate
