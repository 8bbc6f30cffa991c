#include "hostapi/project.h"

#include <fmt/core.h>

#include "base/file.h"
#include "compile/builder.h"
#include "compile/kernels.h"
#include "compile/layout.h"
#include "compile/locator.h"
#include "hostapi/host_side.h"

namespace tilewright {

using namespace compile;
using namespace hostapi;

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
  for (const IncludeSet* side : {&layout.host, &layout.kernel}) {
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
  return state_->kernels.prepare(state_->host.declaration(), variants);
}

KernelEntry Project::kernel(const Soc& soc, int combination, uint64_t tiling_key) {
  return state_->kernels.entry(state_->host.declaration(), soc, combination, tiling_key);
}

Compilers Project::compilers() const { return {state_->builder.name(), state_->builder.name()}; }

Location Project::kernel_position() const {
  const TokenRef& entry = state_->layout.entry;
  return {entry.file->path, entry.line()};
}

Location Project::tiling_position() const { return state_->layout.tiling_function; }

std::optional<Location> Project::locate(std::span<void* const> frames) {
  if (auto noted = take_host_fault()) return noted;
  return state_->locator.locate(frames);
}

}  // namespace tilewright
