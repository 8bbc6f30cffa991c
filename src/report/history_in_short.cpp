// An element's history in a few lines, for a finding.
#include <algorithm>

#include "base/text.h"
#include "report/escape.h"
#include "report/history_report.h"

namespace tilewright {
namespace {

constexpr int kMostExpressionDepth = 12;
constexpr int kMostExpressionColumns = 160;

bool is_junk(const TracedValue& value) {
  return value.origin == Origin::Unwritten || value.origin == Origin::PastTensor ||
         value.origin == Origin::PastBuffer;
}

/// "Add(-74, Muls(Div(81, 56), 4))". Copies are left out, and below `depth` calls only values show.
Prose expression(const History& history, const TracedValue& value, int depth) {
  if (is_junk(value)) return tr("junk", "未初始化值");
  Prose number = verbatim(number_text(value.value, value.dtype));
  if (value.origin != Origin::Step) return number;
  const HistoryStep& step = history.steps[value.step];
  if (step.effect == StepEffect::Spoils) return tr("junk", "未初始化值");
  if (step.effect == StepEffect::Pads || step.effect == StepEffect::Fills) {
    return tr("padding {}", "填充值 {}", number);
  }
  if (step.effect == StepEffect::Moves && step.sources.size() == 1) {
    return expression(history, step.sources[0], depth);
  }
  if (depth == 0) return number;
  if (step.rounds > 1) {
    return tr("[{} in {} rounds = {}]", "[{} 共 {} 轮 = {}]", step.call, step.rounds, number);
  }
  if (!step.folded.empty()) {
    return tr("[{} of {} values = {}]", "[{1} 个值的 {0} = {2}]", step.call, step.folded[0].count,
              number);
  }
  std::vector<Prose> operands;
  for (const TracedValue& source : step.sources) {
    if (source.origin != Origin::Scalar || step.scalar_sources.empty()) {
      operands.push_back(expression(history, source, depth - 1));
      continue;
    }
    if (step.scalar_sources[0].match == ScalarMatch::Guessed) {
      std::vector<Prose> reads;
      for (auto one = step.scalar_sources.rbegin(); one != step.scalar_sources.rend(); ++one) {
        reads.push_back(expression(history, one->read, depth - 1));
      }
      operands.push_back(tr("[{}, perhaps from {}]", "[{}，可能由 {} 算出]",
                            number_text(source.value, source.dtype), join(reads, verbatim(", "))));
      continue;
    }
    const auto& [match, read] = step.scalar_sources[0];
    const char* prefix = match == ScalarMatch::Negated      ? "-"
                         : match == ScalarMatch::Reciprocal ? "1/"
                                                            : "";
    operands.push_back(verbatim(prefix) + expression(history, read, depth - 1));
  }
  return verbatim(step.call + "(") + join(operands, verbatim(", ")) + verbatim(")");
}

Prose longest_fitting_expression(const History& history) {
  Prose best = expression(history, history.element, 1);
  for (int depth = 2; depth <= kMostExpressionDepth; ++depth) {
    Prose longer = expression(history, history.element, depth);
    if (columns_of(longer.in(Language::English)) > kMostExpressionColumns) break;
    best = std::move(longer);
  }
  return best;
}

/// The earliest step that brings in junk or padding.
Prose entry_of_junk(const History& history, const std::string& dir) {
  for (auto step = history.steps.rbegin(); step != history.steps.rend(); ++step) {
    Prose what;
    if (step->effect != StepEffect::Atomic && !effect_text(step->effect).empty()) {
      what = tr("writes {} ({})", "写入 {}（{}）", element_text(step->result),
                effect_text(step->effect));
    }
    std::vector<TracedValue> read = step->sources;
    for (const FoldedValues& folded : step->folded) {
      read.insert(read.end(), folded.examples.begin(), folded.examples.end());
    }
    if (const auto junk = std::ranges::find_if(read, is_junk); junk != read.end()) {
      what = tr("reads {} ({})", "读取 {}（{}）", element_text(*junk), origin_text(*junk));
    }
    if (what.empty()) continue;
    return tr("on the way, {} at {} {}", "其间，{1} 处的 {0} {2}", step->call,
              place_of(step->location, dir), what);
  }
  return {};
}

}  // namespace

std::vector<Prose> history_in_short(const History& history, const std::string& dir) {
  std::vector<Prose> lines;
  std::vector<std::string> inputs;
  std::vector<ElementRange> own;
  for (const TracedValue& input : history.inputs_at_element) {
    inputs.push_back(value_text(input));
    own.push_back({input.name, input.index, input.index + 1});
  }
  if (!inputs.empty())
    lines.push_back(tr("inputs there: {}", "该位置的输入：{}", join(inputs, ", ")));
  if (history.steps.empty()) return lines;
  lines.push_back(tr("computed as: {} = {}", "计算过程：{} = {}", element_text(history.element),
                     longest_fitting_expression(history)));
  if (!history.inputs.empty() && spans_text(history.inputs) != spans_text(own)) {
    lines.push_back(tr("it rests on {}", "它来自 {}", spans_text(history.inputs)));
  }
  if (Prose junk = entry_of_junk(history, dir); !junk.empty()) lines.push_back(std::move(junk));
  return lines;
}

}  // namespace tilewright
