#include "compile/program_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/file.h"
#include "compile/device_macros.h"
#include "compile/kernel_code.h"
#include "compile/parallel.h"
#include "compile/program_code.h"
#include "compile/rejections.h"
#include "compile/source_view.h"

namespace tilewright::compile {
namespace {

bool is_defined(std::span<const std::string> defines, std::string_view name) {
  return std::ranges::any_of(
      defines, [&](std::string_view one) { return one.substr(0, one.find('=')) == name; });
}

/// The vendor's build gives the device's macros only to files that its own compiler reads.
bool is_for_device(const IncludeSet& code) {
  return code.files()[0]->path.ends_with(".asc") || code.has("__aicore__") ||
         code.has("__global__");
}

void add_kernel_files(const IncludeSet& code, std::vector<std::string>& paths) {
  for (const char* qualifier : {"__aicore__", "__global__"}) {
    for (const TokenRef& use : code.find(qualifier)) {
      std::string path = use.location().file;
      if (std::ranges::count(paths, path) == 0) paths.push_back(std::move(path));
    }
  }
}

}  // namespace

ProgramBuilder::ProgramBuilder(const ProjectOptions& options)
    : defines_(options.defines),
      sources_(options, Side::Program),
      builder_(clean_path(options.dir), purpose_of(options)),
      compilers_{builder_.name(), builder_.name()} {
  for (const std::string& path : options.sources) files_.push_back(&sources_.load(path));
}

std::vector<std::string> ProgramBuilder::own_files() const {
  return compile::own_files(sources_, IncludeSet(files_));
}

SourceView ProgramBuilder::view(const Soc* soc) const {
  return view_of(sources_, IncludeSet(files_), soc != nullptr ? chip_macros(*soc) : "");
}

BuiltProgram ProgramBuilder::build_with(const Builder& builder, const Soc& soc) const {
  // Only a first run has to wait for this, and meanwhile the files are preprocessed.
  const std::future<void> header = in_background([&] { (void)builder.precompile(Side::Program); });
  std::vector<Preprocessed> outputs(files_.size());
  for_each_index(files_.size(), [&](size_t i) {
    const IncludeSet code({files_[i]});
    Unit unit = copy_sources(sources_, code);
    unit.files.emplace_back(
        "program.cpp", program_macros_kept() +
                           (is_for_device(code) ? chip_macros(soc) + ub_constants(code, soc) : "") +
                           include_of(code, files_[i]));
    outputs[i] = builder.preprocess(unit);
    if (outputs[i].failure) throw_failure(*outputs[i].failure);
  });

  // The last file is the one that is reviewed for what the device's compiler rejects.
  std::ranges::stable_sort(outputs, {}, [](const Preprocessed& output) {
    return output.text.find("__global__") != std::string::npos;
  });
  std::vector<ProgramCode> all;
  all.reserve(outputs.size());
  for (Preprocessed& output : outputs) {
    ProgramCode& file = all.emplace_back(std::move(output.text), builder.program_macros());
    if (is_defined(defines_, "HAVE_WORKSPACE")) {
      file.set_workspace_argument(is_defined(defines_, "HAVE_TILING") ? 2 : 1);
    }
  }
  BuiltProgram built;
  Unit unit{Side::Program, {}, own_files()};
  for (const ProgramCode& file : all) {
    unit.files.emplace_back(fmt::format("program-{}.cpp", unit.files.size()), file.text(all));
    add_kernel_files(file.code(), built.kernel_files);
    if (const ProgramFunction* main = file.find("main")) built.main = main->name.location();
  }
  if (built.main.line == 0) {
    throw NoVerdict(Reason::CompileError,
                    tr("the program has no main, once its macros have their values",
                       "宏展开之后，程序中没有 main 函数"));
  }
  built.library = builder.build(unit);
  built.rejections = device_rejections(built.library);
  return built;
}

/// The device's compiler is a clang, and a few programs are valid only as clang reads C++.
BuiltProgram ProgramBuilder::build(const Soc& soc) {
  try {
    return build_with(builder_, soc);
  } catch (const NoVerdict& error) {
    if (error.failure().reason != Reason::CompileError) throw;
    const std::unique_ptr<Builder> clang = builder_.clang_instead();
    if (clang == nullptr) throw;
    try {
      BuiltProgram built = build_with(*clang, soc);
      compilers_ = {clang->name(), clang->name(),
                    tr("{0} rejects the program, so {1} built it",
                       "{0} 无法编译该程序，因此改用 {1} 编译", builder_.name(), clang->name())};
      return built;
    } catch (const NoVerdict&) {
      throw_failure(error.failure());
    }
  }
}

}  // namespace tilewright::compile
