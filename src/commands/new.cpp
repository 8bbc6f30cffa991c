// tilewright new: an operator project from a formula.
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/installation.h"
#include "base/text.h"
#include "commands/command.h"
#include "generate/project.h"
#include "report/escape.h"

namespace tilewright::commands {
namespace {

struct NewResult : Result {
  std::string name;
  std::string dir;
  std::vector<std::string> paths;

  [[nodiscard]] Json json(Language /*language*/) const override {
    return {{"operator", name}, {"dir", dir}, {"files", paths}};
  }

  [[nodiscard]] std::string text(Language language, Colour /*colour*/) const override {
    const std::string reference = std::filesystem::path(dir).append("reference.py").string();
    return tr("Wrote {0} in {1}:\n  {2}\nCheck it with: tilewright check {3} --reference {4}\n",
              "已在 {1} 中生成 {0}：\n  {2}\n检查命令：tilewright check {3} --reference {4}\n",
              name, printable(dir), join(paths, "\n  "), printable(shell_quote(dir)),
              printable(shell_quote(reference)))
        .in(language);
  }
};

}  // namespace

std::unique_ptr<Result> new_operator(const Request& request) {
  const std::string given = request.text("NAME").value_or("");
  const generate::OperatorName name = generate::parse_operator_name(given);
  const generate::Formula formula =
      generate::parse_formula(request.text("--expr").value_or(""), request.all("--scalar"));
  const generate::Target target =
      generate::target_for({request.all("--dtype"), request.all("--soc"),
                            request.number("--axis", INT64_MIN), request.has("--broadcast")},
                           formula);
  const std::vector<generate::File> files =
      generate::project_files(name, formula, target, [](const std::string& header) {
        return read_text(planner_headers() / "tilewright" / header);
      });

  auto result = std::make_unique<NewResult>();
  result->name = name.type;
  result->dir = request.text("--output").value_or(given);
  generate::write_project(result->dir, files);
  for (const generate::File& file : files) result->paths.push_back(file.path);
  return result;
}

}  // namespace tilewright::commands
