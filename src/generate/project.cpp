// Puts a project together, and writes its description and its settings.
#include "generate/project.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "generate/parts.h"

namespace tilewright::generate {
namespace {

constexpr std::string_view kJsonTemplate = R"([
  {
    "op": "@Op@",
    "language": "cpp",
    "input_desc": [
      @inputs@
    ],
    "output_desc": [
      @output@
    ],
    "attr": [
      @attributes@
    ]
  }
]
)";

constexpr std::string_view kSettingsTemplate =
    R"(# Defaults for Tilewright's commands on @Op@. Flags come first.

@shapes@

# To narrow a letter's values:
# [dim]
# n = "8..4096:8"
@attributes@
)";

Lines with_commas(Lines lines) {
  for (size_t i = 0; i + 1 < lines.size(); ++i) lines[i] += ',';
  return lines;
}

std::string json_description(const Description& op) {
  Lines types;
  for (const DType dtype : op.target.dtypes)
    types.push_back(fmt::format("\"{}\"", names_of(dtype).json));
  const std::string lists =
      fmt::format(R"("format": [{}], "type": [{}])", join(Lines(types.size(), "\"ND\""), ", "),
                  join(types, ", "));
  constexpr std::string_view kTensor = R"({{"name": "{}", "param_type": "required", {}}})";
  Lines attributes;
  for (const auto& [name, initial] : op.formula.scalars) {
    attributes.push_back(fmt::format(
        R"({{"name": "{}", "param_type": "optional", "type": "float", "default_value": {}}})", name,
        float_text(initial)));
  }
  Values values = op.names();
  values["inputs"] = with_commas(each(op.formula.inputs, kTensor, lists));
  values["output"] = each({op.formula.output}, kTensor, lists);
  values["attributes"] = with_commas(attributes);
  return fill(kJsonTemplate, values);
}

/// The inputs that a reduction works on, or else the first.
std::set<std::string> main_inputs(const Formula& formula) {
  std::set<int> reduced;
  std::set<std::string> names;
  for (int index = formula.root; index >= 0; --index) {
    const Node& node = formula.nodes[index];
    if (!node.is_reduction() && !reduced.contains(index)) continue;
    reduced.insert(node.operands.begin(), node.operands.end());
    if (node.op == Op::Input) names.insert(node.name);
  }
  return names.empty() ? std::set{formula.inputs[0]} : names;
}

Lines swept_shapes(const Description& op) {
  if (!op.uses_rows()) {
    return {
        R"(# Every input has this shape, and check sweeps its letters. "m,n" would sweep two dimensions.)",
        R"(shape = "n")"};
  }
  const int64_t axis = op.target.axis;
  const auto rank = static_cast<size_t>(std::max<int64_t>({2, axis + 1, -axis}));
  constexpr std::string_view kLetters = "g,h,i,j,k,l,m,n";
  const std::string whole(kLetters.substr(kLetters.size() + 1 - 2 * rank));
  if (!op.target.broadcast) {
    return {"# Every input has this shape, and check sweeps its letters.",
            fmt::format("shape = \"{}\"", whole)};
  }
  const Lines smaller = {"n", whole.substr(0, whole.size() - 1) + "1", "1"};
  const std::set<std::string> main = main_inputs(op.formula);
  Lines lines = {
      "# check sweeps the letters. The operator takes any shapes that broadcast: give those of "
      "your use.",
      "[shape]"};
  size_t others = 0;
  for (const std::string& name : op.formula.inputs) {
    // Beside a reduction, the other inputs are usually weights, such as gamma and beta.
    const bool is_whole = main.contains(name) &&
                          (main.size() < op.formula.inputs.size() || name == op.formula.inputs[0]);
    const size_t turn = is_whole || op.formula.reduces() ? 0 : others++ % smaller.size();
    lines.push_back(fmt::format("{} = \"{}\"", name, is_whole ? whole : smaller[turn]));
  }
  return lines;
}

std::string settings(const Description& op) {
  Lines swept;
  for (const auto& [name, initial] : op.formula.scalars) {
    swept.push_back(fmt::format("# {} = [{}, -0.25]", name, float_text(initial)));
  }
  Values values = op.names();
  values["shapes"] = swept_shapes(op);
  values["attributes"] = only_if(
      !swept.empty(), Lines{"", "# To check several values of an attribute:", "# [attr]"} + swept);
  return fill(kSettingsTemplate, values);
}

Lines headers_of(const Description& op) {
  return Lines{"planner.h"} + only_if(op.uses_rows(), {"rows.h", "row_planner.h"}) +
         only_if(op.target.broadcast, {"broadcast.h"}) +
         only_if(op.uses_rows(), {"tile_ops.h", "tile_copy.h"}) +
         only_if(op.formula.reduces(), {"reducer.h"}) +
         only_if(op.uses_rows() || op.target.has_integers(), {"convert.h"});
}

}  // namespace

Lines Description::temporaries() const {
  Lines names;
  for (int i = 0; i < schedule.temporaries; ++i) names.push_back(fmt::format("temp{}", i));
  return names;
}

Values Description::names() const {
  return {{"Op", {name.type}},
          {"op", {name.file}},
          {"OP", {upper_case(name.file)}},
          {"y", {formula.output}},
          {"Y", {upper_case(formula.output)}},
          {"formula", {formula.output + " = " + to_text(formula, formula.root)}}};
}

TypeNames names_of(DType dtype) {
  if (dtype == DType::Float32) return {"float", "ge::DT_FLOAT"};
  if (dtype == DType::Float16) return {"fp16", "ge::DT_FLOAT16"};
  if (dtype == DType::BFloat16) return {"bf16", "ge::DT_BF16"};
  return {std::string(name_of(dtype)), "ge::DT_" + upper_case(name_of(dtype))};
}

std::vector<File> project_files(const OperatorName& name, const Formula& formula,
                                const Target& target, const HeaderReader& read_header) {
  const Description op{name, formula, target, make_schedule(formula, target)};
  std::vector<File> files = {{"op_host/" + name.file + ".cpp", fold_cpp(host_source(op))},
                             {"op_kernel/" + name.file + ".cpp", fold_cpp(kernel_source(op))},
                             {"op_kernel/" + name.file + "_tiling.h", fold_cpp(tiling_header(op))}};
  for (const std::string& header : headers_of(op))
    files.push_back({"op_kernel/" + header, read_header(header)});
  files.push_back({name.file + ".json", json_description(op)});
  files.push_back({"reference.py", reference_source(op)});
  files.push_back({"tilewright.toml", settings(op)});
  return files;
}

}  // namespace tilewright::generate
