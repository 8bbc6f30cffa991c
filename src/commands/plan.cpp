// tilewright plan: splits a tensor between cores and into tiles.
#include "commands/plan.h"

#include <nlohmann/json.hpp>

#include "commands/command.h"
#include "io/number.h"
#include "io/shape.h"
#include "report/picture/render.h"
#include "report/picture/sources.h"
#include "report/plan_report.h"
#include "report/row_plan_report.h"

namespace tilewright::commands {
namespace {

struct PlanResult : Result {
  AnyPlan plan;

  [[nodiscard]] Json json(Language language) const override { return plan.json(language); }
  [[nodiscard]] std::string text(Language language, Colour /*colour*/) const override {
    return plan.text(language);
  }
  [[nodiscard]] std::string svg(Language language) const override {
    return picture::to_svg(plan.draw(language));
  }
};

}  // namespace

Json AnyPlan::json(Language language) const {
  return std::visit([&](const auto& one) { return plan_json(one, language); }, details);
}

std::string AnyPlan::text(Language language) const {
  return std::visit([&](const auto& one) { return plan_text(one, language); }, details);
}

picture::Picture AnyPlan::draw(Language language) const {
  return std::visit([&](const auto& one) { return picture::picture_of(one, language); }, details);
}

AnyPlan plan_of(const Request& request) {
  const std::vector<std::string> shapes = request.all("--shape");
  if (shapes.size() != 1) {
    throw BadInput(tr("a plan needs one --shape, such as --shape 8,2048",
                      "切分方案需要一个 --shape，例如 --shape 8,2048"));
  }
  PlanRequest plan;
  plan.shape = parse_shape(shapes.front());
  if (const auto dtype = request.text("--dtype")) plan.dtype = parse_dtype(*dtype);
  if (const auto policy = request.text("--policy")) plan.policy = parse_policy(*policy);
  plan.soc = request.text("--soc").value_or(plan.soc);
  plan.cores = request.number("--cores", 1);
  if (const auto size = request.text("--ub-bytes"))
    plan.ub_bytes = parse_bytes("--ub-bytes", *size);
  plan.tile_blocks = request.number("--tile-blocks", 1);
  plan.align = request.number("--align", 1);
  plan.reduce = request.number("--reduce", INT64_MIN);
  for (const std::string& shape : request.all("--broadcast"))
    plan.broadcast.push_back(parse_shape(shape));
  if (plan.has_rows()) plan.inputs = 1 + std::ssize(plan.broadcast);
  plan.inputs = request.number("--inputs", 0).value_or(plan.inputs);
  plan.outputs = request.number("--outputs", 0).value_or(plan.outputs);
  plan.temps = request.number("--temps", 0).value_or(plan.temps);
  plan.buffers = request.number("--buffers", 1).value_or(plan.buffers);
  if (const Prose note = spelling_note(plan.soc); !note.empty()) request.on_note(note);
  if (plan.has_rows()) return {make_row_plan(plan)};
  return {make_plan(plan)};
}

std::unique_ptr<Result> plan(const Request& request) {
  auto result = std::make_unique<PlanResult>();
  result->plan = plan_of(request);
  return result;
}

}  // namespace tilewright::commands
