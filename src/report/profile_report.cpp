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

Prose pipe_name(size_t pipe) {
  constexpr std::array<const char*, kPipeNames.size()> kChinese{"标量", "矢量", "搬入", "搬出"};
  return {std::string(kPipeNames.at(pipe)), kChinese.at(pipe)};
}

Prose pipe_label(size_t pipe) {
  return tr("{} ({})", "{}（{}）", pipe_name(pipe), kVendorPipeNames.at(pipe));
}

std::string us_text(double us) { return fmt::format("{:.{}f} us", us, us < 10 ? 2 : 1); }

int64_t nanoseconds(double us) { return std::llround(us * 1000); }
double microseconds(int64_t ns) { return static_cast<double>(ns) / 1000; }
double rounded(double value) { return microseconds(nanoseconds(value)); }

Prose bound_text(const Timing& timing) {
  if (timing.bound_by == "launch") return tr("the launch", "启动开销");
  Prose pipe = tr("the {} pipe", "{}流水",
                  pipe_name(std::ranges::find(kPipeNames, timing.bound_by) - kPipeNames.begin()));
  if (!timing.bandwidth_bound) return pipe;
  return tr("{}, and the bandwidth of {} that all cores share", "{}，以及所有核共用的 {} 带宽",
            pipe, timing.fits_l2 ? "L2" : "GM");
}

std::string pipes_text(const Timing& timing, const Translator& say) {
  constexpr double kBarWidth = 30;
  std::vector<TextRow> rows;
  const auto add = [&](const Prose& label, double us) {
    const auto width = static_cast<size_t>(std::lround(kBarWidth * us / timing.predicted_us));
    rows.push_back({say(label), us_text(us), std::string(width, '#')});
  };
  add(tr("launch", "启动"), timing.launch_us);
  for (size_t pipe = 0; pipe < kPipeNames.size(); ++pipe)
    add(pipe_label(pipe), timing.busy_us.at(pipe));
  return text_table(rows, "<><");
}

std::string place_text(const Location& location, const std::string& dir) {
  return printable(fmt::format("{}:{}", relative_path(location.file, dir), location.line));
}

std::string lines_text(const Timing& timing, const std::string& dir, const Translator& say) {
  constexpr size_t kMostLines = 8;
  constexpr int kLongestSource = 60;
  if (timing.lines.empty()) return "";
  std::vector<TextRow> rows;
  for (const LineTime& line : timing.lines) {
    if (rows.size() == kMostLines) break;
    const std::string source = source_line(line.location.file, line.location.line);
    rows.push_back({us_text(line.us), std::string(kVendorPipeNames.at(line.pipe)),
                    place_text(line.location, dir),
                    shortened(printable(trim(source)), kLongestSource)});
  }
  return say("the costliest lines, on the slowest core (the pipes work at the same time):\n{}\n",
             "最慢的核上耗时最多的代码行（各流水同时工作）：\n{}\n", text_table(rows, "><<<"));
}

Prose facts_text(const Timing& timing, const std::string& dir) {
  Prose text = tr("imbalance: the busiest core has {:.1f}% more work than the mean\n",
                  "负载不均：最忙的核比平均值多 {:.1f}% 的工作量\n", 100 * timing.imbalance);
  if (timing.copies > 0) {
    text += tr("traffic: {} bytes, {} to a copy; {}\n", "搬运量：{} 字节，平均每次 {} 字节；{}\n",
               timing.traffic_bytes, timing.traffic_bytes / timing.copies,
               timing.fits_l2 ? tr("what is cached fits L2, and is taken to be there",
                                   "L2 放得下需要缓存的数据，假定它们已在其中")
                              : tr("the tensors do not fit L2", "L2 放不下这些张量"));
  }
  for (const RepeatedRead& read : timing.repeated_reads) {
    std::vector<std::string> places;
    places.reserve(read.lines.size());
    for (const Location& line : read.lines) places.push_back(place_text(line, dir));
    text += tr("repeated reads: {} is read {:.1f} times, at {}\n",
               "重复读取：{} 被读取了 {:.1f} 遍，位于 {}\n", printable(read.input), read.times,
               join(places, ", "));
  }
  if (!timing.assumed_calls.empty()) {
    text += tr("assumed costs: {}\n", "耗时为假定值的接口：{}\n", join(timing.assumed_calls, ", "));
  }
  return text;
}

Prose advice_place(const Advice& advice, const std::string& dir) {
  if (advice.location.file.empty()) return {};
  const std::string names = printable(join(advice.buffers, ", "));
  return tr("  at {}{}\n", "  位于 {}{}\n", place_text(advice.location, dir),
            names.empty() ? Prose() : tr(", with {}", "，涉及 {}", names));
}

Prose advice_text(const Timing& timing, const std::string& dir) {
  Prose text;
  std::vector<std::string> ties;
  for (const Advice& advice : timing.advice) {
    if (tied(advice.predicted_us, timing.predicted_us)) {
      ties.push_back(advice.kind);
      continue;
    }
    text += tr("advice: {}: {}\n{}  predicted {}, {:.0f}% less\n",
               "建议：{}：{}\n{}  预测耗时 {}，减少 {:.0f}%\n", advice.kind, advice.message,
               advice_place(advice, dir), us_text(advice.predicted_us),
               std::floor(100 * (1 - advice.predicted_us / timing.predicted_us)));
  }
  if (text.empty())
    text = tr("advice: no change that the model knows would gain more than a tie\n",
              "建议：模型所知的改动都不会带来明显收益\n");
  if (!ties.empty())
    text += tr("tied with this plan: {}\n", "与当前方案持平：{}\n", join(ties, ", "));
  return text;
}

Json with_place(Json object, const Location& location, const std::string& dir) {
  const bool known = !location.file.empty();
  object["file"] = known ? Json(relative_path(location.file, dir)) : Json();
  object["line"] = known ? Json(location.line) : Json();
  return object;
}

Json metadata(const char* what, size_t process, size_t thread, const std::string& name) {
  return {
      {"ph", "M"}, {"name", what}, {"pid", process}, {"tid", thread}, {"args", {{"name", name}}}};
}

/// Perfetto multiplies by 1000 and truncates. Slices that then overlap by 1 ns are hidden.
double trace_time(int64_t ns) {
  const double us = microseconds(ns);
  return static_cast<int64_t>(us * 1000) == ns ? us : std::nextafter(us, HUGE_VAL);
}

Json slice(const std::string& name, size_t process, size_t thread, int64_t start_ns,
           int64_t end_ns) {
  return {{"ph", "X"},
          {"name", name},
          {"pid", process},
          {"tid", thread},
          {"ts", trace_time(start_ns)},
          {"dur", trace_time(end_ns - start_ns)}};
}

void add_core(const CoreTimeline& core, size_t index, const std::string& dir, const Translator& say,
              Json& events) {
  // Process 1 is the launch. As in Linux, no thread may have the id of another thread or process.
  constexpr size_t kFirstThread = 100000;
  const size_t process = index + 2;
  const auto thread = [process](size_t pipe) {
    return kFirstThread + process * kPipeNames.size() + pipe;
  };
  events.push_back(
      metadata("process_name", process, 0,
               say("core {}{}", "核 {}{}", index,
                   core.cut ? tr(" (its first calls)", "（仅最初的调用）") : Prose())));
  for (size_t pipe = 0; pipe < kPipeNames.size(); ++pipe) {
    events.push_back(metadata("thread_name", process, thread(pipe), say(pipe_label(pipe))));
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

std::string profile_text(const ProfileReport& report, Language language) {
  const Translator say{language};
  const Prose subject =
      tr("{}, {}, on {} of {}", "{0}，{1}，在 {3} 的 {2}上", printable(report.name), report.dtype,
         count_of(report.block_dim, "core", "个核"), report.soc);
  if (!report.timing) {
    return say(
        "{}: not calibrated\nOnly the 910B and 910_93 families have published timings, so there "
        "is no prediction.\n",
        "{}：未校准\n只有 910B 和 910_93 系列有公开的耗时数据，因此无法预测。\n", subject);
  }
  const Timing& timing = *report.timing;
  return say(
      "{}\npredicted {}, bound by {}\n\n{}\n{}{}\n"
      "This is a model's prediction, not a measurement. Times within 5% or 0.3 us are tied.\n",
      "{}\n预测耗时 {}，瓶颈是{}\n\n{}\n{}{}\n"
      "这是模型的预测，不是实测值。相差不超过 5% 或 0.3 us 的耗时视为持平。\n",
      subject, us_text(timing.predicted_us), bound_text(timing), pipes_text(timing, say),
      verbatim(lines_text(timing, report.dir, say)) + facts_text(timing, report.dir),
      advice_text(timing, report.dir));
}

Json profile_json(const ProfileReport& report, Language language) {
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
            {"advice", Json::array()},
            {"lines", Json::array()},
            {"repeated_reads", Json::array()}};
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
    json["advice"].push_back(with_place({{"kind", advice.kind},
                                         {"message", advice.message.in(language)},
                                         {"predicted_us", rounded(advice.predicted_us)},
                                         {"tied", tied(advice.predicted_us, timing.predicted_us)},
                                         {"buffers", advice.buffers}},
                                        advice.location, report.dir));
  }
  for (const LineTime& line : timing.lines) {
    json["lines"].push_back(with_place(
        {{"us", rounded(line.us)}, {"pipe", kPipeNames.at(line.pipe)}, {"calls", line.calls}},
        line.location, report.dir));
  }
  for (const RepeatedRead& read : timing.repeated_reads) {
    Json lines = Json::array();
    for (const Location& line : read.lines) lines.push_back(with_place({}, line, report.dir));
    json["repeated_reads"].push_back(
        {{"input", read.input}, {"times", rounded(read.times)}, {"lines", lines}});
  }
  return json;
}

std::string profile_trace(const ProfileReport& report, Language language) {
  const Translator say{language};
  Json events = Json::array();
  if (report.timing) {
    events.push_back(
        metadata("process_name", 1, 0,
                 say("{} on {}, predicted", "{} 在 {} 上的预测", report.name, report.soc)));
    events.push_back(slice(say("launch", "启动"), 1, 1, 0, nanoseconds(report.timing->launch_us)));
    for (size_t core = 0; core < report.timing->timeline.size(); ++core) {
      add_core(report.timing->timeline[core], core, report.dir, say, events);
    }
  }
  const Json trace{{"displayTimeUnit", "ns"}, {"traceEvents", std::move(events)}};
  return trace.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace tilewright
