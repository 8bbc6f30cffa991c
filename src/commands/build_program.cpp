// tilewright build, on a host program: compiles and loads it, and prints what it was built from.
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "commands/compile_commands.h"
#include "commands/program.h"
#include "pool/runner.h"
#include "report/escape.h"
#include "report/text_table.h"

namespace tilewright::commands {
namespace {

struct BuiltProgramResult : Result {
  std::string name;
  std::string soc;
  std::vector<std::string> sources;
  std::vector<std::string> defines;
  std::string compiler;

  [[nodiscard]] Json json(Language /*language*/) const override {
    return {{"program", name},
            {"soc", soc},
            {"sources", sources},
            {"defines", defines},
            {"compiler", {{"host", compiler}, {"kernel", compiler}}}};
  }

  [[nodiscard]] std::string text(Language language, Colour /*colour*/) const override {
    std::vector<TextRow> rows;
    const auto add = [&](const Prose& label, const std::string& value) {
      if (!value.empty()) rows.push_back({label.in(language), printable(value)});
    };
    add(tr("sources", "源文件"), join(sources, ", "));
    add(tr("macros", "宏"), join(defines, ", "));
    add(tr("compiler", "编译器"), compiler);
    return tr("{} builds and loads for {}\n", "{} 已针对 {} 编译并加载成功\n", printable(name), soc)
               .in(language) +
           text_table(rows, "<<");
  }
};

}  // namespace

std::unique_ptr<Result> build_program_command(const Request& request, const HostProgram& program) {
  // Before the build, since a program with errors needs the editor most.
  if (const auto path = request.text("--compile-commands")) {
    write_compile_commands(*path, program.layout.name,
                           Runner(program.settings.project).sources(Variant{program.layout.soc}));
    request.on_note(tr("wrote {}", "已写入 {}", *path));
  }
  const std::shared_ptr<Runner> runner = build_program(request, program);
  auto result = std::make_unique<BuiltProgramResult>();
  result->name = program.layout.name;
  result->soc = program.layout.soc;
  for (const std::string& path : runner->options().sources) {
    result->sources.push_back(relative_path(path, runner->options().dir));
  }
  result->defines = runner->options().defines;
  result->compiler = runner->compilers().kernel;
  return result;
}

}  // namespace tilewright::commands
