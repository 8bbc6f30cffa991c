// Any formula either is refused or gives a project. Lines after the first name its scalars.
#include "base/text.h"
#include "fuzz.h"
#include "generate/project.h"

namespace tilewright {

void fuzz(std::string_view input) {
  const std::vector<std::string_view> lines = split(input, '\n');
  const std::vector<std::string> scalars(lines.begin() + 1, lines.end());
  const generate::Formula formula = generate::parse_formula(lines.front(), scalars);
  require(formula.nodes.back().has_input);
  const auto files =
      generate::project_files(generate::parse_operator_name(formula.output), formula, "");
  for (const generate::File& file : files) require(file.text.find('@') == std::string::npos);
}

}  // namespace tilewright
