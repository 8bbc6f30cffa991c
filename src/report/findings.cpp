// Findings as text that reads like a compiler's.
#include "report/findings.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <iterator>
#include <type_traits>
#include <variant>

#include "base/rule_table.h"
#include "base/text.h"
#include "report/coverage_report.h"
#include "report/escape.h"

namespace tilewright {
namespace {

constexpr std::string_view kSeverityCodes[] = {"1;36", "1;35", "1;31"};
constexpr int kLongestSourceLine = 200;
/// That smaller cases pass is of no use to anyone.
constexpr uint64_t kLeastSafeSize = 256;

/// Further lines sit deeper, so that none can pass for the start of a finding.
std::string paragraph(std::string_view label, std::string_view text, Colour colour) {
  if (text.empty()) return "";
  std::string out = "  ";
  if (!label.empty()) out += styled(label, "1", colour) + (label.ends_with(':') ? " " : "");
  for (const char byte : printable_lines(text.substr(0, text.find_last_not_of('\n') + 1))) {
    out += byte;
    if (byte == '\n') out += "    ";
  }
  return out + '\n';
}

std::string heading(const Finding& finding, const std::string& dir, Colour colour) {
  const std::string place = finding.file.empty() ? dir : finding_place(finding, dir);
  return fmt::format("{}{} {}\n", place.empty() ? "" : styled(printable(place) + ": ", "1", colour),
                     styled(fmt::format("{}:", name_of(finding.severity)),
                            kSeverityCodes[static_cast<int>(finding.severity)], colour),
                     styled(kind_and_rule(finding), "1", colour));
}

std::string excerpt(const Finding& finding, Colour colour) {
  const std::string source = printable(source_line(finding.file, finding.line));
  if (source.empty()) return "";
  return fmt::format("{} {}\n", styled(fmt::format("{:>5} |", finding.line), "2", colour),
                     shortened(source, kLongestSourceLine));
}

bool same_values(const FindingArgument& one, const FindingArgument& other);

bool same_phrase(const Phrase& one, const Phrase& other) {
  return one.id == other.id && std::ranges::equal(one.arguments, other.arguments, same_values);
}

bool same_values(const FindingArgument& one, const FindingArgument& other) {
  const auto equals_other = [&]<class Value>(const Value& left) {
    const auto& right = std::get<Value>(other.value);
    if constexpr (std::is_same_v<Value, Phrase>) {
      return same_phrase(left, right);
    } else if constexpr (std::is_same_v<Value, FindingArgument::List>) {
      return std::ranges::equal(left, right, same_values);
    } else if constexpr (std::is_same_v<Value, ElementRange>) {
      return left.tensor == right.tensor && left.begin == right.begin && left.end == right.end;
    } else {
      return left == right;
    }
  };
  return one.value.index() == other.value.index() && std::visit(equals_other, one.value);
}

/// Of two findings of one rule: whether the values that its hint names are the same.
bool same_hint(const Finding& one, const Finding& other) {
  if (one.own_hint || other.own_hint) {
    return one.own_hint && other.own_hint && same_phrase(*one.own_hint, *other.own_hint);
  }
  const RuleRow& row = row_of(one.rule);
  const std::vector<std::string_view> parameters = split(row.parameters, ' ');
  for (size_t index = 0; index < one.arguments.size(); ++index) {
    const auto named_with = [&](char end) {
      return row.hint.english.find(fmt::format("{{{}{}", parameters[index], end)) !=
             std::string_view::npos;
    };
    if ((named_with('}') || named_with(':')) &&
        !same_values(one.arguments[index], other.arguments[index])) {
      return false;
    }
  }
  return true;
}

/// The command that reproduces a finding stands for its case.
bool alike(const Finding& one, const Finding& other) {
  return one.kind == other.kind && one.rule == other.rule && one.severity == other.severity &&
         one.tiling_key == other.tiling_key && one.reproduce == other.reproduce &&
         same_hint(one, other);
}

}  // namespace

std::string styled(std::string_view text, std::string_view code, Colour colour) {
  return colour == Colour::On ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
}

Colour colour_for(int file_descriptor) {
  const char* refused = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  const bool plain = (refused != nullptr && *refused != '\0') ||
                     (terminal != nullptr && std::string_view(terminal) == "dumb");
  return !plain && isatty(file_descriptor) == 1 ? Colour::On : Colour::Off;
}

std::string place_of(const Location& location, const std::string& dir) {
  const std::string path = relative_path(location.file, dir);
  return path.empty() || location.line <= 0 ? path : fmt::format("{}:{}", path, location.line);
}

std::string finding_place(const Finding& finding, const std::string& dir) {
  return place_of({finding.file, finding.line}, dir);
}

std::string kind_and_rule(const Finding& finding) {
  const std::string_view kind = name_of(finding.kind);
  const std::string_view rule = name_of(finding.rule);
  return kind == rule ? std::string(kind) : fmt::format("{} [{}]", kind, rule);
}

std::string finding_text(const Finding& finding, const std::string& dir, Colour colour,
                         Language language) {
  const Translator say{language};
  std::string out = heading(finding, dir, colour) + excerpt(finding, colour);
  out += paragraph("", say(message_of(finding)), colour);
  for (const Related& related : finding.related) {
    if (related.location.file.empty()) continue;
    out += paragraph(
        say("see:", "参见："),
        say("{}: {}", "{}：{}", place_of(related.location, dir), text_of(related.label)), colour);
  }
  for (const Prose& detail : finding.details) out += paragraph("", say(detail), colour);
  out += paragraph(say("hint:", "提示："), say(hint_of(finding)), colour);
  return out + paragraph(say("reproduce:", "复现："), finding.reproduce, colour);
}

std::vector<ShownFinding> merge_alike(std::span<const Finding> findings, const std::string& dir) {
  std::vector<ShownFinding> shown;
  for (size_t index = 0; index < findings.size(); ++index) {
    const Finding& finding = findings[index];
    const auto first = std::ranges::find_if(
        shown, [&](const ShownFinding& one) { return alike(one.finding, finding); });
    if (first == shown.end() || finding.file.empty()) {
      shown.push_back({index, finding});
      continue;
    }
    std::vector<Prose>& details = first->finding.details;
    details.insert(
        details.end() - std::ssize(findings[first->index].details),
        tr("also at {}: {}", "另见 {}：{}", finding_place(finding, dir), message_of(finding)));
  }
  return shown;
}

std::string findings_text(std::span<const Finding> findings, const std::string& dir, Colour colour,
                          Language language) {
  std::string out;
  for (const ShownFinding& shown : merge_alike(findings, dir)) {
    out += finding_text(shown.finding, dir, colour, language) + '\n';
  }
  return out;
}

Prose severity_word(Severity severity) {
  if (severity == Severity::Error) return tr("error", "错误");
  return severity == Severity::Warning ? tr("warning", "警告") : tr("note", "说明");
}

std::string findings_tally(std::span<const Finding> findings, Language language) {
  std::vector<Prose> counts;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    const auto count = std::ranges::count(findings, severity, &Finding::severity);
    if (count > 0)
      counts.push_back(
          tr("{0} {1}{2}", "{0} 个{1}", count, severity_word(severity), count == 1 ? "" : "s"));
  }
  return (counts.empty() ? tr("no findings", "未发现问题") : join(counts, tr(", ", "、")))
      .in(language);
}

std::string check_text(const CheckReport& report, Colour colour, Language language) {
  const Translator say{language};
  std::string out = findings_text(report.findings, report.dir, colour, language);
  if (!report.assumed.empty()) {
    out += styled(say("assumed:", "假定："), "1", colour) + '\n';
    for (const Prose& line : report.assumed) out += paragraph("", say(line), colour);
    out += '\n';
  }
  if (!report.not_reached.empty()) {
    out += styled(say("not reached:", "未覆盖："), "1", colour) + '\n';
    for (const Prose& gap : report.not_reached) out += paragraph("", say(gap), colour);
    out += '\n';
  }
  if (const Prose lines = coverage_text(report.coverage, report.dir); !lines.empty())
    out += say(lines) + '\n';
  if (!report.known.empty()) {
    out += say("left out, as the baseline has them: {}\n", "已在基线中而未列出：{}\n",
               findings_tally(report.known, language));
  }
  out += say("{}: {} in {}", "{}：{}，共 {}", printable(report.name),
             styled(findings_tally(report.findings, language), "1", colour),
             count_of(report.cases, "case", "个用例"));
  if (report.refused > 0)
    out += say(" ({} refused by its tiling)", "（其中 {} 个被 Tiling 函数拒绝）", report.refused);
  if (const auto size = static_cast<uint64_t>(report.safe_below.value_or(0));
      size > kLeastSafeSize) {
    out +=
        say("; no error below {} elements", "；少于 {} 个元素时没有错误",
            size >> 24 == 0 ? std::to_string(size) : fmt::format("2^{}", std::bit_width(size) - 1));
  }
  return out + '\n';
}

}  // namespace tilewright
