// What a worker has loaded and runs cases on: an operator, a host program, or a judge's template.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/case.h"
#include "base/outcome.h"
#include "base/source_view.h"
#include "history/recorder.h"
#include "machine/debugger.h"
#include "machine/machine.h"
#include "sanitize/checks.h"
#include "sanitize/tracer.h"
#include "timing/time_model.h"
#include "worker/contents.h"
#include "worker/line_watch.h"
#include "worker/value_checks.h"

namespace tilewright::worker {

/// Its members are what every kind of subject keeps from one case to the next.
struct Subject {
  Subject() = default;
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;
  virtual ~Subject() = default;

  // As the calls of Runner.
  [[nodiscard]] virtual const Signature& signature() const = 0;
  [[nodiscard]] virtual Compilers compilers() const = 0;
  virtual std::vector<uint64_t> prepare(std::span<const Variant> variants) = 0;
  virtual SourceViews sources(std::span<const Variant> variants) = 0;
  virtual Outcome run(const Case& request) = 0;

  Contents contents;
  LineWatch line_watch;
  sanitize::Checks checks;
  sanitize::RaceWatch race_watch;
  sanitize::Tracer tracer;
  timing::TimeModel time_model;
  history::Recorder recorder;
  machine::StoreWatch store_watch;
  CoarseCalls coarse_calls;
  machine::Machine machine;  ///< It keeps parts of the observers, so it is destroyed first.

  bool must_exit = false;  ///< A crash may have left the C library in disorder.
  bool hung = false;
};

/// Throws as Project's constructor does.
std::unique_ptr<Subject> load_subject(const ProjectOptions& options);

}  // namespace tilewright::worker
