// The result of a check as SARIF, with all that GitHub's code scanning asks for.
#include <fmt/format.h>

#include <cctype>
#include <map>
#include <nlohmann/json.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/rule_table.h"
#include "base/text.h"
#include "report/ci.h"
#include "report/json.h"

namespace tilewright {
namespace {

std::string uri_of(const std::string& file) {
  const std::string path = relative_path(file, ".");
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char byte : path) {
    const auto code = static_cast<uint8_t>(byte);
    const bool plain = (code < 0x80 && std::isalnum(code) != 0) ||
                       std::string_view("/-._~").find(byte) != std::string_view::npos;
    uri += plain ? std::string(1, byte) : fmt::format("%{:02X}", code);
  }
  return uri;
}

Json sarif_place(const Location& location) {
  Json place;
  place["artifactLocation"]["uri"] = uri_of(location.file);
  if (location.line > 0) place["region"]["startLine"] = location.line;
  return place;
}

Json sarif_result(const Finding& finding, const std::string& dir, const Translator& say) {
  std::string text = say(message_of(finding));
  for (const Prose& detail : finding.details) text += '\n' + say(detail);
  if (const Prose hint = hint_of(finding); !hint.empty())
    text += say("\nhint: {}", "\n提示：{}", hint);
  if (!finding.reproduce.empty()) text += say("\nreproduce: {}", "\n复现：{}", finding.reproduce);

  // Code scanning services drop a result that has no place.
  const Json place =
      sarif_place(finding.file.empty() ? Location{dir} : Location{finding.file, finding.line});

  Json result;
  result["ruleId"] = name_of(finding.kind);
  result["ruleIndex"] = static_cast<int>(finding.kind);
  result["level"] = name_of(finding.severity);
  result["message"]["text"] = text;
  result["locations"][0]["physicalLocation"] = place;
  for (const auto& [location, label] : finding.related) {
    if (location.file.empty()) continue;
    Json& related = result["relatedLocations"];
    related.push_back({{"id", related.size()},
                       {"physicalLocation", sarif_place(location)},
                       {"message", {{"text", say(text_of(label))}}}});
  }
  result["properties"] = findings_json({&finding, 1}, dir, say.language)[0];
  return result;
}

Json sarif_driver(Language language) {
  Json driver;
  driver["name"] = "Tilewright";
  driver["version"] = TILEWRIGHT_VERSION;
  for (const KindRow& row : all_kinds()) {
    Json& rule = driver["rules"][static_cast<int>(row.kind)];
    rule["id"] = row.id;
    rule["shortDescription"]["text"] = row.meaning.in(language);
    rule["fullDescription"]["text"] = row.meaning.in(language);
    rule["help"]["text"] = tr("{0} Run the finding's reproduce command to see it. The section "
                              "'{1}' of docs/findings.md in "
                              "Tilewright's manual has an example and its fix.",
                              "{0}运行该问题的复现命令即可看到它。示例和修复方法见 Tilewright 手册 "
                              "docs/findings.zh.md 的“{1}”一节。",
                              row.meaning.in(language), row.id)
                               .in(language);
  }
  return driver;
}

Json sarif_invocation(std::span<const CheckReport> reports, const Translator& say) {
  Json invocation;
  invocation["executionSuccessful"] = true;
  for (const CheckReport& report : reports) {
    const auto notify = [&](const char* level, const Prose& text) {
      invocation["toolExecutionNotifications"].push_back(
          {{"level", level},
           {"message",
            {{"text",
              reports.size() == 1 ? say(text) : say("{}: {}", "{}：{}", report.name, text)}}}});
    };
    for (const Prose& gap : report.not_reached)
      notify("note", tr("not reached: {}", "未覆盖：{}", gap));
    if (!report.failure) continue;
    notify("error", report.failure->message);
    invocation["executionSuccessful"] = false;
  }
  return invocation;
}

/// Stays the same when lines are added above the finding. `seen` numbers those that are alike.
std::string fingerprint_of(const Finding& finding, std::map<std::string, int>& seen) {
  const std::string text =
      fmt::format("{}\n{}\n{}\n{}", name_of(finding.rule), relative_path(finding.file, "."),
                  trim(source_line(finding.file, finding.line)), finding.tiling_key.value_or(0));
  return fmt::format("{:016x}:{}", XXH64(text.data(), text.size(), 0), ++seen[text]);
}

}  // namespace

std::string check_sarif(std::span<const CheckReport> reports, Language language,
                        std::string_view category) {
  const Translator say{language};
  Json run;
  run["tool"]["driver"] = sarif_driver(language);
  run["automationDetails"]["id"] = fmt::format("{}/", category);
  run["invocations"][0] = sarif_invocation(reports, say);
  run["results"] = Json::array();
  std::map<std::string, int> seen;
  int64_t cases = 0;
  int64_t refused = 0;
  for (const CheckReport& report : reports) {
    for (const Finding& finding : report.findings) {
      Json result = sarif_result(finding, report.dir, say);
      result["partialFingerprints"]["primaryLocationLineHash"] = fingerprint_of(finding, seen);
      run["results"].push_back(result);
    }
    cases += report.cases;
    refused += report.refused;
  }
  if (reports.size() == 1) run["properties"]["operator"] = reports.front().name;
  run["properties"]["cases"] = cases;
  run["properties"]["refused"] = refused;

  Json log;
  log["$schema"] = "https://json.schemastore.org/sarif-2.1.0.json";
  log["version"] = "2.1.0";
  log["runs"][0] = run;
  return log.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace tilewright
