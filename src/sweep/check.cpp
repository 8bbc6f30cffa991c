// Builds the kernels, and takes a sweep through its stages.
#include "sweep/check.h"

#include <algorithm>
#include <utility>

#include "cases/assumptions.h"
#include "cases/measures.h"
#include "cases/type_combinations.h"
#include "cases/verdict.h"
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

void note_absent_inputs(const CaseMaker& maker, const Setup& setup,
                        std::vector<NotReached>& left_out) {
  const std::vector<int64_t> ones(maker.letters().size(), 1);
  const Case one = maker.make(setup.platform, setup.combination, ones);
  const std::vector<Parameter>& inputs = maker.signature().inputs;
  for (int i = 0; i < std::ssize(inputs); ++i) {
    if (std::ranges::count(one.inputs, i, &Argument::parameter) > 0) continue;
    left_out.emplace_back(not_reached::OptionalInput{inputs[i].name});
  }
}

void test_assumed_shapes(MeteredExecutor& executor, const Space& space,
                         std::vector<NotReached>& left_out) {
  MeteredExecutor aside = executor.aside();
  const auto make = [&](std::span<const int64_t> values) {
    return space.make(space.setups().front(), values);
  };
  if (const auto advice = require_fitting_shapes(aside, space.maker(), space.domains(), make)) {
    left_out.emplace_back(
        not_reached::OtherShapes{not_reached::OtherShapes::Why::TilingReadsDimensions, *advice});
  }
}

void run_stages(TrialRunner& runner) {
  const int64_t budget = runner.budget();
  runner.begin(tr("small sizes", "小规模用例"));
  run_dense(runner, kDenseShare.of(budget));
  runner.begin(tr("probing", "探测边界"));
  const std::vector<Survey> surveys = survey_lines(runner, kSurveyShare.of(budget));
  runner.begin(tr("comparing", "比较结果"));
  if (!runner.space().maker().settings().silenced.has(Kind::WrongResult)) {
    run_comparisons(runner, surveys, kComparisonShare.of(budget));
  }
  runner.begin(tr("other values", "其他取值"));
  run_values(runner, kValuesShare.of(budget));
  runner.begin(tr("large sizes", "大规模用例"));
  const int64_t left = budget - kShrinkShare.of(budget) - runner.executor().spent();
  run_sizes(runner, surveys, std::max(left, kLeastLargeShare.of(budget)));
  runner.begin(tr("shrinking", "缩小用例"));
  run_follow_ups(runner);
  shrink(runner, kShrinkShare.of(budget));
}

std::optional<Failure> why_no_verdict(TrialRunner& runner, const CheckReport& report) {
  if (runner.not_modelled()) return Failure{Reason::NotModelled, *runner.not_modelled()};
  if (report.cases > report.refused) return std::nullopt;
  const Signature& signature = runner.space().maker().signature();
  if (report.refused > 0) {
    return Failure{Reason::Refused,
                   tr("the tiling function of {} refused every case{}. {}",
                      "{} 的 Tiling 函数拒绝了所有用例{}。{}", signature.name,
                      in_brackets(runner.refusal().value_or(Prose())), shape_advice(signature))};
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
  const CaseMaker maker(settings, workers.signature());
  CheckResult result{{workers.signature().name, settings.project.dir}};
  std::vector<sweep::Setup> setups = sweep::setups_of(maker, result.not_reached);
  sweep::note_absent_inputs(maker, setups.front(), result.not_reached);
  if (options.progress) options.progress({tr("building", "编译")});
  const std::vector<uint64_t> keys = sweep::build_kernels(workers, setups, result);

  sweep::Space space(maker, std::move(setups));
  sweep::MeteredExecutor executor(workers);
  sweep::test_assumed_shapes(executor, space, result.not_reached);
  sweep::TrialRunner runner(executor, space, options);
  sweep::run_stages(runner);
  sweep::summarise(runner, keys, result);
  if (!result.no_verdict) result.no_verdict = sweep::why_no_verdict(runner, result.report);
  return result;
}

std::vector<std::optional<Outcome>> trace_findings(Executor& workers, const CheckResult& result) {
  std::vector<std::optional<Outcome>> outcomes(result.smallest.size());
  for (size_t i = 0; i < outcomes.size(); ++i) {
    if (result.report.findings[i].kind == Kind::Timeout) continue;
    Case one = result.smallest[i];
    one.keep_trace = one.keep_tiling_fields = true;
    one.work_limit = sweep::kMostTracedCalls;
    Outcome outcome = std::move(workers.run_all({&one, 1}).front());
    if (outcome.tiling && !is_unfinished(outcome.status)) outcomes[i] = std::move(outcome);
  }
  return outcomes;
}

}  // namespace tilewright
