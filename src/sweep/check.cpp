// Builds the kernels, and takes a sweep through its stages.
#include "sweep/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cases/columns.h"
#include "cases/verdict.h"
#include "pool/runner.h"
#include "sweep/guesses.h"
#include "sweep/stages.h"
#include "sweep/summary.h"

namespace tilewright {
namespace sweep {
namespace {

Variant variant_of(const Setup& setup) { return {setup.platform.soc, setup.column}; }

/// Gives the tiling keys. A setup whose kernel does not build is dropped, unless all would be.
std::vector<uint64_t> build_kernels(Runner& runner, std::vector<Setup>& setups,
                                    CheckResult& result) {
  std::vector<Setup> builds = setups;
  std::erase_if(builds, [](const Setup& setup) { return setup.attribute_set != 0; });
  std::vector<Variant> variants(builds.size());
  std::ranges::transform(builds, variants.begin(), variant_of);
  try {
    return runner.prepare(variants);
  } catch (const NoVerdict& error) {
    result.no_verdict = error.failure();
  }
  std::vector<uint64_t> keys;
  for (const Variant& variant : variants) {
    try {
      const std::vector<uint64_t> more = runner.prepare({&variant, 1});
      keys.insert(keys.end(), more.begin(), more.end());
    } catch (const NoVerdict&) {
      result.report.not_reached.push_back(
          fmt::format("{} on {}: the kernel does not build",
                      name_of(dtype_of(runner.signature(), variant.column)), variant.soc));
      std::erase_if(setups, [&](const Setup& setup) {
        return setup.platform.soc == variant.soc && setup.column == variant.column;
      });
    }
  }
  if (setups.empty()) throw_failure(*result.no_verdict);
  return keys;
}

void note_absent_inputs(const CaseMaker& maker, const Setup& setup,
                        std::vector<Prose>& not_reached) {
  const std::vector<int64_t> ones(maker.letters().size(), 1);
  const Case one = maker.make(setup.platform, setup.column, ones);
  const std::vector<Parameter>& inputs = maker.signature().inputs;
  for (int i = 0; i < std::ssize(inputs); ++i) {
    if (std::ranges::count(one.inputs, i, &Argument::parameter) > 0) continue;
    not_reached.push_back(
        fmt::format("cases with the optional input {0}: give --shape {0}=DIMS", inputs[i].name));
  }
}

/// Shares of the budget are fixed, so that no stage can starve another. The very large sizes take
/// what the others have left.
void run_stages(Examiner& examiner) {
  const int64_t budget = examiner.budget();
  examiner.begin("small sizes");
  run_dense(examiner, budget / 2);
  examiner.begin("probing");
  const std::vector<Survey> surveys = probe(examiner, budget * 15 / 100);
  examiner.begin("comparing");
  if (!examiner.space().maker().settings().silenced.has(Kind::WrongResult)) {
    run_comparisons(examiner, surveys, budget / 20);
  }
  examiner.begin("large sizes");
  run_sizes(examiner, surveys, std::max(budget * 9 / 10 - examiner.executor().spent(), budget / 5));
  examiner.begin("shrinking");
  run_follow_ups(examiner);
  shrink(examiner, budget / 10);
}

std::string why_no_verdict(Examiner& examiner, const CheckReport& report) {
  if (!examiner.not_modelled().empty()) return examiner.not_modelled();
  if (report.cases > report.refused) return "";
  const Signature& signature = examiner.space().maker().signature();
  if (report.refused > 0) {
    const std::string& reason = examiner.refusal();
    return fmt::format("the tiling function of {} refused every case{}. {}", signature.name,
                       reason.empty() ? "" : " (" + reason + ")", shape_advice(signature));
  }
  // A small sweep may leave a shard nothing to do.
  const bool idle = examiner.options().shards > 1 && examiner.ledger().gaps().empty();
  return idle ? "" : "no case ran to its end";
}

}  // namespace
}  // namespace sweep

Exit CheckResult::exit() const {
  if (exit_of(report.findings) == Exit::Fault) return Exit::Fault;
  return no_verdict ? Exit::NoVerdict : Exit::Done;
}

CheckResult check(Runner& runner, const Settings& settings, const CheckOptions& options) {
  if (options.budget < 1 || options.budget > kLargestBudget) {
    throw BadInput(fmt::format("the budget must be from 1 to {}", kLargestBudget));
  }
  if (options.shard < 1 || options.shard > options.shards) {
    throw BadInput(fmt::format("there is no shard {} of {}: they are numbered from 1",
                               options.shard, options.shards));
  }
  const CaseMaker maker(settings, runner.signature());
  CheckResult result{{runner.signature().name, settings.project.dir}};
  std::vector<sweep::Setup> setups = sweep::setups_of(maker, result.report.not_reached);
  sweep::note_absent_inputs(maker, setups.front(), result.report.not_reached);
  if (options.progress) options.progress({"building"});
  const std::vector<uint64_t> keys = sweep::build_kernels(runner, setups, result);

  sweep::Space space(maker, std::move(setups));
  sweep::Executor executor(runner);
  sweep::Executor pilots = executor.aside();
  sweep::require_fitting_shapes(pilots, space, result.report.not_reached);
  sweep::Examiner examiner(executor, space, options);
  sweep::run_stages(examiner);
  sweep::summarise(examiner, keys, result);
  if (const std::string why = sweep::why_no_verdict(examiner, result.report);
      !result.no_verdict && !why.empty())
    result.no_verdict = Failure{Reason::Refused, why};
  return result;
}

std::vector<std::optional<Outcome>> trace_findings(Runner& runner, const CheckResult& result) {
  constexpr int64_t kMostTracedCalls = 20'000'000;
  std::vector<std::optional<Outcome>> outcomes(result.smallest.size());
  for (size_t i = 0; i < outcomes.size(); ++i) {
    if (result.report.findings[i].kind == Kind::Timeout) continue;
    Case one = result.smallest[i];
    one.keep_trace = one.keep_tiling_fields = true;
    one.work_limit = kMostTracedCalls;
    Outcome outcome = runner.run(one);
    if (outcome.tiling && outcome.status != Status::OverBudget) outcomes[i] = std::move(outcome);
  }
  return outcomes;
}

}  // namespace tilewright
