// An operator with an OpDef, as the subject of cases.
#pragma once

#include "hostapi/project.h"
#include "worker/subject.h"

namespace tilewright::worker {

struct WorkerState final : Subject {
  explicit WorkerState(const ProjectOptions& options) : project(options) {}

  [[nodiscard]] const Signature& signature() const override { return project.signature(); }
  [[nodiscard]] Compilers compilers() const override { return project.compilers(); }
  std::vector<uint64_t> prepare(std::span<const Variant> variants) override {
    return project.prepare(variants);
  }
  SourceViews sources(std::span<const Variant> variants) override {
    return project.sources(variants);
  }

  /// Infers the shapes, calls the tiling function and launches the kernel.
  Outcome run(const Case& request) override;

  Project project;
};

}  // namespace tilewright::worker
