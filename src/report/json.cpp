// The JSON that commands print, and SARIF.
#include "report/json.h"

#include <fmt/core.h>

#include <cctype>
#include <nlohmann/json.hpp>

#include "base/rule_table.h"
#include "report/ci.h"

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

Json finding_json(const Finding& finding, const std::string& dir) {
  Json out;
  out["kind"] = name_of(finding.kind);
  out["severity"] = name_of(finding.severity);
  out["message"] = message_of(finding).todo();
  out["soc"] = or_null(finding.soc);
  out["dtype"] = finding.dtype == DType::None ? Json() : Json(name_of(finding.dtype));
  out["shapes"] = Json::object();
  for (const auto& [name, shape] : finding.shapes) out["shapes"][name] = shape;
  out["core"] = or_null(finding.core);
  out["tiling_key"] = or_null(finding.tiling_key);
  out["file"] = or_null(relative_path(finding.file, dir));
  out["line"] = finding.line > 0 ? Json(finding.line) : Json();
  out["reproduce"] = finding.reproduce;
  out["hint"] = or_null(hint_of(finding).todo());
  out["details"] = Json::array();
  for (const Prose& detail : finding.details) out["details"].push_back(detail.todo());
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

Json sarif_result(const Finding& finding, const std::string& dir) {
  std::string text = message_of(finding).todo();
  for (const std::string& detail : finding.details) text += '\n' + detail;
  if (!hint_of(finding).todo().empty()) text += "\nhint: " + hint_of(finding).todo();
  if (!finding.reproduce.empty()) text += "\nreproduce: " + finding.reproduce;

  Json place;
  // Code scanning services drop a result that has no place.
  place["artifactLocation"]["uri"] = uri_of(finding.file.empty() ? dir : finding.file);
  if (!finding.file.empty() && finding.line > 0) place["region"]["startLine"] = finding.line;

  Json result;
  result["ruleId"] = name_of(finding.kind);
  result["ruleIndex"] = static_cast<int>(finding.kind);
  result["level"] = name_of(finding.severity);
  result["message"]["text"] = text;
  result["locations"][0]["physicalLocation"] = place;
  result["properties"] = finding_json(finding, dir);
  return result;
}

Json sarif_driver() {
  Json driver;
  driver["name"] = "Tilewright";
  for (const KindRow& row : all_kinds()) {
    Json& rule = driver["rules"][static_cast<int>(row.kind)];
    rule["id"] = row.id;
    rule["shortDescription"]["text"] = row.meaning.english;
  }
  return driver;
}

Json sarif_invocation(const CheckReport& report) {
  Json invocation;
  invocation["executionSuccessful"] = true;
  for (const std::string& gap : report.not_reached) {
    Json note;
    note["level"] = "note";
    note["message"]["text"] = "not reached: " + gap;
    invocation["toolExecutionNotifications"].push_back(note);
  }
  return invocation;
}

}  // namespace

Json findings_json(std::span<const Finding> findings, const std::string& dir) {
  Json out = Json::array();
  for (const Finding& finding : findings) out.push_back(finding_json(finding, dir));
  return out;
}

Json check_json(const CheckReport& report) {
  Json out;
  out["operator"] = report.name;
  out["cases"] = report.cases;
  out["refused"] = report.refused;
  out["not_reached"] = Json::array();
  for (const Prose& gap : report.not_reached) out["not_reached"].push_back(gap.todo());
  out["findings"] = findings_json(report.findings, report.dir);
  return out;
}

std::string json_text(const Json& object) {
  Json out;
  out["schema"] = 1;
  out.update(object);
  return dump(out);
}

void print_json(const Json& object) { fmt::print("{}", json_text(object)); }

std::string check_sarif(const CheckReport& report) {
  Json run;
  run["tool"]["driver"] = sarif_driver();
  run["invocations"][0] = sarif_invocation(report);
  run["results"] = Json::array();
  for (const Finding& finding : report.findings) {
    run["results"].push_back(sarif_result(finding, report.dir));
  }
  run["properties"]["operator"] = report.name;
  run["properties"]["cases"] = report.cases;
  run["properties"]["refused"] = report.refused;

  Json log;
  log["$schema"] = "https://json.schemastore.org/sarif-2.1.0.json";
  log["version"] = "2.1.0";
  log["runs"][0] = run;
  return dump(log);
}

}  // namespace tilewright
