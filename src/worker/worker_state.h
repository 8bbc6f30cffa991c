// What a worker keeps from one case to the next.
#pragma once

#include "base/case.h"
#include "base/outcome.h"
#include "history/recorder.h"
#include "hostapi/project.h"
#include "machine/debugger.h"
#include "machine/machine.h"
#include "sanitize/checks.h"
#include "sanitize/tracer.h"
#include "timing/time_model.h"
#include "worker/contents.h"
#include "worker/line_watch.h"
#include "worker/value_checks.h"

namespace tilewright::worker {

struct WorkerState {
  explicit WorkerState(const ProjectOptions& options) : project(options) {}

  /// Infers the shapes, calls the tiling function and launches the kernel.
  Outcome run(const Case& request);

  Project project;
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

}  // namespace tilewright::worker
