// The JSON that commands print, and SARIF.
#include "report/json.h"

#include <fmt/core.h>

#include <cctype>
#include <nlohmann/json.hpp>

#include "base/rule_table.h"
#include "report/ci.h"
#include "report/coverage_report.h"

namespace tilewright {
namespace {

std::string dump(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

Json line_json(int line) { return line > 0 ? Json(line) : Json(); }

Json finding_json(const Finding& finding, const std::string& dir, const Translator& say) {
  Json out;
  out["kind"] = name_of(finding.kind);
  out["rule"] = name_of(finding.rule);
  out["severity"] = name_of(finding.severity);
  out["message"] = say(message_of(finding));
  out["soc"] = or_null(finding.soc);
  out["dtype"] = finding.dtype == DType::None ? Json() : Json(name_of(finding.dtype));
  out["shapes"] = Json::object();
  for (const auto& [name, shape] : finding.shapes) out["shapes"][name] = shape;
  out["core"] = or_null(finding.core);
  out["tiling_key"] = or_null(finding.tiling_key);
  out["file"] = or_null(relative_path(finding.file, dir));
  out["line"] = line_json(finding.line);
  out["reproduce"] = finding.reproduce;
  out["hint"] = or_null(say(hint_of(finding)));
  out["details"] = Json::array();
  for (const Prose& detail : finding.details) out["details"].push_back(say(detail));
  out["related"] = Json::array();
  for (const auto& [location, label] : finding.related) {
    out["related"].push_back({{"file", or_null(relative_path(location.file, dir))},
                              {"line", line_json(location.line)},
                              {"message", say(text_of(label))}});
  }
  return out;
}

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
  result["properties"] = finding_json(finding, dir, say);
  return result;
}

Json sarif_driver(Language language) {
  Json driver;
  driver["name"] = "Tilewright";
  for (const KindRow& row : all_kinds()) {
    Json& rule = driver["rules"][static_cast<int>(row.kind)];
    rule["id"] = row.id;
    rule["shortDescription"]["text"] = row.meaning.in(language);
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

}  // namespace

Json findings_json(std::span<const Finding> findings, const std::string& dir, Language language) {
  Json out = Json::array();
  for (const Finding& finding : findings) out.push_back(finding_json(finding, dir, {language}));
  return out;
}

Json check_json(const CheckReport& report, Language language) {
  Json out;
  out["operator"] = report.name;
  out["cases"] = report.cases;
  out["refused"] = report.refused;
  out["not_reached"] = Json::array();
  for (const Prose& gap : report.not_reached) out["not_reached"].push_back(gap.in(language));
  out["findings"] = findings_json(report.findings, report.dir, language);
  if (!report.known.empty()) out["known"] = findings_json(report.known, report.dir, language);
  out["coverage"] = coverage_json(report.coverage, report.dir);
  if (report.failure) out.update(failure_json(*report.failure, report.dir, language));
  return out;
}

Json failure_json(const Failure& failure, const std::string& dir, Language language) {
  Json out;
  out["error"] = failure.message.in(language);
  out["reason"] = name_of(failure.reason);
  if (!failure.location.file.empty()) out["file"] = relative_path(failure.location.file, dir);
  if (failure.location.line > 0) out["line"] = failure.location.line;
  return out;
}

std::string json_text(const Json& object) {
  Json out;
  out["schema"] = 1;
  out.update(object);
  return dump(out);
}

void print_json(const Json& object) { fmt::print("{}", json_text(object)); }

std::string check_sarif(std::span<const CheckReport> reports, Language language) {
  const Translator say{language};
  Json run;
  run["tool"]["driver"] = sarif_driver(language);
  run["invocations"][0] = sarif_invocation(reports, say);
  run["results"] = Json::array();
  int64_t cases = 0;
  int64_t refused = 0;
  for (const CheckReport& report : reports) {
    for (const Finding& finding : report.findings)
      run["results"].push_back(sarif_result(finding, report.dir, say));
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
  return dump(log);
}

}  // namespace tilewright
