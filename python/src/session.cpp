// What the Python package does, in plain C++.
#include "session.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "cases/verdict.h"
#include "io/number.h"
#include "report/check_page.h"
#include "report/json.h"
#include "report/picture/render.h"
#include "report/picture/sources.h"
#include "report/plan_report.h"
#include "sweep/doubts.h"

namespace tilewright::python {
namespace {

PlanRequest request_of(const Flags& flags) {
  PlanRequest request;
  for (const auto& [flag, values] : flags) {
    if (values.size() != 1) throw BadInput(flag.substr(2) + " takes one value");
    const std::string& text = values.front();
    const auto number = [&name = flag, &text](int64_t least) {
      return parse_integer(name.substr(2), text, least);
    };
    if (flag == "--shape") request.shape = parse_shape(text);
    if (flag == "--dtype") request.dtype = parse_dtype(text);
    if (flag == "--policy") request.policy = parse_policy(text);
    if (flag == "--soc") request.soc = text;
    if (flag == "--cores") request.cores = number(1);
    if (flag == "--ub-bytes") request.ub_bytes = number(1);
    if (flag == "--tile-blocks") request.tile_blocks = number(1);
    if (flag == "--align") request.align = number(1);
    if (flag == "--inputs") request.inputs = number(0);
    if (flag == "--outputs") request.outputs = number(0);
    if (flag == "--temps") request.temps = number(0);
    if (flag == "--buffers") request.buffers = number(1);
  }
  return request;
}

Json parameters_json(const std::vector<Parameter>& parameters) {
  Json list = Json::array();
  for (const Parameter& parameter : parameters) {
    list.push_back({{"name", parameter.name},
                    {"optional", parameter.presence == Presence::Optional},
                    {"list", parameter.presence == Presence::Dynamic}});
  }
  return list;
}

}  // namespace

PlanView::PlanView(const Flags& flags) : plan_(make_plan(request_of(flags))) {}

std::string PlanView::json() const { return json_text(plan_json(plan_)); }

std::string PlanView::text() const { return plan_text(plan_); }

std::string PlanView::svg(const std::optional<std::string>& language) const {
  return picture::to_svg(picture::picture_of(plan_, language_for(language)));
}

std::string Report::json() const { return json_text(check_json(result.report)); }

std::string Report::text() const { return check_text(result.report); }

std::string Report::finding_text(size_t finding) const {
  return tilewright::finding_text(result.report.findings.at(finding), result.report.dir);
}

std::string Report::no_verdict() const {
  return result.no_verdict ? to_utf8(result.no_verdict->message.todo()) : "";
}

Session::Session(const std::string& dir, const Flags& flags)
    : dir_(dir), runner_(read_settings(dir, flags).project, available_cpus()) {}

std::string Session::signature_json() const {
  Json attributes = Json::array();
  for (const Attribute& attribute : signature().attributes) attributes.push_back(attribute.name);
  return json_text({{"name", signature().name},
                    {"inputs", parameters_json(signature().inputs)},
                    {"outputs", parameters_json(signature().outputs)},
                    {"attributes", attributes}});
}

RunResult Session::run(const Flags& flags, std::vector<Named<Tensor>> inputs) {
  const std::lock_guard lock(turn_);
  Settings settings = read_settings(dir_, flags);
  // The file may give an optional input a shape or values, but here it is absent unless passed.
  for (const Parameter& input : signature().inputs) {
    if (std::ranges::count(inputs, input.name, &Named<Tensor>::name) > 0) continue;
    const auto names_it = [&](const auto& shape) { return shape.name == input.name; };
    std::erase_if(settings.shapes, names_it);
    std::erase_if(settings.declared_shapes, names_it);
    settings.ranges.erase(input.name);
    settings.fills.erase(input.name);
  }
  const CaseMaker maker(settings, signature(), std::move(inputs));
  Case one = maker.single();
  one.threads = available_cpus();
  one.print = true;
  one.keep_outputs = true;
  Outcome outcome = runner_.run(one);
  require_verdict(maker, one, outcome);
  doubt_output_shapes(runner_, one, outcome);

  RunResult run{{}, std::make_shared<Report>()};
  CheckResult& result = run.report->result;
  result.report = {signature().name, dir_, 1, 0, {}, findings_of(maker, one, outcome)};
  result.smallest.assign(result.report.findings.size(), one);
  if (exit_of(result.report.findings) == Exit::Fault) return run;
  for (TensorOutcome& tensor : outcome.tensors) {
    if (tensor.output) run.outputs.push_back({tensor.name, std::move(tensor.tensor)});
  }
  return run;
}

std::shared_ptr<Report> Session::check(const Flags& flags, const CheckOptions& options) {
  const std::lock_guard lock(turn_);
  return std::make_shared<Report>(
      Report{tilewright::check(runner_, read_settings(dir_, flags), options)});
}

std::string Session::html(const Report& report, std::optional<size_t> finding) {
  const std::lock_guard lock(turn_);
  CheckResult shown = report.result;
  if (finding) {
    shown.report.findings = {report.result.report.findings.at(*finding)};
    shown.smallest = {report.result.smallest.at(*finding)};
  }
  std::vector<std::optional<Outcome>> outcomes;
  for (Case& one : shown.smallest) {
    one.print = one.keep_inputs = one.keep_outputs = false;
    one.keep_trace = one.keep_tiling_fields = true;
    outcomes.emplace_back(runner_.run(one));
  }
  return findings_fragment(shown.report, {shown.smallest, outcomes}, language_for({}));
}

}  // namespace tilewright::python
