// Works out the values that the templates of a project need.
#include "generate/project.h"

#include <fmt/core.h>

#include <algorithm>

#include "generate/layout.h"
#include "generate/schedule.h"
#include "generate/templates.h"

namespace tilewright::generate {
namespace {

/// Each buffer of an input queue takes one of a core's eight events.
constexpr size_t kMostDoubleBufferedInputs = 4;

constexpr std::string_view kJsonTensor =
    R"({{"name": "{}", "param_type": "required", "format": ["ND", "ND", "ND"], "type": ["float", "fp16", "bf16"]}})";

/// `pattern` with each of `names` as its {0}, and `extra` as its {1}.
Lines each(const Lines& names, std::string_view pattern, const std::string& extra = "") {
  Lines lines;
  for (const std::string& name : names)
    lines.push_back(fmt::format(fmt::runtime(pattern), name, extra));
  return lines;
}

Lines operator+(Lines first, const Lines& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Lines only_if(bool condition, const Lines& lines) { return condition ? lines : Lines{}; }

Lines with_commas(Lines lines) {
  for (size_t i = 0; i + 1 < lines.size(); ++i) lines[i] += ',';
  return lines;
}

class Writer {
 public:
  Writer(const OperatorName& name, const Formula& formula)
      : name_(name),
        formula_(formula),
        schedule_(make_schedule(formula)),
        inputs_(formula.inputs),
        output_{formula.output},
        has_scratch_(!schedule_.library_calls.empty()) {
    for (int i = 0; i < schedule_.temporaries; ++i)
      temporaries_.push_back(fmt::format("temp{}", i));
    for (const Scalar& scalar : formula.scalars) scalars_.push_back(scalar.name);
    add_names();
    add_tiling_data();
    add_tiling_function();
    add_fields();
    add_declarations();
    add_kernel_setup();
    add_kernel_work();
    add_reference();
  }

  [[nodiscard]] const Values& values() const { return values_; }

 private:
  void add_names() {
    values_["Op"] = {name_.type};
    values_["op"] = {name_.file};
    values_["OP"] = {upper_case(name_.file)};
    values_["y"] = output_;
    values_["Y"] = {upper_case(formula_.output)};
    values_["formula"] = {formula_.output + " = " + to_text(formula_, formula_.root())};
  }

  void add_tiling_data() {
    values_["constants"] =
        each({name_.type}, inputs_.size() <= kMostDoubleBufferedInputs
                               ? "constexpr uint32_t k{0}Buffers = 2;  // In each queue, so that "
                                 "copies overlap the arithmetic."
                               : "constexpr uint32_t k{0}Buffers = 1;  // In each queue: a core "
                                 "takes eight input buffers.") +
        only_if(has_scratch_,
                each({name_.type},
                     "constexpr uint32_t k{0}ScratchBytes = 16 * 1024;  // For the math library."));
    Lines& fields = values_["fields"];
    for (const Field& field : schedule_.fields) {
      fields.push_back(fmt::format("float {};", field.name));
      if (formula_.nodes[field.node].op != Op::Scalar) {
        fields.insert(fields.end() - 1, "// " + to_text(formula_, field.node));
      }
    }
  }

  void add_tiling_function() {
    values_["input_count"] = {std::to_string(inputs_.size())};
    values_["tensor_count"] = {std::to_string(inputs_.size() + 1)};
    Lines& shape_check = values_["shape_check"] =
        only_if(inputs_.size() > 1, {"// The inputs are not broadcast."});
    for (size_t i = 1; i < inputs_.size(); ++i) {
      shape_check.push_back(fmt::format(
          "if (context->GetInputShape({})->GetStorageShape() != shape) return ge::GRAPH_FAILED;",
          i));
    }
    values_["more_buffers"] =
        only_if(!temporaries_.empty(),
                {fmt::format("planner.temps({}, sizeof(float));", temporaries_.size())}) +
        only_if(has_scratch_, {fmt::format("planner.reserve(k{}ScratchBytes);", name_.type)});
    values_["library_include"] = only_if(has_scratch_, {"#include \"tiling/tiling_api.h\""});
    Lines check = {"const ge::Shape tile({static_cast<int64_t>(result.plan.tile_length)});",
                   "uint32_t most_scratch = 0;", "uint32_t least_scratch = 0;"};
    for (const std::string& call : schedule_.library_calls) {
      check.push_back(fmt::format(
          "AscendC::Get{}MaxMinTmpSize(tile, sizeof(float), false, most_scratch, least_scratch);",
          call));
      check.push_back(
          fmt::format("if (least_scratch > k{}ScratchBytes) return ge::GRAPH_FAILED;", name_.type));
    }
    values_["scratch_check"] = only_if(has_scratch_, check + Lines{""});
  }

  /// The tiling function's statements that store the scalar terms.
  void add_fields() {
    Lines& definitions = values_["host_functions"];
    bool needs_cmath = false;
    const auto spell = [&](const Node& node) {
      if (node.op == Op::Scalar) return node.name + "_attr";
      if (node.op == Op::Constant) return double_text(node.value);
      needs_cmath = true;
      const std::string definition(node.function->host_definition);
      if (!definition.empty() && std::ranges::count(definitions, definition) == 0) {
        definitions.push_back(definition);
      }
      return std::string(node.function->host);
    };
    Lines reads;
    for (const std::string& name : scalars_) {
      reads.push_back(
          fmt::format("const float {}_attr = *context->GetAttrs()->GetAttrPointer<float>({});",
                      name, reads.size()));
    }
    for (const Field& field : schedule_.fields) {
      const std::string value = to_text(formula_, field.node, spell);
      reads.push_back(formula_.nodes[field.node].op == Op::Scalar
                          ? fmt::format("tiling->{} = {};", field.name, value)
                          : fmt::format("tiling->{} = static_cast<float>({});", field.name, value));
    }
    values_["set_fields"] = reads;
    values_["host_includes"] = only_if(needs_cmath, {"#include <cmath>", ""});
  }

  void add_declarations() {
    Lines& declarations = values_["declarations"] =
        each(inputs_, "Declare(Input(\"{0}\"));") + each(output_, "Declare(Output(\"{0}\"));");
    Lines attributes;
    Lines swept;
    for (const auto& [name, initial] : formula_.scalars) {
      const std::string value = float_text(initial);
      declarations.push_back(
          fmt::format("Attr(\"{}\").AttrType(OPTIONAL).Float({}F);", name, value));
      attributes.push_back(fmt::format(
          R"({{"name": "{}", "param_type": "optional", "type": "float", "default_value": {}}})",
          name, value));
      swept.push_back(fmt::format("# {} = [{}, -0.25]", name, value));
    }
    values_["json_inputs"] = with_commas(each(inputs_, kJsonTensor));
    values_["json_output"] = each(output_, kJsonTensor);
    values_["json_attributes"] = with_commas(attributes);
    values_["swept_attributes"] =
        only_if(!swept.empty(),
                Lines{"", "# To check several values of an attribute:", "# [attr]"} + swept);
  }

  void add_kernel_setup() {
    const Lines tensors = inputs_ + output_;
    values_["addresses"] = each(tensors, "GM_ADDR {0}_gm");
    values_["address_names"] = each(tensors, "{0}_gm");
    values_["globals"] = each(tensors, "{0}_gm_");
    values_["input_queues"] = each(inputs_, "{0}_queue_");
    values_["buffers"] = each(tensors, "{0}_wide_") + each(temporaries_, "{0}_buffer_") +
                         only_if(has_scratch_, {"scratch_buffer_"});
    values_["set_global"] =
        each(tensors, "{0}_gm_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>({0}_gm), length);");
    values_["init_buffers"] =
        each(tensors, "pipe.InitBuffer({0}_queue_, k{1}Buffers, tile_length * sizeof(T));",
             name_.type) +
        each(temporaries_, "pipe.InitBuffer({0}_buffer_, tile_length * sizeof(float));") +
        only_if(has_scratch_,
                each({name_.type}, "pipe.InitBuffer(scratch_buffer_, k{0}ScratchBytes);"));
    values_["init_wide"] =
        each(tensors, "pipe.InitBuffer({0}_wide_, tile_length * sizeof(float));");
  }

  void add_kernel_work() {
    const Lines tensors = output_ + inputs_;
    values_["copy_in"] = each(inputs_, "CopyIn({0}_queue_, {0}_gm_[tile.offset], count);");
    values_["dequeue"] = each(inputs_, "LocalTensor<T> {0}_tile = {0}_queue_.DeQue<T>();");
    values_["widen"] =
        each(inputs_ + output_, "LocalTensor<float> {0}_wide = {0}_wide_.Get<float>();") +
        each(inputs_, "Cast({0}_wide, {0}_tile, RoundMode::CAST_NONE, count);");
    values_["wide_tiles"] = each(tensors, "{0}_wide");
    values_["tiles"] = each(tensors, "{0}_tile");
    values_["free"] = each(inputs_, "{0}_queue_.FreeTensor({0}_tile);");
    for (const std::string& name : tensors) {
      values_["formula_parameters"].push_back("const LocalTensor<float>& " + variable_name(name));
    }
    values_["statements"] =
        each(temporaries_, "LocalTensor<float> {0} = {0}_buffer_.Get<float>();") +
        only_if(has_scratch_, {"LocalTensor<uint8_t> scratch = scratch_buffer_.Get<uint8_t>();"}) +
        commented_statements();
  }

  /// A comment that would not fit its line is left out.
  [[nodiscard]] Lines commented_statements() const {
    size_t widest = 0;
    for (const Statement& statement : schedule_.statements)
      widest = std::max(widest, statement.code.size());
    Lines lines;
    for (const auto& [code, comment] : schedule_.statements) {
      const std::string line = fmt::format("{:<{}}  // {}", code, widest, comment);
      lines.push_back(comment.empty() || line.size() + 4 > kColumns ? code : line);
    }
    return lines;
  }

  /// Whether a part that is not exact feeds something that can magnify its last bit.
  [[nodiscard]] bool is_sensitive() const {
    std::vector<bool> inexact;
    for (const Node& node : formula_.nodes) {
      const bool fed =
          (node.left >= 0 && inexact[node.left]) || (node.right >= 0 && inexact[node.right]);
      const bool scales = node.op == Op::Multiply || node.op == Op::Divide || node.op == Op::Negate;
      if (fed && !scales && node.has_input) return true;
      // The host and NumPy work out terms without tensors in different precisions.
      const bool term = !node.has_input && node.left >= 0 && node.op != Op::Negate;
      inexact.push_back(fed || term || (node.op == Op::Call && !node.function->exact));
    }
    return false;
  }

  void add_reference() {
    Lines& definitions = values_["python_functions"];
    bool needs_math = false;
    const auto spell = [&](const Node& node) {
      if (node.op == Op::Constant) return double_text(node.value);
      if (node.op != Op::Call) return node.name;
      const std::string definition = fmt::format("{}\n", node.function->numpy_definition);
      if (definition.size() > 1 && std::ranges::count(definitions, definition) == 0) {
        definitions.push_back(definition);
      }
      needs_math = needs_math || definition.find("math.") != std::string::npos;
      // A float64 of NumPy's would widen all that it touches, where one of Python's does not.
      const bool constant = !node.has_input && !node.has_scalar;
      return fmt::format("{}{}", constant ? "float(" : "", node.function->numpy);
    };
    values_["python_formula"] = {to_text(formula_, formula_.root(), spell)};
    values_["python_imports"] = only_if(needs_math, {"import math", ""});
    values_["python_arguments"] = inputs_ + scalars_;
    Lines& parameters = values_["python_parameters"] = inputs_;
    for (const auto& [name, initial] : formula_.scalars) {
      parameters.push_back(fmt::format("{}={}", name, float_text(initial)));
    }
    values_["python_evaluate"] = {
        std::string(is_sensitive() ? kEvaluateWithCare : kEvaluateExactly)};
  }

  const OperatorName& name_;
  const Formula& formula_;
  Schedule schedule_;
  Lines inputs_;
  Lines output_;
  Lines scalars_;
  Lines temporaries_;
  bool has_scratch_;
  Values values_;
};

}  // namespace

std::vector<File> project_files(const OperatorName& name, const Formula& formula,
                                const std::string& planner) {
  const Values values = Writer(name, formula).values();
  return {
      {"op_host/" + name.file + ".cpp", fold_cpp(fill(kHostTemplate, values))},
      {"op_kernel/" + name.file + ".cpp", fold_cpp(fill(kKernelTemplate, values))},
      {"op_kernel/" + name.file + "_tiling.h", fold_cpp(fill(kTilingTemplate, values))},
      {"op_kernel/planner.h", planner},
      {name.file + ".json", fill(kJsonTemplate, values)},
      {"reference.py", fill(kReferenceTemplate, values)},
      {"tilewright.toml", fill(kSettingsTemplate, values)},
  };
}

}  // namespace tilewright::generate
