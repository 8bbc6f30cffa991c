#include "report/coverage_report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <vector>

#include "report/escape.h"

namespace tilewright {
namespace {

/// Lines that never ran, with none between them that did.
struct Stretch {
  std::string file;
  int first = 0;
  int last = 0;
};

std::vector<Stretch> never_ran(const Coverage& coverage, const std::string& dir) {
  std::vector<Stretch> stretches;
  for (const auto& [file, lines] : coverage.files) {
    bool open = false;
    for (const auto& [line, ran] : lines) {
      if (!ran && !open) stretches.push_back({relative_path(file, dir), line});
      if (!ran) stretches.back().last = line;
      open = !ran;
    }
  }
  return stretches;
}

}  // namespace

Prose coverage_text(const Coverage& coverage, const std::string& dir) {
  constexpr size_t kMostStretches = 10;
  if (!coverage.failure.empty())
    return tr("coverage is off: {}", "未统计覆盖率：{}", coverage.failure);
  const int64_t lines = coverage.compiled();
  if (lines == 0) return {};
  const std::vector<Stretch> stretches = never_ran(coverage, dir);
  if (stretches.empty()) return tr("every line of the kernel ran", "核函数的每一行都已运行");
  std::string list;
  for (size_t index = 0; index < std::min(stretches.size(), kMostStretches); ++index) {
    const auto& [file, first, last] = stretches[index];
    if (index > 0) list += ", ";
    if (index == 0 || stretches[index - 1].file != file) list += printable(file) + ':';
    list += first == last ? std::to_string(first) : fmt::format("{}-{}", first, last);
  }
  Prose text = tr("{0}% of the kernel's {1} lines ran; these never did: {2}",
                  "核函数的 {1} 行中有 {0}% 已运行；从未运行的有 {2}",
                  100 * coverage.reached() / lines, lines, list);
  if (stretches.size() > kMostStretches) {
    text += tr(", and more (--lcov FILE writes them all)", " 等（--lcov FILE 可写出全部）");
  }
  return text;
}

Json coverage_json(const Coverage& coverage, const std::string& dir) {
  const int64_t lines = coverage.compiled();
  if (lines == 0 || !coverage.failure.empty()) return {};
  Json stretches = Json::array();
  for (const auto& [file, first, last] : never_ran(coverage, dir)) {
    stretches.push_back({{"file", file}, {"line", first}, {"last_line", last}});
  }
  return {{"kernel_lines", static_cast<double>(coverage.reached()) / static_cast<double>(lines)},
          {"compiled", lines},
          {"reached", coverage.reached()},
          {"never_ran", stretches}};
}

std::string coverage_lcov(std::span<const CheckReport> reports) {
  Coverage all;  // Operators may share a header.
  for (const CheckReport& report : reports) {
    for (const auto& [file, lines] : report.coverage.files) {
      for (const auto& [line, ran] : lines) all.files[file][line] |= ran;
    }
  }
  std::string text;
  for (const auto& [file, lines] : all.files) {
    text += fmt::format("SF:{}\n", file);
    int hit = 0;
    for (const auto& [line, ran] : lines) {
      text += fmt::format("DA:{},{:d}\n", line, ran);
      hit += ran ? 1 : 0;
    }
    text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", lines.size(), hit);
  }
  return text;
}

}  // namespace tilewright
