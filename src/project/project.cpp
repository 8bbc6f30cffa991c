#include "project/project.h"

#include <fmt/core.h>

#include "project/builder.h"
#include "project/files.h"
#include "project/host_side.h"
#include "project/kernels.h"
#include "project/layout.h"
#include "project/locator.h"

namespace tilewright {

using namespace project;

namespace {

Unit host_unit(const Sources& sources, const Layout& layout) {
  Unit unit = copy_sources(sources, layout.host, {});
  for (const SourceFile* file : layout.host_files) {
    unit.files.emplace_back(fmt::format("host-{}.cpp", unit.files.size()),
                            fmt::format("{}#include \"{}\"\n", fault_handlers("host_fault"),
                                        copy_name(layout.host, file)));
  }
  return unit;
}

std::vector<std::string> paths_of(const Layout& layout) {
  std::vector<std::string> paths;
  for (const Closure* side : {&layout.host, &layout.kernel}) {
    for (const SourceFile* file : side->files()) paths.push_back(file->path);
  }
  return paths;
}

}  // namespace

struct Project::State {
  explicit State(const ProjectOptions& options)
      : host_sources(options, Side::Host),
        kernel_sources(options, Side::Kernel),
        layout(find_layout(options, host_sources, kernel_sources)),
        builder(clean_path(options.dir)),
        kernels(builder, kernel_sources, layout),
        host(layout, build_host()),
        locator(paths_of(layout)) {}

  std::string build_host() {
    const Unit unit = host_unit(host_sources, layout);
    if (!builder.is_built(unit)) kernels.build_ahead();
    return builder.build(unit);
  }

  Sources host_sources;
  Sources kernel_sources;
  Layout layout;
  Builder builder;
  Kernels kernels;
  HostSide host;
  Locator locator;
};

Project::Project(const ProjectOptions& options) : state_(std::make_unique<State>(options)) {}

Project::~Project() = default;

const Signature& Project::signature() const { return state_->host.declaration().signature; }

std::vector<std::optional<Shape>> Project::infer_shapes(const HostCall& call) {
  return state_->host.infer_shapes(call);
}

TilingResult Project::tile(const HostCall& call) { return state_->host.tile(call); }

std::vector<uint64_t> Project::prepare(std::span<const Variant> variants) {
  return state_->kernels.prepare(state_->host, variants);
}

KernelEntry Project::kernel(const Soc& soc, int column, uint64_t tiling_key) {
  return state_->kernels.entry(state_->host, soc, column, tiling_key);
}

SourcePosition Project::kernel_position() const {
  const Mention& entry = state_->layout.entry;
  return {entry.file->path, entry.line()};
}

SourcePosition Project::tiling_position() const { return state_->layout.tiling_function; }

std::optional<SourcePosition> Project::locate(std::span<void* const> frames) {
  if (auto noted = take_host_fault()) return noted;
  return state_->locator.locate(frames);
}

}  // namespace tilewright
