// tilewright run: one call of an operator, checked, with its outputs saved or compared.
#include <utility>

#include "base/text.h"
#include "cases/assumptions.h"
#include "cases/type_combinations.h"
#include "cases/verdict.h"
#include "commands/command.h"
#include "commands/debug.h"
#include "commands/operator.h"
#include "commands/program.h"
#include "commands/run_result.h"
#include "commands/save_inputs.h"
#include "commands/why.h"
#include "oracle/across_platforms.h"
#include "oracle/compare.h"
#include "oracle/output_files.h"
#include "oracle/python_reference.h"

namespace tilewright::commands {
namespace {

constexpr int kMostThreads = 1024;
constexpr int kLastCore = 65534;

class Run {
 public:
  Run(const Request& request, const Settings& settings)
      : request_(request),
        threads_(request.number("--threads", 1, kMostThreads).value_or(available_cpus())),
        runner_(runner_of(request, settings)),
        maker_(case_maker_of(request, settings, runner_->signature())),
        case_(maker_.single()) {}

  std::unique_ptr<Result> run() {
    prepare();
    outcome_ = runner_->run(case_);
    note_compiler(request_, *runner_);
    require_verdict(maker_, case_, outcome_);
    require_output_shapes(*runner_, case_, outcome_);
    demote_errors_of_seeded_indices(*runner_, case_, outcome_.findings);
    if (saved_inputs_) save_inputs(*saved_inputs_, case_, outcome_, request_);
    if (outcome_.status != Status::Stopped) judge();
    for (TensorOutcome& tensor : outcome_.tensors) {
      if (!tensor.updated.empty()) tensor.tensor.data = std::move(tensor.updated);
    }
    findings_ = findings_of(maker_, case_, outcome_);
    if (outcome_.status != Status::Stopped) {
      for (const Expectation& expectation : expectations_) verify(expectation);
    }
    for (Finding& finding : findings_) complete_command(finding);
    describe_launch();
    result_->set_findings(runner_, case_, std::move(findings_));
    if (request_.has("--why")) {
      result_->asked = answer_why(request_, *result_, case_, outcome_);
    } else if (case_.depth == Depth::Data) {
      result_->histories = add_histories(*runner_, result_->found);
    }
    if (request_.has("--debug")) {
      debug_case(request_, maker_.settings().project, case_, outcome_, result_->findings());
    }
    hand_over_outputs();
    return std::move(result_);
  }

 private:
  void prepare() {
    const Signature& signature = runner_->signature();
    const auto files = [&](const std::string& flag) {
      return output_files(flag, request_.all(flag), signature, case_);
    };
    files("--output");  // Either flag may lengthen a list of outputs, which moves the later ones.
    expectations_ = read_expectations(files("--expect"), signature, maker_.combinations(), case_);
    if (!expectations_.empty()) fit_expectations();
    outputs_ = files("--output");
    require_writable(outputs_, signature, case_);

    case_.threads = static_cast<int>(threads_);
    case_.check = !request_.has("--no-check");
    case_.check_values = true;
    case_.depth = request_.has("--no-data") ? Depth::Addresses : Depth::Data;
    case_.makes_up_values = request_.has("--no-data");
    case_.print = !request_.has("--debug");
    case_.print_core = request_.number("--print-core", 0, kLastCore);
    if (const auto file = request_.text("--reference")) {
      reference_ = python_reference(*file, signature);
      keep_for_reference(case_);
    }
    saved_inputs_ = request_.text("--save-inputs");
    case_.keep_inputs = reference_ || saved_inputs_;
    case_.keep_trace = !expectations_.empty() || reference_ || request_.has("--vary-tiling");
    case_.keep_outputs = request_.keep_outputs || !outputs_.empty() || case_.keep_trace;
    // A caller that takes the outputs has no use for their ranges, unless it prints the result.
    case_.keep_summaries = !request_.keep_outputs || request_.has("--why");
  }

  /// As `check` judges a result. Each adds a finding to the outcome, or a sentence to the result.
  void judge() {
    const auto agrees = [&](const auto& comparison) {
      const size_t before = outcome_.findings.size();
      comparison();
      return outcome_.findings.size() == before;
    };
    if (reference_ && outcome_.status == Status::Ran &&
        agrees([&] { compare_with_reference(reference_, maker_.settings(), case_, outcome_); })) {
      result_->matches.push_back(tr("the result matches the reference", "结果与参考实现一致"));
    }
    if (!request_.has("--vary-tiling")) return;
    Case quiet = case_;
    quiet.print = false;
    ComparisonTally tally;
    if (!agrees([&] {
          compare_platforms(*runner_, maker_.settings(), {&quiet, 1}, {&outcome_, 1}, tally);
        })) {
      return;
    }
    result_->matches.push_back(
        tally.compared == 0 ? tr("no other tiling could be compared", "没有可供比较的其他切分方式")
                            : tr("the result is the same under {}", "在另外 {}下结果相同",
                                 count_of(tally.compared, "other tiling", "种切分方式")));
  }

  void fit_expectations() {
    Case probe = case_;
    probe.depth = Depth::Tiling;
    const std::vector<TensorOutcome> inferred = runner_->run(probe).tensors;
    for (Expectation& expectation : expectations_) {
      const auto& [file, tensor] = expectation;
      const size_t index = file.tensor(case_);
      const TensorOutcome guess = index < inferred.size() ? inferred[index] : TensorOutcome{};
      fit_expectation(expectation, runner_->signature(), guess, case_);
      if (guess.shape_source == ShapeSource::InferShape &&
          element_count(guess.tensor.shape) != element_count(tensor.shape)) {
        request_.on_note(tr("{0} takes the shape {1} from '{2}', though InferShape gives {3}",
                            "{0} 采用“{2}”的形状 {1}，而 InferShape 给出的是 {3}", guess.name,
                            to_text(tensor.shape), file.path, to_text(guess.tensor.shape)));
      }
    }
  }

  void verify(const Expectation& expectation) {
    const int index = static_cast<int>(expectation.file.tensor(case_));
    const TensorOutcome& output = outcome_.tensors.at(index);
    const Comparison comparison =
        compare(output.tensor, expectation.tensor,
                tolerance_for(output.tensor.dtype, expectation.tensor, maker_.settings()));
    drop_expected_non_finite(findings_, output, expectation.tensor);
    if (comparison.wrong == 0) {
      result_->matches.push_back(tr("{} matches {}: largest error {:.2g} (tolerance: {})",
                                    "{} 与 {} 一致：最大误差 {:.2g}（容差：{}）", output.name,
                                    expectation.file.path, comparison.largest_error,
                                    to_text(comparison.tolerance)));
      return;
    }
    findings_.push_back(wrong_result(outcome_, index, comparison, expectation.file.path));
    describe_case(findings_.back(), maker_, case_, outcome_);
  }

  void complete_command(Finding& finding) const {
    if (finding.kind != Kind::WrongResult) return;
    for (const std::string& value : request_.all("--expect")) {
      finding.reproduce += " --expect " + shell_quote(value);
    }
    if (const auto file = request_.text("--reference")) {
      finding.reproduce += " --reference " + shell_quote(*file);
    }
    if (request_.has("--vary-tiling")) finding.reproduce += " --vary-tiling";
    if (!case_.check) finding.reproduce += " --no-check";
  }

  void describe_launch() {
    result_->soc = case_.platform.soc;
    result_->dtype = dtype_of(runner_->signature(), case_.combination);
    if (!case_.inputs.empty()) result_->shape = case_.inputs.front().shape;
    result_->checked = case_.check;
    result_->status = outcome_.status;
    result_->tiling = outcome_.tiling;
    result_->kernel_seconds = outcome_.kernel_seconds;
    for (const TensorOutcome& one : outcome_.tensors) {
      if (!one.output || outcome_.status == Status::Stopped) continue;
      result_->summaries.push_back({.name = one.name,
                                    .tensor = {one.tensor.dtype, one.tensor.shape},
                                    .summary = one.summary});
    }
    if (outcome_.tiling && case_.print_core >= outcome_.tiling->block_dim) {
      request_.on_note(tr("--print-core names a core that is not launched: the block dim is {}",
                          "--print-core 指定的核没有启动：block dim 为 {}",
                          outcome_.tiling->block_dim));
    }
  }

  void hand_over_outputs() {
    if (result_->exit() != Exit::Done || outcome_.status == Status::Stopped) {
      if (outputs_.empty()) return;
      request_.on_note(tr("no output file was written, because the run failed",
                          "运行失败，因此没有写出任何输出文件"));
      return;
    }
    write_outputs(outputs_, case_, outcome_);
    if (!request_.keep_outputs) return;
    for (TensorOutcome& tensor : outcome_.tensors) {
      if (tensor.output) result_->outputs.push_back({tensor.name, std::move(tensor.tensor)});
    }
  }

  const Request& request_;
  int64_t threads_;
  std::shared_ptr<Runner> runner_;
  CaseMaker maker_;
  Case case_;
  std::vector<OutputFile> outputs_;
  std::vector<Expectation> expectations_;
  Reference reference_;
  std::optional<std::string> saved_inputs_;
  Outcome outcome_;
  std::vector<Finding> findings_;
  std::unique_ptr<RunResult> result_ = std::make_unique<RunResult>();
};

}  // namespace

std::unique_ptr<Result> run(const Request& request) {
  for (const char* flag : {"--output", "--expect", "--no-check", "--reference", "--vary-tiling",
                           "--why", "--save-inputs"}) {
    if (request.has("--no-data") && request.has(flag)) {
      throw BadInput(tr("--no-data only checks addresses, so it cannot go with {}",
                        "--no-data 只检查地址，不能与 {} 同时使用", flag));
    }
  }
  if (request.has("--debug")) require_debugger();
  if (const auto program = program_of(request, "run"))
    return run_program_command(request, *program);
  return Run(request, settings_of(request)).run();
}

}  // namespace tilewright::commands
