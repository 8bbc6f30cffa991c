// An element's history as JSON.
#include <cmath>
#include <nlohmann/json.hpp>

#include "report/history_report.h"

namespace tilewright {
namespace {

// In the order of their enums.
constexpr const char* kOrigins[] = {"step",        "input",       "initial",
                                    "scalar",      "unwritten",   "past-tensor",
                                    "past-buffer", "raw-pointer", "left-out"};
constexpr const char* kMatches[] = {"equal", "negated", "reciprocal", "guessed"};
constexpr const char* kEffects[] = {"computes", "moves", "pads", "fills", "spoils", "atomic"};

/// JSON has no NaN or infinity, so these are strings.
Json number_json(std::optional<double> value) {
  if (!value) return {};
  return std::isfinite(*value) ? Json(*value) : Json(number_text(value, DType::Float64));
}

Json value_json(const TracedValue& value) {
  return {{"name", value.name.empty() ? Json() : Json(value.name)},
          {"index", value.name.empty() ? Json() : Json(value.index)},
          {"dtype", name_of(value.dtype)},
          {"value", number_json(value.value)},
          {"origin", kOrigins[static_cast<int>(value.origin)]},
          {"step", value.step < 0 ? Json() : Json(value.step + 1)}};
}

template <class Item, class Convert>
Json list_json(const std::vector<Item>& items, Convert convert) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(convert(item));
  return list;
}

Json span_json(const ElementRange& range) {
  return {{"name", range.tensor}, {"first", range.begin}, {"last", range.end - 1}};
}

Json folded_json(const FoldedValues& folded) {
  return {{"name", folded.name},
          {"count", folded.count},
          {"first", folded.first},
          {"last", folded.last},
          {"min", number_json(folded.least)},
          {"max", number_json(folded.greatest)},
          {"nans", folded.nans},
          {"junk_or_padding", folded.suspects},
          {"inputs", list_json(folded.inputs, span_json)},
          {"examples", list_json(folded.examples, value_json)}};
}

Json scalar_json(const ScalarSource& source) {
  return {{"match", kMatches[static_cast<int>(source.match)]}, {"read", value_json(source.read)}};
}

}  // namespace

Json history_json(const History& history, const std::string& dir) {
  const auto step_json = [&](const HistoryStep& step) -> Json {
    return {{"step", step.result.step + 1},
            {"call", step.call},
            {"file", relative_path(step.location.file, dir)},
            {"line", step.location.line},
            {"core", step.core},
            {"effect", kEffects[static_cast<int>(step.effect)]},
            {"rounds", step.rounds},
            {"result", value_json(step.result)},
            {"sources", list_json(step.sources, value_json)},
            {"folded", list_json(step.folded, folded_json)},
            {"scalar_sources", list_json(step.scalar_sources, scalar_json)}};
  };
  return {{"element", value_json(history.element)},
          {"inputs", list_json(history.inputs, span_json)},
          {"steps", list_json(history.steps, step_json)}};
}

}  // namespace tilewright
