// The online judge's template as an operator.
#include "commands/run_kernel.h"

#include <algorithm>
#include <utility>

#include "pool/runner.h"
#include "programs/run_kernel_shapes.h"

namespace tilewright::commands {
namespace {

/// Each --dtype adds the combination in which it replaces a type of main's, wherever that stands.
void add_combinations(Signature& signature, const Settings& settings) {
  std::vector<Parameter*> tensors;
  for (auto* side : {&signature.inputs, &signature.outputs}) {
    for (Parameter& parameter : *side) tensors.push_back(&parameter);
  }
  for (const Named<DType>& wanted : settings.dtypes) {
    const auto named = std::ranges::find(tensors, wanted.name, &Parameter::name);
    const Parameter& guide = named != tensors.end() ? **named : *tensors[0];
    if (std::ranges::count(guide.dtypes, wanted.value) > 0) continue;
    const DType replaced = guide.dtypes[0];
    for (Parameter* tensor : tensors) {
      tensor->dtypes.push_back(tensor->dtypes[0] == replaced ? wanted.value : tensor->dtypes[0]);
    }
    ++signature.combinations;
  }
}

}  // namespace

Prose why_no_operator(const ProgramRun& run) {
  const std::optional<RunKernelCall>& call = run.program().run_kernel;
  if (!call)
    return tr("main ends before it calls run_kernel", "main 在调用 run_kernel 之前就结束了");
  if (!call->unknown_parameter.empty()) {
    return tr("the parameter {} of run_kernel is neither a single tensor nor a number",
              "run_kernel 的参数 {} 既不是单个张量，也不是数值", call->unknown_parameter);
  }
  if (!call->signature.outputs.empty()) return {};
  return tr("main takes back no output of run_kernel", "main 没有取回 run_kernel 的任何输出");
}

Settings operator_settings(const Request& request, const HostProgram& program,
                           const ProgramRun& run, bool sweeps) {
  const RunKernelCall& call = run.program().run_kernel.value();
  Settings settings = read_settings(program.settings.project.dir, request.flags);
  settings.project = run.runner->options();
  Signature signature = call.signature;
  signature.name = program.layout.name;
  signature.families = {std::string(find_soc(program.layout.soc).family)};
  if (!sweeps) settings.soc = program.layout.soc;
  add_combinations(signature, settings);

  const std::vector<std::string> patterns =
      programs::shape_patterns(call.input_shapes, call.output_shapes);
  const bool in_letters = sweeps || !settings.shapes.empty() || !settings.dims.empty();
  const size_t inputs = signature.inputs.size();
  // A shape for every input says nothing of the outputs, which then follow the first input.
  const bool for_all = std::ranges::count(settings.shapes, "", &Named<ShapePattern>::name) > 0;
  for (size_t i = 0; !for_all && i < patterns.size(); ++i) {
    const std::string& name =
        (i < inputs ? signature.inputs[i] : signature.outputs[i - inputs]).name;
    if (std::ranges::count(settings.declared_shapes, name, &Named<ShapePattern>::name) > 0)
      continue;
    const Shape& shape = i < inputs ? call.input_shapes[i] : call.output_shapes[i - inputs];
    settings.declared_shapes.push_back(
        {name, in_letters ? parse_shape_pattern(patterns[i]) : pattern_of(shape)});
  }
  settings.project.run_kernel = std::make_shared<Signature>(std::move(signature));
  return settings;
}

Settings run_kernel_settings(const Request& request, const HostProgram& program) {
  Request quiet = request;
  quiet.on_note = [](const Prose& /*note*/) {};
  const ProgramRun run = run_main(quiet, program, {}, false);
  if (const Prose cause = why_no_operator(run); !cause.empty()) {
    throw NoVerdict(Reason::NeedsShapes, tr("run_kernel cannot be given another case: {}",
                                            "无法让 run_kernel 运行其他用例：{}", cause));
  }
  return operator_settings(request, program, run, false);
}

}  // namespace tilewright::commands
