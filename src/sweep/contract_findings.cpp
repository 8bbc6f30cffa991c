#include "sweep/contract_findings.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "base/rules.h"
#include "cases/measures.h"
#include "cases/verdict.h"
#include "contract/demotion.h"
#include "contract/numbers.h"

namespace tilewright::sweep {
namespace {

/// The largest case of a form that ran with data and without an error.
std::optional<Point> clean_point(TrialRunner& runner, const FormCases& cases) {
  std::optional<Point> best;
  int64_t most = 0;
  for (int line = 0; line < runner.space().line_count(); ++line) {
    if (&runner.space().form_of(line) != &cases) continue;
    for (const auto& [value, record] : runner.results().on(line)) {
      if (record.status != Status::Ran || record.error || record.elements > kDenseEnd ||
          record.elements <= most)
        continue;
      best = {line, value};
      most = record.elements;
    }
  }
  return best;
}

/// A read through a raw pointer leaves no trace, but it shows in the outputs.
bool is_ignored(Executor& executor, Case one, size_t input) {
  one.keep_outputs = true;
  one.inputs[input] = {one.inputs[input].parameter, one.inputs[input].shape};
  std::vector<Case> cases(3, one);
  cases[1].inputs[input].fill = 0;
  cases[2].inputs[input].fill = 1;
  const std::vector<Outcome> outcomes = executor.run_all(cases);
  const auto data = [](const TensorOutcome& tensor) -> const auto& { return tensor.tensor.data; };
  return std::ranges::all_of(outcomes, [&](const Outcome& outcome) {
    return is_clean(outcome) &&
           std::ranges::equal(outcome.tensors, outcomes.front().tensors, {}, data, data);
  });
}

/// An operator such as OnesLike takes an input for its shape alone, and so do some gradients.
Severity severity_of_unread(const Signature& signature, const Case& one, size_t input) {
  const bool for_shape = contract::mentions(signature.name, "like eye fill shape zeros ones grad");
  const bool has_twin =
      std::ranges::count(one.inputs, one.inputs[input].shape, &Argument::shape) > 1;
  const bool optional =
      signature.inputs[one.inputs[input].parameter].presence == Presence::Optional;
  return !for_shape && !optional && (has_twin || one.inputs.size() == 1) ? Severity::Warning
                                                                         : Severity::Note;
}

}  // namespace

void demote_unrequested_output(TrialRunner& runner, Point point, Finding& finding) {
  const Space& space = runner.space();
  const Form& form = space.form_of(point.line).form;
  if (finding.rule != Rule::OutputGap || finding.severity != Severity::Error || !finding.range ||
      form.source == Form::Source::Given || space.make(point).outputs.size() < 2)
    return;
  std::vector<Case> cases = {
      space.make(point), space.make(space.setup_of(point.line), space.form_of(point.line).home)};
  for (Case& one : cases) {
    one.work_limit = generous_limit(largest_tensor(one));
    if (largest_tensor(one) > kLargestWithReference) one.depth = Depth::Addresses;
  }
  const auto leaves_it_alone = [&](const Outcome& outcome) {
    const auto it = std::ranges::find(outcome.tensors, finding.range->tensor, &TensorOutcome::name);
    const auto is_written = [](const TensorOutcome& tensor) { return tensor.written_end > 0; };
    return outcome.status == Status::Ran && it != outcome.tensors.end() && !is_written(*it) &&
           std::ranges::any_of(outcome.tensors, is_written);
  };
  if (!std::ranges::all_of(runner.executor().aside().run_all(cases), leaves_it_alone)) return;
  finding.severity = Severity::Warning;
  finding.own_hint = phrase<PhraseId::OutputNeverWritten>(finding.range->tensor);
}

void demote_error_of_vectors_alone(TrialRunner& runner, int group, Finding& finding) {
  const auto is_excused = [&](int line) {
    const auto has_error = [&](const auto& entry) {
      return entry.second.has(group, Severity::Error);
    };
    return runner.space().form_of(line).form.unlike_examples ||
           std::ranges::none_of(runner.results().on(line), has_error);
  };
  // What begins only at some large size has shown that the operator takes vectors.
  if (finding.severity != Severity::Error || holds_for_any_shape(finding.kind) ||
      runner.results().groups()[group].elements > kLargestWithReference ||
      !std::ranges::all_of(runner.results().lines_with(group), is_excused))
    return;
  finding.severity = Severity::Warning;
  finding.own_hint = phrase<PhraseId::OnlyWithVectors>();
}

void add_contract_findings(TrialRunner& runner, CheckResult& result) {
  MeteredExecutor aside = runner.executor().aside();
  const Signature& signature = aside.signature();
  std::set<std::string> settled = runner.results().touched();
  std::set<std::string> overruled;
  for (const FormCases& cases : runner.space().forms()) {
    const auto is_open = [&](const Parameter& input) {
      return !settled.contains(input.name) && !input.host_reads_value &&
             input.presence != Presence::Dynamic;
    };
    if (cases.form.overruled.empty() && std::ranges::none_of(signature.inputs, is_open)) continue;
    const std::optional<Point> point = clean_point(runner, cases);
    if (!point || cases.form.all_in_doubt) continue;
    const Case one = runner.space().make(*point);
    const Outcome outcome = std::move(aside.run_all({&one, 1}).front());
    const auto add = [&](Finding found) {
      if (cases.maker.settings().silenced.has(found)) return;
      describe_case(found, cases.maker, one, outcome);
      found.reproduce =
          reproduce_command(cases.maker, one, found.rule == Rule::InputNeverRead ? "check" : "run");
      const auto place = std::ranges::find_if(result.report.findings, [&](const Finding& other) {
        return other.severity < found.severity;
      });
      result.smallest.insert(result.smallest.begin() + (place - result.report.findings.begin()),
                             one);
      result.report.findings.insert(place, std::move(found));
    };
    for (const auto& [name, pattern] : cases.form.settings.shapes) {
      if (std::ranges::count(cases.form.overruled, name) > 0 && overruled.insert(name).second)
        add(finding<Rule::InferShapeDiffers>(Severity::Warning, name, to_text(pattern)));
    }
    for (size_t input = 0; input < one.inputs.size(); ++input) {
      const Parameter& parameter = signature.inputs[one.inputs[input].parameter];
      if (!is_open(parameter)) continue;
      settled.insert(parameter.name);
      if (is_ignored(aside, one, input))
        add(finding<Rule::InputNeverRead>(severity_of_unread(signature, one, input),
                                          parameter.name));
    }
  }
}

}  // namespace tilewright::sweep
