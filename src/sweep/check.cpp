// Builds the kernels, and takes a sweep through its stages.
#include "sweep/check.h"

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "base/interrupt.h"
#include "cases/assumptions.h"
#include "cases/measures.h"
#include "cases/type_combinations.h"
#include "cases/verdict.h"
#include "contract/describe.h"
#include "sweep/setups.h"
#include "sweep/stages.h"
#include "sweep/summary.h"
#include "sweep/values_stage.h"

namespace tilewright {
namespace sweep {
namespace {

Variant variant_of(const Setup& setup) { return {setup.platform.soc, setup.combination}; }

/// Gives the tiling keys. A setup whose kernel does not build is dropped, unless all would be.
std::vector<uint64_t> build_kernels(Executor& workers, std::vector<Setup>& setups,
                                    CheckResult& result) {
  std::vector<Setup> builds = setups;
  std::erase_if(builds, [](const Setup& setup) { return setup.attribute_set != 0; });
  std::vector<Variant> variants(builds.size());
  std::ranges::transform(builds, variants.begin(), variant_of);
  try {
    return workers.prepare(variants);
  } catch (const NoVerdict& error) {
    result.no_verdict = error.failure();
  }
  std::vector<uint64_t> keys;
  for (const Variant& variant : variants) {
    try {
      const std::vector<uint64_t> more = workers.prepare({&variant, 1});
      keys.insert(keys.end(), more.begin(), more.end());
    } catch (const NoVerdict&) {
      result.not_reached.emplace_back(
          not_reached::Types{dtype_of(workers.signature(), variant.combination), variant.soc,
                             not_reached::Types::Why::DoesNotBuild});
      std::erase_if(setups, [&](const Setup& setup) {
        return setup.platform.soc == variant.soc && setup.combination == variant.combination;
      });
    }
  }
  if (setups.empty()) throw_failure(*result.no_verdict);
  return keys;
}

/// An operator that is written for fewer cores, say, fits no shape on the default chip. If that
/// shows quickly, the next chip is asked. Another architecture might be meant for other calls.
Contract find_contract(Executor& workers, const Settings& settings, std::span<const Setup> setups,
                       int64_t budget) {
  const int64_t allowance =
      std::clamp<int64_t>(kContractShare.of(budget), kLeastContractSteps, kMostContractSteps);
  const auto on_first_chip_of = [&](std::span<const Setup> some) {
    return work_out_contract(workers, settings, some.front().platform, first_combinations(some),
                             allowance);
  };
  Contract first = on_first_chip_of(setups);
  const auto next =
      std::ranges::find_if(setups, [usual = setups.front().platform](const Setup& setup) {
        return setup.platform != usual && setup.platform.resolve().arch == usual.resolve().arch;
      });
  if (!first.forms.front().all_in_doubt || next == setups.end() ||
      first.steps > kQuickContractSteps)
    return first;
  Contract second = on_first_chip_of({next, setups.end()});
  const Form& found = second.forms.front();
  return found.all_in_doubt || !second.refusal.empty() ? first : second;
}

void note_absent_inputs(const Space& space, std::vector<NotReached>& left_out) {
  std::set<int> given;
  for (const Setup& setup : space.setups()) {
    for (const Argument& input : space.make(setup, space.forms()[setup.form].home).inputs)
      given.insert(input.parameter);
  }
  const std::vector<Parameter>& inputs = space.maker().signature().inputs;
  for (int i = 0; i < std::ssize(inputs); ++i) {
    if (!given.contains(i)) left_out.emplace_back(not_reached::OptionalInput{inputs[i].name});
  }
}

/// One case is too little to work out an output's shape from, so the user is asked, as by `run`.
void test_given_case(MeteredExecutor& executor, const Space& space) {
  if (space.forms().front().form.source != Form::Source::Given || !space.maker().letters().empty())
    return;
  Case one = space.make({0, 1});
  if (data_bytes(executor.signature(), one) > kLightBytes) one.depth = Depth::Addresses;
  one.work_limit = generous_limit(largest_tensor(one));
  MeteredExecutor aside = executor.aside();
  require_output_shapes(aside, one, aside.run_all({&one, 1}).front());
}

void run_stages(TrialRunner& runner) {
  const int64_t budget = runner.budget();
  runner.begin(tr("small sizes", "小规模用例"));
  if (runner.options().fail_fast) run_dense_ends(runner);
  run_dense(runner, kDenseShare.of(budget));
  runner.begin(tr("probing", "探测边界"));
  const std::vector<Survey> surveys = survey_lines(runner, kSurveyShare.of(budget));
  runner.begin(tr("comparing", "比较结果"));
  if (!runner.space().maker().settings().silenced.has(Kind::WrongResult)) {
    run_comparisons(runner, surveys, kComparisonShare.of(budget));
  }

  runner.begin(tr("mixed sizes", "组合各维度"));
  run_steered(runner, kSteeringShare.of(budget));
  runner.begin(tr("other values", "其他取值"));
  run_values(runner, kValuesShare.of(budget));
  runner.begin(tr("large sizes", "大规模用例"));
  const int64_t left = budget - kShrinkShare.of(budget) - runner.executor().spent();
  run_sizes(runner, surveys, std::max(left, kLeastLargeShare.of(budget)));
  runner.begin(tr("shrinking", "缩小用例"));
  run_follow_ups(runner);
  shrink(runner, kShrinkShare.of(budget));
}

/// Gives the reason if it stops short.
std::optional<not_reached::Rest> run_or_stop(TrialRunner& runner) {
  try {
    try {
      run_stages(runner);
      return std::nullopt;
    } catch (const FirstError&) {
      runner.begin(tr("shrinking", "缩小用例"));
      // It scans the small sizes that have not run, and so has what they would have had.
      shrink(runner, std::max(kShrinkShare.of(runner.budget()),
                              kDenseShare.of(runner.budget()) - runner.executor().spent()));
      return not_reached::Rest::AfterFirstError;
    }
  } catch (const Interrupted&) {
  } catch (const Error&) {
    if (!interrupted()) throw;  // Else the signal has ended the reference's process.
  }
  return not_reached::Rest::Interrupted;
}

/// The summary runs a few cases of its own, and starts over if Ctrl-C comes among them.
CheckResult summarised(TrialRunner& runner, std::span<const uint64_t> keys,
                       const CheckResult& so_far) {
  try {
    CheckResult result = so_far;
    summarise(runner, keys, result);
    return result;
  } catch (const Interrupted&) {
    return summarised(runner, keys, so_far);
  }
}

/// The sizes at which the kernel ran, in forms that are not in doubt. It stops at kLeastSizesRun.
int64_t sizes_run(TrialRunner& runner) {
  std::set<int64_t> sizes;
  for (int line = 0; line < runner.space().line_count() && std::ssize(sizes) < kLeastSizesRun;
       ++line) {
    if (runner.space().form_of(line).form.all_in_doubt) continue;
    for (const auto& [value, record] : runner.results().on(line)) {
      if (record.counted && record.status != Status::Refused) sizes.insert(record.elements);
    }
  }
  return std::ssize(sizes);
}

std::optional<Failure> why_nothing_was_seen(TrialRunner& runner, const CheckReport& report) {
  const Signature& signature = runner.space().maker().signature();
  const int64_t sizes = sizes_run(runner);
  if (sizes == 0) {
    return Failure{
        Reason::NeedsShapes,
        tr("no shapes were found that the kernel of {} goes through exactly. {}",
           "没有找到与 {} 的核函数相符的形状。{}", signature.name, shape_advice(signature))};
  }
  const int64_t ran = report.cases - report.refused;
  if (sizes >= kLeastSizesRun || ran * 100 > report.cases || runner.options().shards > 1)
    return std::nullopt;
  return Failure{Reason::Refused,
                 tr("the tiling function of {} refused all but {} of {}{}. {}",
                    "{0} 的 Tiling 函数在 {2}中只接受了 {1} 个{3}。{4}", signature.name, ran,
                    count_of(report.cases, "case", "个用例"),
                    in_brackets(runner.refusal().value_or(Prose())), shape_advice(signature))};
}

std::optional<Failure> why_no_verdict(TrialRunner& runner, const CheckReport& report,
                                      const Contract& contract) {
  if (runner.not_modelled()) return Failure{Reason::NotModelled, *runner.not_modelled()};
  if (report.cases > report.refused)
    return exit_of(report.findings) == Exit::Fault ? std::nullopt
                                                   : why_nothing_was_seen(runner, report);
  const Signature& signature = runner.space().maker().signature();
  const Prose refusal =
      contract.refusal.empty() ? runner.refusal().value_or(Prose()) : contract.refusal;
  if (report.refused > 0) {
    return Failure{Reason::Refused, tr("the tiling function of {} refused every case{}. {}",
                                       "{} 的 Tiling 函数拒绝了所有用例{}。{}", signature.name,
                                       in_brackets(refusal), shape_advice(signature))};
  }
  const std::vector<not_reached::Cases>& gaps = runner.results().gaps();
  // A small sweep may leave a shard nothing to do.
  if (runner.options().shards > 1 && gaps.empty()) return std::nullopt;
  const bool silenced =
      std::ranges::count(gaps, not_reached::Cause::SilencedStop, &not_reached::Cases::cause) > 0;
  return Failure{gaps.empty() ? Reason::NeedsShapes
                 : silenced   ? Reason::Silenced
                              : Reason::TooLarge,
                 tr("no case ran to its end", "没有任何用例运行到结束")};
}

}  // namespace
}  // namespace sweep

Exit CheckResult::exit() const {
  if (exit_of(report.findings) == Exit::Fault) return Exit::Fault;
  return no_verdict ? Exit::NoVerdict : Exit::Done;
}

CheckResult check(Executor& workers, const Settings& settings, const CheckOptions& options) {
  if (options.budget < 1 || options.budget > kLargestBudget) {
    throw BadInput(
        tr("the budget must be from 1 to {}", "预算必须在 1 至 {} 之间", kLargestBudget));
  }
  if (options.shard < 1 || options.shard > options.shards) {
    throw BadInput(tr("there is no shard {0} of {1}: they are numbered from 1",
                      "共 {1} 个分片，没有第 {0} 个：编号从 1 开始", options.shard,
                      options.shards));
  }
  const Signature& signature = workers.signature();
  CheckResult result{{signature.name, settings.project.dir}};
  std::vector<sweep::Setup> setups = sweep::setups_of(
      CaseMaker(with_required_attributes(settings, signature), signature), result.not_reached);
  if (options.progress) options.progress({tr("building", "编译")});
  const std::vector<uint64_t> keys = sweep::build_kernels(workers, setups, result);

  if (options.progress) options.progress({tr("finding shapes", "推断形状")});
  const int64_t budget = options.budget * sweep::kStepsInBudgetUnit;
  const Contract contract = sweep::find_contract(workers, settings, setups, budget);
  result.report.assumed = assumptions_of(contract, settings);
  result.settings_file = settings_file_of(contract, settings);
  std::deque<sweep::FormCases> forms;
  for (const Form& form : contract.forms) forms.emplace_back(form, signature);
  setups = sweep::setups_of_forms(workers, forms, setups, result.not_reached);

  sweep::Space space(std::move(forms), std::move(setups), budget);
  sweep::note_absent_inputs(space, result.not_reached);
  sweep::MeteredExecutor executor(workers);
  sweep::test_given_case(executor, space);
  if (options.before_sweep) options.before_sweep();
  sweep::TrialRunner runner(executor, space, options);
  const std::optional<not_reached::Rest> rest = sweep::run_or_stop(runner);
  if (rest) result.not_reached.emplace_back(*rest);
  result = sweep::summarised(runner, keys, result);
  if (rest && result.exit() != Exit::Fault) {
    if (rest == not_reached::Rest::Interrupted) {
      result.no_verdict = interruption();
    } else {  // The error rested on an assumption, and has become a warning.
      CheckOptions in_full = options;
      in_full.fail_fast = false;
      return check(workers, settings, in_full);
    }
  }
  if (!rest && !result.no_verdict)
    result.no_verdict = sweep::why_no_verdict(runner, result.report, contract);
  return result;
}

std::vector<std::optional<Outcome>> trace_findings(Executor& workers, const CheckResult& result) {
  std::vector<std::optional<Outcome>> outcomes(result.smallest.size());
  for (size_t i = 0; i < outcomes.size(); ++i) {
    if (result.report.findings[i].kind == Kind::Timeout || result.smallest[i].program) continue;
    Case one = result.smallest[i];
    one.keep_trace = one.keep_tiling_fields = true;
    one.work_limit = sweep::kMostTracedCalls;
    Outcome outcome = std::move(workers.run_all({&one, 1}).front());
    if (outcome.tiling && !is_unfinished(outcome.status)) outcomes[i] = std::move(outcome);
  }
  return outcomes;
}

}  // namespace tilewright
