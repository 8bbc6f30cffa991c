#include "hostapi/project.h"

#include <fmt/core.h>

#include <map>

#include "base/file.h"
#include "compile/build_files.h"
#include "compile/builder.h"
#include "compile/kernels.h"
#include "compile/layout.h"
#include "compile/locator.h"
#include "compile/other_chip.h"
#include "compile/source_view.h"
#include "hostapi/host_side.h"

namespace tilewright {

using namespace compile;
using namespace hostapi;

namespace {

Unit host_unit(const Sources& sources, const Layout& layout) {
  const IncludeSet code(layout.host_files);
  Unit unit = copy_sources(sources, code);
  unit.outside_digest += layout.host_outside_digest;
  for (const SourceFile* file : layout.host_files) {
    unit.files.emplace_back(fmt::format("host-{}.cpp", unit.files.size()),
                            fault_handlers("host_fault") + include_of(code, file));
  }
  return unit;
}

}  // namespace

struct Project::State {
  explicit State(const ProjectOptions& options)
      : host_sources(options, Side::Host),
        kernel_sources(options, Side::Kernel),
        builder(clean_path(options.dir), compile::purpose_of(options)),
        layout(find_layout(options, builder, host_sources, kernel_sources)),
        kernels(builder, kernel_sources, layout),
        host(layout, build_host()),
        locator(paths()) {
    given_auto_sync = options.auto_sync;
    host.make_room(kernels.registration(host.declaration()));
  }

  [[nodiscard]] std::vector<std::string> paths() const {
    std::vector<std::string> all = compile::own_files(host_sources, IncludeSet(layout.host_files));
    for (const KernelFile& file : layout.kernel_files) {
      for (std::string& path : compile::own_files(kernel_sources, file.code))
        all.push_back(std::move(path));
    }
    return all;
  }

  std::string build_host() {
    const Unit unit = host_unit(host_sources, layout);
    if (!builder.is_built(unit)) kernels.build_ahead();
    std::string library = builder.build(unit);
    stand_in_for_other_chip(builder, library, layout.host_files_for_950);
    return library;
  }

  Sources host_sources;
  Sources kernel_sources;
  Builder builder;
  Layout layout;
  Kernels kernels;
  HostSide host;
  Locator locator;
  std::optional<bool> given_auto_sync;
  std::map<std::string_view, bool> auto_sync;  ///< By family.
};

Project::Project(const ProjectOptions& options) : state_(std::make_unique<State>(options)) {}

Project::~Project() = default;

const Signature& Project::signature() const { return state_->host.declaration().signature; }

std::vector<DType> Project::infer_types(const HostCall& call) {
  return state_->host.infer_types(call);
}

InferredShapes Project::infer_shapes(const HostCall& call) {
  return state_->host.infer_shapes(call);
}

TilingResult Project::tile(const HostCall& call) { return state_->host.tile(call); }

std::vector<uint64_t> Project::prepare(std::span<const Variant> variants) {
  return state_->kernels.prepare(state_->host.declaration(), variants);
}

SourceViews Project::sources(std::span<const Variant> variants) {
  std::vector<const SourceFile*> kernel_files;
  kernel_files.reserve(state_->layout.kernel_files.size());
  for (const KernelFile& file : state_->layout.kernel_files) kernel_files.push_back(file.source);
  const std::string preamble =
      variants.empty() ? "" : state_->kernels.preamble(state_->host.declaration(), variants[0]);
  return {view_of(state_->host_sources, IncludeSet(state_->layout.host_files), ""),
          view_of(state_->kernel_sources, IncludeSet(kernel_files), preamble)};
}

KernelEntry Project::kernel(const Soc& soc, int combination, uint64_t tiling_key) {
  return state_->kernels.entry(state_->host.declaration(), soc, combination, tiling_key);
}

std::span<const Finding> Project::rejections() const { return state_->kernels.rejections(); }

bool Project::auto_sync(const Soc& soc) {
  if (state_->given_auto_sync) return *state_->given_auto_sync;
  const auto [known, is_new] = state_->auto_sync.try_emplace(soc.family);
  if (is_new)
    known->second = synchronises_automatically(state_->layout.dir, state_->layout.op, soc.family);
  return known->second;
}

Compilers Project::compilers() const { return state_->kernels.compilers(); }

Location Project::kernel_position() const { return state_->kernels.position(); }

Location Project::tiling_position() const { return state_->layout.tiling_function; }

std::span<const std::string> Project::own_files() const { return state_->locator.own_files(); }

std::optional<Location> Project::locate(std::span<void* const> frames) {
  if (auto noted = take_host_fault()) return noted;
  return state_->locator.locate(frames);
}

}  // namespace tilewright
