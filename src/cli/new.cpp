// tilewright new: an elementwise operator project from a formula.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/installation.h"
#include "base/text.h"
#include "cli/command.h"
#include "generate/project.h"
#include "report/escape.h"
#include "report/json.h"

namespace tilewright::cli {
namespace {

Exit run(const Arguments& arguments) {
  const std::string given = arguments.text("NAME").value();
  const generate::OperatorName name = generate::parse_operator_name(given);
  const generate::Formula formula =
      generate::parse_formula(arguments.text("--expr").value(), arguments.all("--scalar"));
  const std::string dir = arguments.text("--output").value_or(given);
  const std::vector<generate::File> files =
      generate::project_files(name, formula, read_text(planner_headers() / "tilewright/planner.h"));
  generate::write_project(dir, files);

  std::vector<std::string> paths;
  paths.reserve(files.size());
  for (const generate::File& file : files) paths.push_back(file.path);
  if (arguments.json()) {
    print_json({{"operator", name.type}, {"dir", dir}, {"files", paths}});
    return Exit::Done;
  }
  fmt::print("Wrote {} in {}:\n  {}\nCheck it with: tilewright check {} --reference {}\n",
             name.type, printable(dir), join(paths, "\n  "), printable(shell_quote(dir)),
             printable(shell_quote(std::filesystem::path(dir).append("reference.py").string())));
  return Exit::Done;
}

Command describe() {
  return {
      "new",
      "Write an elementwise operator project from a formula",
      "tilewright new Addcdiv --expr 'y = x + value * a / b' --scalar value",
      {
          {"NAME", "NAME", "The operator's name", false, true},
          {"--expr", "FORMULA",
           "The output, '=', then inputs, numbers, + - * / and functions such as exp, log, sqrt, "
           "abs, relu, tanh and sigmoid",
           false, true},
          {"--scalar", "NAME[=DEFAULT]", "Makes a name a float attribute (default: 1)", true},
          {"-o,--output", "DIR", "The folder to create (default: NAME). Nothing is overwritten"},
      },
      run,
      7,
  };
}

const Registration kNew(describe);

}  // namespace
}  // namespace tilewright::cli
