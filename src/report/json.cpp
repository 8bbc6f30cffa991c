// The JSON that commands print.
#include "report/json.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/rule_table.h"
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
  out["assumed"] = Json::array();
  for (const Prose& line : report.assumed) out["assumed"].push_back(line.in(language));
  if (report.safe_below) out["safe_below"] = *report.safe_below;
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

}  // namespace tilewright
