// Turns the results into the findings and the gaps of a report.
#include "sweep/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "base/interrupt.h"
#include "base/rules.h"
#include "base/seeded_values.h"
#include "base/text.h"
#include "cases/assumptions.h"
#include "cases/attribute.h"
#include "cases/measures.h"
#include "cases/type_combinations.h"
#include "cases/verdict.h"
#include "sweep/contract_findings.h"
#include "sweep/pattern.h"

namespace tilewright::sweep {
namespace {

/// "shape 97", or "x 3,97 and w 97".
Prose shapes_text(const Signature& signature, const Case& one) {
  const auto alike = [&](const Argument& input) { return input.shape == one.inputs[0].shape; };
  std::vector<std::string> parts;
  for (const Argument& input : one.inputs) {
    const std::string shape = to_text(input.shape.value_or(Shape{}));
    if (std::ranges::all_of(one.inputs, alike)) return tr("shape {}", "形状 {}", shape);
    parts.push_back(signature.inputs[input.parameter].name + "=" + shape);
  }
  return parts.empty() ? tr("no inputs", "无输入") : tr("shapes {}", "形状 {}", join(parts, " "));
}

Prose case_text(const Space& space, Point point) {
  const Case one = space.make(point);
  const CaseMaker& maker = space.form_of(point.line).maker;
  const Signature& signature = maker.signature();
  Prose text = shapes_text(signature, one);
  for (size_t i = 0; i < signature.attributes.size(); ++i) {
    const std::string& name = signature.attributes[i].name;
    const auto values_in = [&](const FormCases& cases) {
      const auto given = cases.form.settings.attributes.find(name);
      return given == cases.form.settings.attributes.end() ? std::vector<std::string>{}
                                                           : given->second;
    };
    const std::vector<std::string> own = values_in(space.form_of(point.line));
    const bool varies =
        own.size() > 1 || std::ranges::any_of(space.forms(), [&](const FormCases& other) {
          return values_in(other) != own;
        });
    if (varies && !own.empty()) text += tr(", {}={}", "，{}={}", name, to_text(one.attributes[i]));
  }
  if (one.values != Values::Usual) text += tr(", {} values", "，取值类别 {}", name_of(one.values));
  return tr("{}, {}, {}", "{}，{}，{}", text, name_of(dtype_of(signature, one.combination)),
            one.platform.soc);
}

bool is_nearly_all(int64_t part, int64_t whole) {
  return part * kNearlyAll.denominator >= whole * kNearlyAll.numerator;
}

struct Tally {
  int64_t all = 0;
  int64_t aligned = 0;

  void add(const Record& record) {
    ++all;
    aligned += record.aligned ? 1 : 0;
  }
};

/// Only some cases are compared, so only they can show a wrong result.
bool could_show(const TrialRunner& runner, const Record& record, bool wrong_result) {
  if (record.status == Status::Refused || record.status == Status::Empty) return false;
  if (!wrong_result) return record.counted || record.error;
  return record.method >= (runner.options().reference ? Method::Data : Method::Compare);
}

/// The cases that could have shown a wrong result, or else a finding of any other kind.
Tally cases_tried(TrialRunner& runner, bool wrong_result) {
  Tally tried;
  for (int line = 0; line < runner.space().line_count(); ++line) {
    for (const auto& [value, record] : runner.results().on(line)) {
      if (record.counted && could_show(runner, record, wrong_result)) tried.add(record);
    }
  }
  return tried;
}

/// How one finding is spread over the cases.
struct Spread {
  Tally tried;
  Tally failed;
  std::optional<std::pair<int64_t, Point>> smallest_aligned;
  std::set<std::string> types;
  std::set<std::string> chips;
};

class Describer {
 public:
  Describer(TrialRunner& runner, int index)
      : runner_(runner),
        space_(runner.space()),
        maker_(space_.form_of(runner.results().groups()[index].trial.point.line).maker),
        index_(index),
        group_(runner.results().groups()[index]),
        case_(space_.make(group_.trial.point)) {
    if (group_.addresses_only) case_.depth = Depth::Addresses;
  }

  [[nodiscard]] const Case& smallest() const { return case_; }

  Finding describe(const Tally& tried) {
    Finding finding = group_.finding;
    // Ctrl-C has ended the reference's process too.
    if (finding.kind == Kind::WrongResult && !interrupted()) finding = with_its_store(finding);
    describe_case(finding, maker_, case_, group_.outline);
    if (finding.kind == Kind::WrongResult) finding.reproduce = command_to_compare();
    const Spread spread = measure(tried);
    std::vector<Prose>& details = finding.details;
    details.push_back(smallest_text());
    if (group_.elements >= kVeryLarge) {
      details.push_back(
          tr("seen only at very large sizes; if the operator is not meant for them, say so with "
             "--max-elements {0}, or refuse them in the tiling function",
             "仅在超大规模下出现；若算子无需支持这种规模，请用 --max-elements {0} 说明，或在 "
             "Tiling 函数中拒绝",
             std::bit_floor(static_cast<uint64_t>(group_.elements - 1))));
    }
    // Of the cases that were given up, only the smallest is run until it times out.
    // The stage for values tries too few cases to tell how a finding is spread.
    if (spread.tried.all > 1 && finding.kind != Kind::Timeout && !case_.check_values) {
      for (const Prose& line : {share_text(spread), aligned_text(spread), pattern_text()}) {
        if (!line.empty()) details.push_back(line);
      }
    }
    if (is_nearly_all(spread.failed.aligned, spread.tried.aligned) &&
        is_nearly_all(spread.failed.all, spread.tried.all)) {
      note_assumed_shape(maker_, group_.outline, finding);
    }
    return finding;
  }

 private:
  /// A trace tells which store wrote the first wrong element.
  Finding with_its_store(const Finding& plain) {
    for (const Finding& traced : runner_.retrace(group_.trial).findings) {
      if (traced.kind == Kind::WrongResult) return traced;
    }
    return plain;
  }

  [[nodiscard]] std::string command_to_compare() const {
    const std::string command = reproduce_command(maker_, case_);
    if (group_.finding.rule == Rule::ChangesWithTiling) return command + " --vary-tiling";
    const std::string& file = runner_.options().reference_file;
    return command + (file.empty() ? "" : " --reference " + shell_quote(file));
  }

  [[nodiscard]] bool could_show(const Record& record) const {
    return sweep::could_show(runner_, record, group_.finding.kind == Kind::WrongResult);
  }

  [[nodiscard]] Spread measure(const Tally& tried) const {
    Spread spread{tried};
    for (const int line : runner_.results().lines_with(index_)) {
      bool seen = false;
      for (const auto& [value, record] : runner_.results().on(line)) {
        if (!record.has(index_, group_.finding.severity)) continue;
        seen = true;
        // What fails only at very large sizes has another cause, even on the same line.
        const bool apart = record.elements >= kVeryLarge && group_.elements < kVeryLarge;
        if (record.aligned && !apart) {
          const std::pair candidate(record.elements, Point{line, value});
          spread.smallest_aligned =
              std::min(spread.smallest_aligned.value_or(candidate), candidate);
        }
        if (record.counted && could_show(record)) spread.failed.add(record);
      }
      if (!seen) continue;
      spread.types.insert(type_of(space_.setup_of(line)));
      spread.chips.insert(space_.setup_of(line).platform.soc);
    }
    return spread;
  }

  [[nodiscard]] std::string type_of(const Setup& setup) const {
    return std::string(name_of(dtype_of(maker_.signature(), setup.combination)));
  }

  [[nodiscard]] Prose smallest_text() const {
    Prose text =
        tr("smallest failing case: {}", "最小失败用例：{}", case_text(space_, group_.trial.point));
    const std::optional<Tiling>& tiling = group_.outline.tiling;
    if (!tiling) return text;
    const bool keyed = tiling->key != 0 || runner_.results().keys().size() > 1;
    return tr("{} ({}{})", "{}（{}{}）", text, count_of(tiling->block_dim, "core", "个核"),
              keyed ? tr(", tiling key {}", "，tiling key {}", tiling->key) : Prose());
  }

  [[nodiscard]] Prose share_text(const Spread& spread) const {
    if (spread.failed.all == 0) return {};
    const int64_t percent = spread.failed.all * 100 / spread.tried.all;
    Prose text = tr("seen in {0} of {1} ({2}%)", "{1}中有 {0} 个出现（{2}%）", spread.failed.all,
                    count_of(spread.tried.all, "case", "个用例"),
                    percent == 0 ? tr("under 1", "不足 1") : verbatim(std::to_string(percent)));
    std::set<std::string> types;
    std::set<std::string> chips;
    for (const Setup& setup : space_.setups()) {
      types.insert(type_of(setup));
      chips.insert(setup.platform.soc);
    }
    const auto list = [](const std::set<std::string>& names) {
      return join(std::vector(names.begin(), names.end()), ", ");
    };
    // The very large sizes are tried in one setup, and so say nothing of the others.
    if (group_.elements >= kVeryLarge) return text;
    if (spread.types != types) text += tr("; only with {}", "；仅限 {}", list(spread.types));
    if (spread.chips != chips) text += tr("; only on {}", "；仅在 {} 上", list(spread.chips));
    return text;
  }

  [[nodiscard]] Prose aligned_text(const Spread& spread) const {
    Prose smallest = tr("none", "无");
    if (spread.smallest_aligned) {
      const Point point = spread.smallest_aligned->second;
      smallest =
          point == group_.trial.point ? tr("the same case", "同一用例") : case_text(space_, point);
    } else if (spread.tried.aligned == 0 || group_.elements >= kVeryLarge) {
      return {};
    }
    return tr("smallest block-aligned failure: {}", "按数据块对齐的最小失败用例：{}", smallest);
  }

  /// A length passes if it has no error, and does not have this finding.
  [[nodiscard]] Prose pattern_text() const {
    const int number = group_.trial.point.line;
    const Line& line = space_.line(number);
    std::vector<Verdict> verdicts;
    for (const auto& [value, record] : runner_.results().on(number)) {
      if (value == 0 || value > line.dense_end || !could_show(record)) continue;
      verdicts.push_back({value, !record.error && !record.has(index_, group_.finding.severity)});
    }
    // A rule that is read off a sample may be wrong between its points.
    const int64_t values = (line.dense_end - line.domain.first) / line.domain.step + 1;
    const bool whole = std::ssize(runner_.results().on(number)) >= values;
    const Prose pattern = passing_pattern(verdicts);
    // Beyond the dense range, all that it can tell of this finding is that small tests would miss
    // it.
    const bool beyond = group_.trial.point.value > line.dense_end;
    if (pattern.empty() || !whole || group_.finding.kind == Kind::WrongResult) return {};
    if (beyond &&
        (!std::ranges::all_of(verdicts, &Verdict::passes) || group_.elements >= kVeryLarge))
      return {};
    return tr("{} up to {} that pass: {}", "{}不超过 {} 时，能通过的有：{}", line_text(line),
              verdicts.back().value, pattern);
  }

  [[nodiscard]] Prose line_text(const Line& line) const {
    const std::vector<Letter>& letters = maker_.letters();
    if (letters.size() == 1 && !maker_.has_shapes()) return tr("lengths", "长度");
    std::string text;
    for (int i = 0; i < std::ssize(letters); ++i) {
      if (i != line.letter) text += fmt::format("{}={}, ", letters[i].name, line.values[i]);
    }
    const Prose values = tr("values of {}", "{} 的取值", letters[line.letter].name);
    return text.empty() ? values : tr("with {}{}", "当 {}{}", text, values);
  }

  TrialRunner& runner_;
  const Space& space_;
  const CaseMaker& maker_;
  int index_;
  const Group& group_;
  Case case_;
};

void add_findings(TrialRunner& runner, CheckResult& result) {
  struct Entry {
    Finding finding;
    Case smallest;
    int64_t elements = 0;
  };
  std::vector<Entry> entries;
  MeteredExecutor aside = runner.executor().aside();
  const Tally tried = cases_tried(runner, false);
  const Tally compared = cases_tried(runner, true);
  for (int index = 0; index < std::ssize(runner.results().groups()); ++index) {
    Describer describer(runner, index);
    const bool wrong_result = runner.results().groups()[index].finding.kind == Kind::WrongResult;
    Entry entry{describer.describe(wrong_result ? compared : tried), describer.smallest()};
    entry.elements = largest_tensor(entry.smallest);
    Case one = entry.smallest;
    one.work_limit = generous_limit(entry.elements);
    // Values that were copied from an example are no better than seeded ones at another shape.
    const Point point = runner.results().groups()[index].trial.point;
    const Form& form = runner.space().form_of(point.line).form;
    demote_errors_of_seeded_indices(
        aside, one, {&entry.finding, 1},
        form.source == Form::Source::Found && !form.example.file.empty());
    demote_unrequested_output(runner, point, entry.finding);
    demote_error_of_vectors_alone(runner, index, entry.finding);
    entries.push_back(std::move(entry));
  }
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
    const Finding& finding = entry.finding;
    return std::tuple(-static_cast<int>(finding.severity), entry.elements >= kVeryLarge,
                      finding.kind != Kind::WrongResult, entry.elements, finding.tiling_key,
                      finding.file, finding.line, finding.kind);
  });
  // One cause may show under several keys. A count that wraps leaves one hole, which is blamed on
  // whichever store came last, and UB overflows at each InitBuffer after the one that fills it.
  std::set<std::string> wrapped;
  std::set<std::pair<std::optional<uint64_t>, std::string>> overflowed;
  std::map<std::tuple<Rule, std::string, int>, size_t> places;
  std::map<size_t, std::vector<std::string>> other_keys;
  for (Entry& entry : entries) {
    const Finding& finding = entry.finding;
    if (finding.severity == Severity::Error)
      result.report.safe_below =
          std::min(result.report.safe_below.value_or(INT64_MAX), entry.elements);
    const bool hole = finding.kind == Kind::UnwrittenOutput && finding.range;
    if (hole && entry.elements >= kVeryLarge && !wrapped.insert(finding.range->tensor).second)
      continue;
    if (finding.rule == Rule::BuffersExceedUb &&
        !overflowed.emplace(finding.tiling_key, finding.file).second)
      continue;
    if (const auto [place, is_new] =
            places.try_emplace({finding.rule, finding.file, finding.line}, result.smallest.size());
        !is_new) {
      if (finding.tiling_key && finding.severity == result.report.findings[place->second].severity)
        other_keys[place->second].push_back(std::to_string(*finding.tiling_key));
      continue;
    }
    result.report.findings.push_back(std::move(entry.finding));
    result.smallest.push_back(std::move(entry.smallest));
  }
  for (const auto& [index, keys] : other_keys) {
    result.report.findings[index].details.push_back(
        tr("also with tiling key {}", "tiling key 为 {} 时也出现", join(keys, ", ")));
  }
}

void add_unchosen_keys(const Results& results, std::span<const uint64_t> keys,
                       std::vector<NotReached>& left_out) {
  not_reached::TilingKeys unchosen;
  for (const uint64_t key : std::set(keys.begin(), keys.end())) {
    if (!results.keys().contains(key)) unchosen.keys.push_back(key);
  }
  if (!unchosen.keys.empty()) left_out.emplace_back(unchosen);
}

not_reached::Comparison why_not_compared(const ComparisonTally& tally) {
  if (tally.offered == 0) return not_reached::Comparison::NoCleanCase;
  return tally.retiled == 0 ? not_reached::Comparison::TilingNeverChanged
                            : not_reached::Comparison::NoCleanRun;
}

}  // namespace

void summarise(TrialRunner& runner, std::span<const uint64_t> keys, CheckResult& result) {
  const Results& results = runner.results();
  CheckReport& report = result.report;
  report.cases = results.cases();
  bool misfits = true;  // Every case that ran went outside a tensor, or left an output unwritten.
  const auto about_size = [&](const Hit& hit) {
    return is_about_size(results.groups()[hit.group].finding);
  };
  for (int line = 0; line < runner.space().line_count(); ++line) {
    for (const auto& [value, record] : results.on(line)) {
      report.refused += record.counted && record.status == Status::Refused ? 1 : 0;
      if (record.counted && record.status != Status::Refused)
        misfits = misfits && std::ranges::any_of(record.hits, about_size);
    }
  }
  std::vector<NotReached>& left_out = result.not_reached;
  const bool whole = std::ranges::none_of(left_out, [](const NotReached& what) {
    return std::holds_alternative<not_reached::Rest>(what);
  });
  left_out.insert(left_out.end(), results.gaps().begin(), results.gaps().end());
  if (whole && report.cases > report.refused) {
    const CaseMaker& maker = runner.space().maker();
    if (misfits && !maker.has_shapes()) {
      left_out.emplace_back(not_reached::OtherShapes{shape_advice(maker.signature())});
    }
    add_unchosen_keys(results, keys, left_out);
    if (runner.comparisons().compared == 0 &&
        !maker.settings().silenced.has(Rule::ChangesWithTiling)) {
      left_out.emplace_back(why_not_compared(runner.comparisons()));
    }
  }
  for (const NotReached& what : left_out) report.not_reached.push_back(text_of(what));
  add_findings(runner, result);
  if (whole) {
    add_contract_findings(runner, result);
  } else {
    report.safe_below.reset();
  }
}

}  // namespace tilewright::sweep
