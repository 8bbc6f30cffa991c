// Any formula either is refused or gives a project. Lines after the first name its scalars.
#include <functional>

#include "base/text.h"
#include "fuzz.h"
#include "generate/project.h"

namespace tilewright {

void fuzz(std::string_view input) {
  const std::vector<std::string_view> lines = split(input, '\n');
  const std::vector<std::string> scalars(lines.begin() + 1, lines.end());
  const generate::Formula formula = generate::parse_formula(lines.front(), scalars);
  require(formula.nodes[formula.root].extent != generate::Extent::Scalar);
  const generate::OperatorName name = generate::parse_operator_name(formula.output);
  const bool broadcast = formula.inputs.size() > 1;
  for (const generate::TargetOptions& options :
       {generate::TargetOptions{},
        {.dtypes = {"int8,float16"}, .broadcast = broadcast},
        {.dtypes = {"int32"}, .socs = {"910b,310b"}}}) {
    const generate::Target target = generate::target_for(options, formula);
    for (const generate::File& file :
         generate::project_files(name, formula, target, std::identity()))
      require(file.text.find('@') == std::string::npos);
  }
}

}  // namespace tilewright
