// The time model's prediction, as text, as JSON and as a trace for Perfetto.
#include "report/profile_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/escape.h"
#include "report/text_table.h"

namespace tilewright {
namespace {

constexpr std::array<std::string_view, kPipeNames.size()> kVendorPipeNames{"S", "V", "MTE2",
                                                                           "MTE3"};

std::string pipe_label(size_t pipe) {
  return fmt::format("{} ({})", kPipeNames.at(pipe), kVendorPipeNames.at(pipe));
}

std::string us_text(double us) { return fmt::format("{:.{}f} us", us, us < 10 ? 2 : 1); }

int64_t nanoseconds(double us) { return std::llround(us * 1000); }
double microseconds(int64_t ns) { return static_cast<double>(ns) / 1000; }
double rounded(double value) { return microseconds(nanoseconds(value)); }

std::string bound_text(const Timing& timing) {
  if (timing.bound_by == "launch") return "the launch";
  std::string text = fmt::format("the {} pipe", timing.bound_by);
  if (!timing.bandwidth_bound) return text;
  return fmt::format("{}, and the bandwidth of {} that all cores share", text,
                     timing.fits_l2 ? "L2" : "GM");
}

std::string pipes_text(const Timing& timing) {
  constexpr double kBarWidth = 30;
  std::vector<TextRow> rows;
  const auto add = [&](std::string label, double us) {
    const auto width = static_cast<size_t>(std::lround(kBarWidth * us / timing.predicted_us));
    rows.push_back({std::move(label), us_text(us), std::string(width, '#')});
  };
  add("launch", timing.launch_us);
  for (size_t pipe = 0; pipe < kPipeNames.size(); ++pipe)
    add(pipe_label(pipe), timing.busy_us.at(pipe));
  return text_table(rows, "<><");
}

std::string facts_text(const Timing& timing) {
  std::string text = fmt::format(
      "imbalance: the busiest core has {:.1f}% more work than the mean\n", 100 * timing.imbalance);
  if (timing.copies > 0) {
    text += fmt::format("traffic: {} bytes, {} to a copy; {}\n", timing.traffic_bytes,
                        timing.traffic_bytes / timing.copies,
                        timing.fits_l2 ? "what is cached fits L2, and is taken to be there"
                                       : "the tensors do not fit L2");
  }
  if (!timing.assumed_calls.empty()) {
    text += fmt::format("assumed costs: {}\n", join(timing.assumed_calls, ", "));
  }
  return text;
}

std::string advice_text(const Timing& timing) {
  std::string text;
  std::vector<std::string> ties;
  for (const Advice& advice : timing.advice) {
    if (tied(advice.predicted_us, timing.predicted_us)) {
      ties.push_back(advice.kind);
      continue;
    }
    text += fmt::format("advice: {}: {}\n  predicted {}, {:.0f}% less\n", advice.kind,
                        advice.message, us_text(advice.predicted_us),
                        std::floor(100 * (1 - advice.predicted_us / timing.predicted_us)));
  }
  if (text.empty()) text = "advice: no change that the model knows would gain more than a tie\n";
  if (!ties.empty()) text += fmt::format("tied with this plan: {}\n", join(ties, ", "));
  return text;
}

Json metadata(const char* what, size_t process, size_t thread, const std::string& name) {
  return {
      {"ph", "M"}, {"name", what}, {"pid", process}, {"tid", thread}, {"args", {{"name", name}}}};
}

Json slice(const std::string& name, size_t process, size_t thread, int64_t start_ns,
           int64_t end_ns) {
  return {{"ph", "X"},
          {"name", name},
          {"pid", process},
          {"tid", thread},
          {"ts", microseconds(start_ns)},
          {"dur", microseconds(end_ns - start_ns)}};
}

void add_core(const CoreTimeline& core, size_t index, const std::string& dir, Json& events) {
  // Process 1 is the launch. As in Linux, no thread may have the id of another thread or process.
  constexpr size_t kFirstThread = 100000;
  const size_t process = index + 2;
  const auto thread = [process](size_t pipe) {
    return kFirstThread + process * kPipeNames.size() + pipe;
  };
  events.push_back(metadata("process_name", process, 0,
                            fmt::format("core {}{}", index, core.cut ? " (its first calls)" : "")));
  for (size_t pipe = 0; pipe < kPipeNames.size(); ++pipe) {
    events.push_back(metadata("thread_name", process, thread(pipe), pipe_label(pipe)));
  }
  std::vector<std::string> sources;
  sources.reserve(core.calls.size());
  for (const TimedCall& call : core.calls)
    sources.push_back(fmt::format("{}:{}", relative_path(call.file, dir), call.line));

  // A copy may start before the last one has landed, but a thread's slices may not overlap.
  std::array<int64_t, kPipeNames.size()> last_end_ns{};
  for (const TimedSpan& span : core.spans) {
    int64_t& end_ns = last_end_ns.at(span.pipe);
    const int64_t start_ns = std::max(end_ns, nanoseconds(span.start_us));
    end_ns = std::max(start_ns, nanoseconds(span.start_us + span.duration_us));
    Json event = slice(core.calls.at(span.call).name, process, thread(span.pipe), start_ns, end_ns);
    event["args"]["source"] = sources.at(span.call);
    if (span.bytes > 0) event["args"]["bytes"] = span.bytes;
    events.push_back(std::move(event));
  }
}

}  // namespace

std::string profile_text(const ProfileReport& report) {
  const std::string subject =
      fmt::format("{}, {}, on {} of {}", printable(report.name), report.dtype,
                  count_of(report.block_dim, "core"), report.soc);
  if (!report.timing) {
    return subject +
           ": not calibrated\nOnly the 910B and 910_93 families have published timings, so there "
           "is no prediction.\n";
  }
  const Timing& timing = *report.timing;
  return fmt::format(
      "{}\npredicted {}, bound by {}\n\n{}\n{}{}\n"
      "This is a model's prediction, not a measurement. Times within 5% or 0.3 us are tied.\n",
      subject, us_text(timing.predicted_us), bound_text(timing), pipes_text(timing),
      facts_text(timing), advice_text(timing));
}

Json profile_json(const ProfileReport& report) {
  Json json{{"operator", report.name},
            {"soc", report.soc},
            {"dtype", report.dtype},
            {"block_dim", report.block_dim},
            {"calibration", report.timing ? "calibrated" : "not calibrated"},
            {"predicted_us", nullptr},
            {"bound_by", nullptr},
            {"launch_us", nullptr},
            {"busy_us", nullptr},
            {"imbalance", nullptr},
            {"advice", Json::array()}};
  if (!report.timing) return json;
  const Timing& timing = *report.timing;
  json["predicted_us"] = rounded(timing.predicted_us);
  json["bound_by"] = timing.bound_by;
  json["launch_us"] = rounded(timing.launch_us);
  for (size_t pipe = 0; pipe < kPipeNames.size(); ++pipe) {
    json["busy_us"][std::string(kPipeNames.at(pipe))] = rounded(timing.busy_us.at(pipe));
  }
  json["imbalance"] = rounded(timing.imbalance);
  for (const Advice& advice : timing.advice) {
    json["advice"].push_back({{"kind", advice.kind},
                              {"message", advice.message},
                              {"predicted_us", rounded(advice.predicted_us)},
                              {"tied", tied(advice.predicted_us, timing.predicted_us)}});
  }
  return json;
}

std::string profile_trace(const ProfileReport& report) {
  Json events = Json::array();
  if (report.timing) {
    events.push_back(metadata("process_name", 1, 0,
                              fmt::format("{} on {}, predicted", report.name, report.soc)));
    events.push_back(slice("launch", 1, 1, 0, nanoseconds(report.timing->launch_us)));
    for (size_t core = 0; core < report.timing->timeline.size(); ++core) {
      add_core(report.timing->timeline[core], core, report.dir, events);
    }
  }
  const Json trace{{"displayTimeUnit", "ns"}, {"traceEvents", std::move(events)}};
  return trace.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace tilewright
