// Findings as text that reads like a compiler's.
#include "report/findings.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <tuple>

#include "base/rule_table.h"
#include "base/text.h"
#include "report/escape.h"

namespace tilewright {
namespace {

constexpr std::string_view kSeverityCodes[] = {"1;36", "1;35", "1;31"};
constexpr int kLongestSourceLine = 200;

/// Further lines sit deeper, so that none can pass for the start of a finding.
std::string paragraph(std::string_view label, std::string_view text, Colour colour) {
  if (text.empty()) return "";
  std::string out = "  ";
  if (!label.empty()) out += styled(label, "1", colour) + ' ';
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
                     styled(name_of(finding.kind), "1", colour));
}

std::string excerpt(const Finding& finding, Colour colour) {
  const std::string source = printable(source_line(finding.file, finding.line));
  if (source.empty()) return "";
  return fmt::format("{} {}\n", styled(fmt::format("{:>5} |", finding.line), "2", colour),
                     shortened(source, kLongestSourceLine));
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

std::string relative_path(const std::string& file, const std::string& dir) {
  namespace fs = std::filesystem;
  if (file.empty() || dir.empty()) return file;
  std::error_code ignored;
  const fs::path whole_file = fs::absolute(file, ignored);
  const fs::path whole_dir = fs::absolute(dir, ignored);
  // As spelled first, since a source may be a link that leads out of the folder.
  for (const fs::path& inside :
       {whole_file.lexically_normal().lexically_relative(whole_dir.lexically_normal()),
        fs::relative(whole_file, whole_dir, ignored)}) {
    if (!inside.empty() && *inside.begin() != "..") return inside.string();
  }
  return file;
}

std::string finding_place(const Finding& finding, const std::string& dir) {
  const std::string path = relative_path(finding.file, dir);
  return path.empty() || finding.line <= 0 ? path : fmt::format("{}:{}", path, finding.line);
}

std::string finding_text(const Finding& finding, const std::string& dir, Colour colour) {
  std::string out = heading(finding, dir, colour) + excerpt(finding, colour);
  out += paragraph("", message_of(finding).todo(), colour);
  for (const std::string& detail : finding.details) out += paragraph("", detail, colour);
  out += paragraph("hint:", hint_of(finding).todo(), colour);
  return out + paragraph("reproduce:", finding.reproduce, colour);
}

std::vector<ShownFinding> merge_alike(std::span<const Finding> findings, const std::string& dir) {
  const auto key_of = [](const Finding& one) {
    return std::make_tuple(one.kind, one.severity, one.tiling_key, one.reproduce,
                           hint_of(one).todo());
  };
  std::vector<ShownFinding> shown;
  for (size_t index = 0; index < findings.size(); ++index) {
    const Finding& finding = findings[index];
    const auto first = std::ranges::find_if(
        shown, [&](const ShownFinding& one) { return key_of(one.finding) == key_of(finding); });
    if (first == shown.end() || finding.file.empty()) {
      shown.push_back({index, finding});
      continue;
    }
    std::vector<Prose>& details = first->finding.details;
    details.insert(
        details.end() - std::ssize(findings[first->index].details),
        fmt::format("also at {}: {}", finding_place(finding, dir), message_of(finding).todo()));
  }
  return shown;
}

std::string findings_text(std::span<const Finding> findings, const std::string& dir,
                          Colour colour) {
  std::string out;
  for (const ShownFinding& shown : merge_alike(findings, dir)) {
    out += finding_text(shown.finding, dir, colour) + '\n';
  }
  return out;
}

std::string findings_tally(std::span<const Finding> findings) {
  std::string out;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    const auto count = std::ranges::count(findings, severity, &Finding::severity);
    if (count > 0) out += (out.empty() ? "" : ", ") + count_of(count, name_of(severity));
  }
  return out.empty() ? "no findings" : out;
}

std::string check_text(const CheckReport& report, Colour colour) {
  std::string out = findings_text(report.findings, report.dir, colour);
  if (!report.not_reached.empty()) {
    out += styled("not reached:", "1", colour) + '\n';
    for (const std::string& gap : report.not_reached) out += paragraph("", gap, colour);
    out += '\n';
  }
  out += fmt::format("{}: {} in {}", printable(report.name),
                     styled(findings_tally(report.findings), "1", colour),
                     count_of(report.cases, "case"));
  if (report.refused > 0) out += fmt::format(" ({} refused by its tiling)", report.refused);
  return out + '\n';
}

}  // namespace tilewright
