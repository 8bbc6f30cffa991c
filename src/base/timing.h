// What the time model predicts for a launch.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/fields.h"
#include "base/location.h"
#include "base/prose.h"

namespace tilewright {

/// The pipes, in the order of abi::Pipe.
constexpr std::array<std::string_view, 4> kPipeNames{"scalar", "vector", "load", "store"};

/// Repeats of one published measurement differ by this much, so a smaller gap means nothing.
constexpr bool tied(double a_us, double b_us) {
  const double shorter = a_us < b_us ? a_us : b_us;
  const double gap = (a_us < b_us ? b_us : a_us) - shorter;
  return gap <= 0.3 || gap <= 0.05 * shorter;
}

/// One change to the operator, and the time with that change alone.
struct Advice {
  std::string kind;  ///< "larger-copies"
  Prose message;
  double predicted_us = 0;
  Location location;                 ///< The call that gains most. Empty if it is about the tiling.
  std::vector<std::string> buffers;  ///< Those that the change is about.

  TILEWRIGHT_FIELDS(kind, message, predicted_us, location, buffers)
};

/// How long one source line keeps one pipe of the slowest core busy.
struct LineTime {
  Location location;
  int pipe = 0;  ///< Indexes kPipeNames.
  int64_t calls = 0;
  double us = 0;

  TILEWRIGHT_FIELDS(location, pipe, calls, us)
};

/// An input of which the cores load more bytes than it has.
struct RepeatedRead {
  std::string input;
  double times = 0;
  std::vector<Location> lines;

  TILEWRIGHT_FIELDS(input, times, lines)
};

struct TimedCall {
  std::string name;
  std::string file;
  int line = 0;

  TILEWRIGHT_FIELDS(name, file, line)
};

/// A stretch of one pipe's work.
struct TimedSpan {
  int pipe = 0;  ///< Indexes kPipeNames.
  int call = 0;  ///< Indexes CoreTimeline::calls.
  double start_us = 0;
  double duration_us = 0;
  int64_t bytes = 0;  ///< Of a copy.

  TILEWRIGHT_FIELDS(pipe, call, start_us, duration_us, bytes)
};

struct CoreTimeline {
  std::vector<TimedCall> calls;
  std::vector<TimedSpan> spans;
  bool cut = false;  ///< It made more calls than a timeline keeps.

  TILEWRIGHT_FIELDS(calls, spans, cut)
};

struct Timing {
  bool too_long = false;  ///< The launch made more calls than the model keeps. The rest is empty.
  double predicted_us = 0;
  double launch_us = 0;
  std::string bound_by;          ///< One of kPipeNames, or "launch".
  bool bandwidth_bound = false;  ///< The cores wait for the bandwidth that they share.
  int slowest_core = 0;
  std::vector<double> busy_us;             ///< Of each of its pipes.
  double imbalance = 0;                    ///< The most work on one core over the mean, less 1.
  int64_t traffic_bytes = 0;               ///< To and from GM.
  int64_t copies = 0;                      ///< That move it.
  bool fits_l2 = false;                    ///< If so, the tensors are taken to be there already.
  std::vector<Advice> advice;              ///< The greatest gain first.
  std::vector<std::string> assumed_calls;  ///< Calls whose cost has not been published.
  std::vector<LineTime> lines;             ///< The costliest first.
  std::vector<RepeatedRead> repeated_reads;
  std::vector<CoreTimeline> timeline;  ///< Under Case::keep_timeline, one for each core.

  TILEWRIGHT_FIELDS(too_long, predicted_us, launch_us, bound_by, bandwidth_bound, slowest_core,
                    busy_us, imbalance, traffic_bytes, copies, fits_l2, advice, assumed_calls,
                    lines, repeated_reads, timeline)
};

}  // namespace tilewright
