// An element's history in full, as text and as HTML.
#include "report/history_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/text.h"
#include "report/escape.h"
#include "report/text_table.h"

namespace tilewright {
namespace {

constexpr std::string_view kAlignment = "><><<<";

Prose source_text(const TracedValue& value) {
  return tr("{} ({})", "{}（{}）", value_text(value), origin_text(value));
}

Prose scalar_text(const TracedValue& scalar, const std::vector<ScalarSource>& sources) {
  const std::string number = number_text(scalar.value, scalar.dtype);
  if (sources.empty()) return tr("{} (scalar)", "{}（标量）", number);
  std::vector<Prose> steps;
  steps.reserve(sources.size());
  for (const ScalarSource& source : sources) steps.push_back(origin_text(source.read));
  const Prose from = join(steps, tr(", ", "、"));
  switch (sources.front().match) {
    case ScalarMatch::Equal:
      return tr("{} (scalar, equal to {})", "{}（标量，等于{}的值）", number, from);
    case ScalarMatch::Negated:
      return tr("{} (scalar, the negative of {})", "{}（标量，{}的相反数）", number, from);
    case ScalarMatch::Reciprocal:
      return tr("{} (scalar, the reciprocal of {})", "{}（标量，{}的倒数）", number, from);
    case ScalarMatch::Guessed:
      break;
  }
  return tr("{} (scalar, perhaps computed from {})", "{}（标量，可能由{}算出）", number, from);
}

void add_folded(const FoldedValues& folded, std::vector<Prose>& lines) {
  Prose text = tr("{} values of {}[{}..{}]", "{1}[{2}..{3}] 中的 {0} 个值", folded.count,
                  folded.name, folded.first, folded.last);
  if (folded.least) {
    text += tr(", from {} to {}", "，从 {} 到 {}", number_text(folded.least, folded.dtype),
               number_text(folded.greatest, folded.dtype));
  }
  if (folded.nans > 0) text += tr(", {} NaN", "，{} 个 NaN", folded.nans);
  lines.push_back(text);
  if (!folded.inputs.empty()) {
    lines.push_back(tr("  they rest on {}", "  它们来自 {}", spans_text(folded.inputs)));
  }
  if (folded.suspects > 0) {
    lines.push_back(tr("  junk or padding is in {} of them", "  其中 {} 个含未初始化或填充的值",
                       folded.suspects));
  }
  for (const TracedValue& example : folded.examples) {
    lines.push_back(tr("  such as {}", "  例如 {}", source_text(example)));
  }
}

std::vector<Prose> source_lines(const HistoryStep& step) {
  std::vector<Prose> lines;
  if (const Prose effect = effect_text(step.effect); !effect.empty()) lines.push_back(effect);
  for (const FoldedValues& folded : step.folded) add_folded(folded, lines);
  for (const TracedValue& source : step.sources) {
    lines.push_back(source.origin == Origin::Scalar ? scalar_text(source, step.scalar_sources)
                                                    : source_text(source));
  }
  if (step.rounds > 1) {
    lines.push_back(tr("the last of {} rounds; the accumulator is as before the first",
                       "这是 {} 轮中的最后一轮；累加值取第一轮之前的值", step.rounds));
  }
  if (lines.empty()) lines.push_back(tr("no tensor", "不依赖张量"));
  return lines;
}

/// The headings first. A step with several sources takes several rows.
std::vector<TextRow> rows_of(const History& history, const std::string& dir, Language language) {
  std::vector<TextRow> rows = {language == Language::Chinese
                                   ? TextRow{"步骤", "代码行", "核", "接口", "结果", "来源"}
                                   : TextRow{"step", "line", "core", "call", "result", "from"}};
  for (const HistoryStep& step : history.steps) {
    TextRow row = {
        std::to_string(step.result.step + 1),
        printable(std::filesystem::path(place_of(step.location, dir)).filename().string()),
        std::to_string(step.core), step.call, printable(value_text(step.result))};
    for (const Prose& line : source_lines(step)) {
      row.push_back(printable(line.in(language)));
      rows.push_back(row);
      row.assign(kAlignment.size() - 1, "");
    }
  }
  return rows;
}

Prose heading_of(const History& history) {
  if (history.steps.empty()) return source_text(history.element);
  return tr("why {}, from the last call back:", "{} 的来历（从最后一次调用往前）：",
            value_text(history.element));
}

}  // namespace

std::string number_text(std::optional<double> value, DType type) {
  if (!value) return "?";
  if (std::isnan(*value)) return "nan";
  if (type == DType::Float16 || type == DType::BFloat16) return fmt::format("{:.5g}", *value);
  const bool whole = !is_floating(type) && *value == std::trunc(*value);
  return whole ? fmt::format("{:.0f}", *value) : fmt::format("{:.7g}", *value);
}

std::string element_text(const TracedValue& value) {
  return fmt::format("{}[{}]", value.name, value.index);
}

std::string value_text(const TracedValue& value) {
  const std::string number = number_text(value.value, value.dtype);
  return value.name.empty() ? number : element_text(value) + " = " + number;
}

std::string spans_text(const std::vector<ElementRange>& ranges) {
  std::vector<std::string> parts;
  parts.reserve(ranges.size());
  for (const auto& [tensor, begin, end] : ranges) {
    parts.push_back(end - begin == 1 ? fmt::format("{}[{}]", tensor, begin)
                                     : fmt::format("{}[{}..{}]", tensor, begin, end - 1));
  }
  return join(parts, ", ");
}

Prose origin_text(const TracedValue& value) {
  switch (value.origin) {
    case Origin::Step:
      return tr("step {}", "第 {} 步", value.step + 1);
    case Origin::Input:
      return tr("input", "输入");
    case Origin::Initial:
      return tr("as at the launch", "启动时的初始值");
    case Origin::Scalar:
      return tr("scalar", "标量");
    case Origin::Unwritten:
      return tr("junk: nothing wrote it", "未初始化：从未被写入");
    case Origin::PastTensor:
      return tr("junk: outside the tensor", "未初始化：位于张量之外");
    case Origin::PastBuffer:
      return tr("junk: outside the buffer", "未初始化：位于缓冲区之外");
    case Origin::RawPointer:
      return tr("written through a raw pointer", "通过裸指针写入");
    case Origin::NotKept:
      break;
  }
  return tr("its history is left out", "其来历从略");
}

Prose effect_text(StepEffect effect) {
  switch (effect) {
    case StepEffect::Pads:
      return tr("padding, with the pad value", "填充：取指定的填充值");
    case StepEffect::Fills:
      return tr("padding, which repeats the row's first element", "填充：重复该行的第一个元素");
    case StepEffect::Spoils:
      return tr("junk: the call leaves these bytes arbitrary",
                "未初始化：该接口使这些字节成为任意值");
    case StepEffect::Atomic:
      return tr("atomically, of:", "原子操作，作用于：");
    case StepEffect::Computes:
    case StepEffect::Moves:
      break;
  }
  return {};
}

std::string history_text(const History& history, const std::string& dir, Language language) {
  std::string heading = printable(heading_of(history).in(language)) + "\n";
  if (history.steps.empty()) return heading;
  return heading + text_table(rows_of(history, dir, language), kAlignment);
}

std::string history_html(const History& history, const std::string& dir, Language language) {
  std::string heading = "<h3>" + markup(heading_of(history).in(language)) + "</h3>\n";
  if (history.steps.empty()) return heading;
  std::string body;
  const std::vector<TextRow> rows = rows_of(history, dir, language);
  for (const TextRow& row : rows) {
    body += "<tr>";
    for (const std::string& cell : row) {
      body += fmt::format(
          "<{0} style=\"text-align:left;white-space:pre;padding:1px 14px 1px "
          "0;border:0;{1}\">{2}</{0}>",
          &row == rows.data() ? "th" : "td", row[0].empty() ? "" : "border-top:1px solid #8884",
          markup(cell));
    }
    body += "</tr>\n";
  }
  return heading +
         "<div style=\"overflow-x:auto\"><table style=\"border-collapse:collapse;font:13px "
         "ui-monospace,monospace\">\n" +
         body + "</table></div>\n";
}

}  // namespace tilewright
