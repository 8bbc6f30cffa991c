// tilewright run: one call of an operator, checked, with its outputs saved or compared.
#include <utility>

#include "base/text.h"
#include "cases/assumptions.h"
#include "cases/type_combinations.h"
#include "cases/verdict.h"
#include "commands/command.h"
#include "commands/operator.h"
#include "commands/run_result.h"
#include "oracle/compare.h"
#include "oracle/output_files.h"

namespace tilewright::commands {
namespace {

constexpr int kMostThreads = 1024;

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
    findings_ = findings_of(maker_, case_, outcome_);
    if (outcome_.status != Status::Stopped) {
      for (const Expectation& expectation : expectations_) verify(expectation);
    }
    for (Finding& finding : findings_) complete_command(finding);
    describe_launch();
    result_->set_findings(runner_, case_, std::move(findings_));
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
    case_.depth = request_.has("--no-data") ? Depth::Addresses : Depth::Data;
    case_.makes_up_values = request_.has("--no-data");
    case_.print = true;
    case_.keep_outputs = request_.keep_outputs || !outputs_.empty() || !expectations_.empty();
    case_.keep_trace = !expectations_.empty();
  }

  void fit_expectations() {
    Case probe = case_;
    probe.depth = Depth::Tiling;
    const std::vector<TensorOutcome> inferred = runner_->run(probe).tensors;
    for (Expectation& expectation : expectations_) {
      const auto& [file, tensor] = expectation;
      const size_t index = case_.inputs.size() + file.output;
      const TensorOutcome guess = index < inferred.size() ? inferred[index] : TensorOutcome{};
      fit_expectation(expectation, runner_->signature(), guess.tensor.shape, case_);
      if (guess.shape_source == ShapeSource::InferShape &&
          element_count(guess.tensor.shape) != element_count(tensor.shape)) {
        request_.on_note(tr("{0} takes the shape {1} from '{2}', though InferShape gives {3}",
                            "{0} 采用“{2}”的形状 {1}，而 InferShape 给出的是 {3}", guess.name,
                            to_text(tensor.shape), file.path, to_text(guess.tensor.shape)));
      }
    }
  }

  void verify(const Expectation& expectation) {
    const int index = static_cast<int>(case_.inputs.size()) + expectation.file.output;
    const TensorOutcome& output = outcome_.tensors.at(index);
    const Comparison comparison = compare(output.tensor, expectation.tensor,
                                          tolerance_of(output.tensor.dtype, maker_.settings()));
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
  Outcome outcome_;
  std::vector<Finding> findings_;
  std::unique_ptr<RunResult> result_ = std::make_unique<RunResult>();
};

}  // namespace

std::unique_ptr<Result> run(const Request& request) {
  for (const char* flag : {"--output", "--expect", "--no-check"}) {
    if (request.has("--no-data") && request.has(flag)) {
      throw BadInput(tr("--no-data only checks addresses, so it cannot go with {}",
                        "--no-data 只检查地址，不能与 {} 同时使用", flag));
    }
  }
  return Run(request, settings_of(request)).run();
}

}  // namespace tilewright::commands
