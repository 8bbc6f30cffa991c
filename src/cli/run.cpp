// tilewright run: one call of an operator, checked, with its outputs saved or compared.
#include <fmt/core.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "cases/columns.h"
#include "cases/verdict.h"
#include "cli/operator_options.h"
#include "cli/output.h"
#include "oracle/compare.h"
#include "oracle/output_files.h"
#include "pool/runner.h"
#include "report/escape.h"
#include "report/json.h"
#include "sweep/doubts.h"

namespace tilewright::cli {
namespace {

constexpr int kMostThreads = 1024;

class Run {
 public:
  Run(const Arguments& arguments, const Settings& settings)
      : arguments_(arguments),
        threads_(arguments.number("--threads", 1, kMostThreads).value_or(available_cpus())),
        runner_(settings.project),
        maker_(settings, runner_.signature()),
        case_(maker_.single()) {}

  Exit run() {
    prepare();
    outcome_ = runner_.run(case_);
    require_verdict(maker_, case_, outcome_);
    doubt_output_shapes(runner_, case_, outcome_);
    doubt_seeded_indices(runner_, case_, outcome_);
    findings_ = findings_of(maker_, case_, outcome_);
    if (outcome_.status != Status::Stopped) {
      for (const Expectation& expectation : expectations_) verify(expectation);
    }
    for (Finding& finding : findings_) complete_command(finding);

    const Exit exit = differs_ ? Exit::Fault : exit_of(findings_);
    if (exit == Exit::Done && outcome_.status != Status::Stopped) {
      write_outputs(outputs_, case_, outcome_);
    } else if (!outputs_.empty()) {
      print_note("no output file was written, because the run failed");
    }
    arguments_.json() ? print_as_json() : print_as_text();
    return exit;
  }

 private:
  void prepare() {
    const Signature& signature = runner_.signature();
    const auto files = [&](const std::string& flag) {
      return output_files(flag, arguments_.all(flag), signature, case_);
    };
    files("--output");  // Either flag may lengthen a list of outputs, which moves the later ones.
    expectations_ = read_expectations(files("--expect"), signature, maker_.columns(), case_);
    if (!expectations_.empty()) fit_expectations();
    outputs_ = files("--output");
    require_writable(outputs_, signature, case_);

    case_.threads = static_cast<int>(threads_);
    case_.check = !arguments_.has("--no-check");
    case_.depth = arguments_.has("--no-data") ? Depth::Addresses : Depth::Data;
    case_.print = true;
    case_.keep_outputs = !outputs_.empty() || !expectations_.empty();
    case_.keep_trace = !expectations_.empty();
  }

  void fit_expectations() {
    Case probe = case_;
    probe.depth = Depth::Tiling;
    const std::vector<TensorOutcome> inferred = runner_.run(probe).tensors;
    for (Expectation& expectation : expectations_) {
      const auto& [file, tensor] = expectation;
      const size_t index = case_.inputs.size() + file.output;
      const TensorOutcome guess = index < inferred.size() ? inferred[index] : TensorOutcome{};
      fit_expectation(expectation, runner_.signature(), guess.tensor.shape, case_);
      if (guess.shape_source == ShapeSource::InferShape &&
          element_count(guess.tensor.shape) != element_count(tensor.shape)) {
        print_note(fmt::format("{} takes the shape {} from '{}', though InferShape gives {}",
                               guess.name, to_text(tensor.shape), file.path,
                               to_text(guess.tensor.shape)));
      }
    }
  }

  void verify(const Expectation& expectation) {
    const int index = static_cast<int>(case_.inputs.size()) + expectation.file.output;
    const TensorOutcome& output = outcome_.tensors.at(index);
    const Comparison comparison = compare(output.tensor, expectation.tensor,
                                          tolerance_of(output.tensor.dtype, maker_.settings()));
    if (comparison.wrong == 0) {
      matches_.push_back(fmt::format("{} matches {}: largest error {:.2g} (tolerance: {})",
                                     output.name, expectation.file.path, comparison.largest_error,
                                     to_text(comparison.tolerance)));
      return;
    }
    differs_ = true;
    findings_.push_back(wrong_result(outcome_, index, comparison, expectation.file.path));
    describe_case(findings_.back(), maker_, case_, outcome_);
  }

  void complete_command(Finding& finding) const {
    if (finding.kind != Kind::WrongResult) return;
    for (const std::string& value : arguments_.all("--expect")) {
      finding.reproduce += " --expect " + shell_quote(value);
    }
    if (!case_.check) finding.reproduce += " --no-check";
  }

  void print_as_json() const {
    const Tiling tiling = outcome_.tiling.value_or(Tiling{});
    print_json({{"operator", runner_.signature().name},
                {"soc", case_.platform.soc},
                {"block_dim", tiling.block_dim},
                {"tiling_key", tiling.key},
                {"kernel_seconds", outcome_.kernel_seconds},
                {"findings", findings_json(findings_, maker_.settings().project.dir)}});
  }

  [[nodiscard]] std::string launch_text() const {
    if (outcome_.status == Status::Empty) return "every output is empty, so nothing is launched";
    if (!outcome_.tiling) return "not launched";
    return fmt::format("{}, tiling key {}, {}", count_of(outcome_.tiling->block_dim, "core"),
                       outcome_.tiling->key,
                       outcome_.status == Status::Stopped
                           ? "stopped by a fault"
                           : fmt::format("{:.1f} ms on this CPU", outcome_.kernel_seconds * 1e3));
  }

  void print_as_text() const {
    const Signature& signature = runner_.signature();
    const std::string shape =
        case_.inputs.empty() ? "" : " " + to_text(case_.inputs.front().shape.value());
    std::vector<std::string> lines = {
        fmt::format("{} on {}, {}{}: {}", signature.name, case_.platform.soc,
                    name_of(dtype_of(signature, case_.column)), shape, launch_text())};
    lines.insert(lines.end(), matches_.begin(), matches_.end());
    lines.push_back(findings_tally(findings_) + (case_.check ? "" : " (checks were off)"));
    fmt::print("{}{}\n",
               findings_text(findings_, maker_.settings().project.dir, colour_for(STDOUT_FILENO)),
               printable_lines(join(lines, "\n")));
  }

  const Arguments& arguments_;
  int64_t threads_;
  Runner runner_;
  CaseMaker maker_;
  Case case_;
  std::vector<OutputFile> outputs_;
  std::vector<Expectation> expectations_;
  Outcome outcome_;
  std::vector<Finding> findings_;
  std::vector<std::string> matches_;
  bool differs_ = false;
};

Exit run(const Arguments& arguments) {
  for (const char* flag : {"--output", "--expect", "--no-check"}) {
    if (arguments.has("--no-data") && arguments.has(flag)) {
      throw BadInput(fmt::format("--no-data only checks addresses, so it cannot go with {}", flag));
    }
  }
  return Run(arguments, settings_of(arguments)).run();
}

Command describe() {
  return {
      "run",
      "Run an operator once on virtual cores, and check what it does",
      "tilewright run operators/addcdiv --shape 8,2049 --dtype float16\n"
      "tilewright run AddCustom --input x=x.npy --input y=y.npy --expect z=golden.npy",
      operator_options({
          {"--output", "NAME=FILE", "Save an output, if the run succeeds: .npy, or else raw", true},
          {"--expect", "NAME=FILE", "Compare an output with a file", true},
          {"--no-check", "", "Run without looking for faults, which is faster"},
          {"--no-data", "", "Check addresses alone, for tensors too large for memory"},
          {"--threads", "N", "The threads that share the cores (default: one for each CPU)"},
      }),
      run,
      3,
  };
}

const Registration kRun(describe);

}  // namespace
}  // namespace tilewright::cli
