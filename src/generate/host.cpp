// Writes a project's host side.
#include <fmt/core.h>

#include <algorithm>

#include "generate/parts.h"

namespace tilewright::generate {
namespace {

constexpr std::string_view kHostTemplate = R"(// The host side of @Op@: @formula@
@standard_includes@

#include "../op_kernel/@op@_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
@library_include@

@axis@
namespace optiling {

@functions@
static ge::graphStatus Refuse(const char* reason) {
  std::fprintf(stderr, "@Op@: %s\n", reason);
  return ge::GRAPH_FAILED;
}

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  @shapes@
  const ge::DataType type = context->GetInputDesc(0)->GetDataType();
  const auto element_bytes = static_cast<uint64_t>(ge::GetSizeByDataType(type));

  // The kernel's buffers.
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  tilewright::@Row@Planner planner(tilewright::chip_of(platform));
  @buffers@
  const tilewright::@Row@PlanResult result = planner.automatic(@planned@);
  if (result.error != nullptr) return Refuse(result.error);

  @scratch_check@
  auto* tiling = context->GetTilingData<@Op@TilingData>();
  if (tiling == nullptr) return Refuse("there is no room for the tiling data");
  tiling->plan = result.plan;
  @set_fields@
  context->SetBlockDim(result.plan.cores);
  @workspace@
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ge {

static graphStatus InferShape(gert::InferShapeContext* context) {
  @infer_shape@
  return GRAPH_SUCCESS;
}

static graphStatus InferDataType(gert::InferDataTypeContext* context) {
  return context->SetOutputDataType(0, context->GetInputDataType(0));
}

}  // namespace ge

namespace ops {

class @Op@ : public OpDef {
 public:
  explicit @Op@(const char* name) : OpDef(name) {
    @declarations@
    SetInferShape(ge::InferShape).SetInferDataType(ge::InferDataType);
    AICore().SetTiling(optiling::TilingFunc);
    @configs@
  }

 private:
  static void Declare(OpParamDef& tensor) {
    tensor.ParamType(REQUIRED)
        .DataType({@types@})
        .Format({@formats@})
        .UnknownShapeFormat({@formats@});
  }
};

OP_ADD(@Op@);

}  // namespace ops
)";

std::string input_shape(size_t index) {
  return fmt::format("context->GetInputShape({})->GetStorageShape()", index);
}

Lines read_shapes(const Description& op) {
  const Lines& inputs = op.formula.inputs;
  if (op.target.broadcast) {
    Lines lines = {"tilewright::BroadcastShapes shapes;"};
    for (size_t i = 0; i < inputs.size(); ++i)
      lines.push_back(fmt::format("shapes.add({});", input_shape(i)));
    return lines + only_if(op.formula.reduces(), {"shapes.reduce(kAxis);"});
  }
  Lines lines = {fmt::format("const gert::Shape& shape = {};", input_shape(0))};
  for (size_t i = 1; i < inputs.size(); ++i) {
    lines = lines + Lines{fmt::format("if ({} != shape) {{", input_shape(i)),
                          fmt::format(R"(  return Refuse("{} must have the shape of {}");)",
                                      inputs[i], inputs[0]),
                          "}"};
  }
  return lines +
         only_if(op.formula.reduces(),
                 {"const tilewright::RowShape rows = tilewright::reduction_of(shape, kAxis);"});
}

Lines row_buffers(const Description& op) {
  const std::string buffers = "k" + op.name.type + "Buffers";
  const auto reductions = std::ranges::count_if(op.formula.nodes, &Node::is_reduction);
  const std::string partials = fmt::format("planner.partials({}, sizeof(float));", reductions);
  Lines lines = {fmt::format(op.formula.has_reduced_output()
                                 ? fmt::runtime("planner.results({}, element_bytes);")
                                 : fmt::runtime("planner.outputs(1, element_bytes, {});"),
                             buffers),
                 fmt::format("planner.temps({}, sizeof(float));",
                             op.formula.inputs.size() + op.schedule.temporaries),
                 "planner.per_row(256).most_pitch_blocks(65535);  // As tile_ops.h says."};
  if (op.formula.reduces()) {
    lines.push_back(
        fmt::format("planner.results({} + 1, sizeof(float));  // One is the Reducer's own.",
                    op.schedule.lines()));
  }
  if (!op.shares_lines()) return lines;
  if (!op.target.has_310b()) return lines + Lines{partials};
  return lines +
         Lines{"if (platform.GetSocVersion() != platform_ascendc::SocVersion::ASCEND310B) {",
               "  " + partials, "}"};
}

Lines flat_buffers(const Description& op) {
  const bool int32_is_wide = !op.target.has(DType::Int32) || !op.schedule.integers.empty();
  return Lines{fmt::format("planner.outputs(1, element_bytes, k{}Buffers);", op.name.type),
               fmt::format("planner.temps({} ? 0 : {}, sizeof(float));  // Each tile, converted.",
                           int32_is_wide ? "element_bytes == 4" : "type == ge::DT_FLOAT",
                           op.tensors().size())} +
         only_if(op.schedule.temporaries > 0,
                 {fmt::format("planner.temps({}, sizeof(float));", op.schedule.temporaries)}) +
         only_if(op.schedule.compares, {"planner.align(64);  // Compare takes whole repeats."});
}

Lines declare_buffers(const Description& op) {
  return Lines{fmt::format("planner.inputs({}, element_bytes, k{}Buffers);",
                           op.formula.inputs.size(), op.name.type)} +
         (op.uses_rows() ? row_buffers(op) : flat_buffers(op)) +
         only_if(op.target.has(DType::Int8), {"planner.temps(type == ge::DT_INT8 ? 1 : 0, 2);  // "
                                              "int8 is converted by way of float16."}) +
         only_if(op.schedule.compares, each({op.name.type}, "planner.reserve(k{}MaskBytes);")) +
         only_if(op.has_scratch(), each({op.name.type}, "planner.reserve(k{}ScratchBytes);"));
}

Lines check_scratch(const Description& op) {
  Lines lines = {"const ge::Shape tile({static_cast<int64_t>(result.plan.tile_length)});",
                 "uint32_t most = 0;", "uint32_t least = 0;"};
  for (const std::string& call : op.schedule.library_calls) {
    lines.push_back(
        fmt::format("AscendC::Get{}MaxMinTmpSize({}, sizeof(float), false, most, least);", call,
                    call == "Power" ? "tile, tile, false" : "tile"));
    lines.push_back(
        fmt::format(R"(if (least > k{}ScratchBytes) return Refuse("{} needs more scratch space");)",
                    op.name.type, call));
  }
  return only_if(op.has_scratch(), lines + Lines{""});
}

/// The statements that store the scalar terms, and the functions and headers that they need.
void add_fields(const Description& op, Values& values) {
  Lines& definitions = values["functions"];
  bool needs_cmath = false;
  const auto spell = [&](const Node& node) -> std::string {
    if (node.op == Op::Scalar) return node.name + "_attr";
    if (node.op == Op::Constant) return double_text(node.value);
    if (row_of(node.op).is_operator()) return "";
    needs_cmath = true;
    std::string definition(node.op == Op::Call ? node.function->host_definition : "");
    if (node.op == Op::Where)
      definition =
          "static double WhereOf(bool holds, double a, double b) { return holds ? a : b; }\n";
    if (!definition.empty() && std::ranges::count(definitions, definition) == 0)
      definitions.push_back(definition);
    return node.op == Op::Call ? std::string(node.function->host) + "({})"
                               : std::string(row_of(node.op).host);
  };
  Lines& lines = values["set_fields"];
  if (op.target.broadcast) {
    for (const std::string& name : op.formula.inputs) {
      lines.push_back(
          fmt::format("tiling->strides.{} = shapes.input({});", variable_name(name), lines.size()));
    }
    lines.push_back(fmt::format("tiling->strides.{} = shapes.{}();",
                                variable_name(op.formula.output),
                                op.formula.has_reduced_output() ? "results" : "output"));
  }
  if (op.formula.has(Op::Mean))
    lines.emplace_back("tiling->line_length = static_cast<float>(result.plan.pieces.length);");
  int attribute = 0;
  for (const Scalar& scalar : op.formula.scalars) {
    lines.push_back(
        fmt::format("const float {}_attr = *context->GetAttrs()->GetAttrPointer<float>({});",
                    scalar.name, attribute++));
  }
  for (const Field& field : op.schedule.fields) {
    const std::string value = to_text(op.formula, field.node, spell);
    lines.push_back(op.formula.nodes[field.node].op == Op::Scalar
                        ? fmt::format("tiling->{} = {};", field.name, value)
                        : fmt::format("tiling->{} = static_cast<float>({});", field.name, value));
  }
  values["standard_includes"] =
      only_if(needs_cmath, {"#include <cmath>"}) + Lines{"#include <cstdio>"};
}

Lines set_workspace(const Description& op) {
  return Lines{"context->GetWorkspaceSizes(1)[0] = 0;"} +
         only_if(op.shares_lines(),
                 {"if (result.workspace_bytes != 0) {",
                  "  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + "
                  "result.workspace_bytes;",
                  "  context->SetScheduleMode(1);  // SyncAll needs all the cores at once.", "}"});
}

Lines infer_shape(const Description& op) {
  if (!op.target.broadcast && !op.formula.has_reduced_output())
    return {"*context->GetOutputShape(0) = *context->GetInputShape(0);"};
  Lines lines = {"gert::Shape& shape = *context->GetOutputShape(0);",
                 "shape = *context->GetInputShape(0);"};
  for (size_t i = 1; op.target.broadcast && i < op.formula.inputs.size(); ++i) {
    lines.push_back(fmt::format(
        "if (!tilewright::broadcast_into(shape, *context->GetInputShape({}))) return GRAPH_FAILED;",
        i));
  }
  const bool from_end = op.target.axis < 0;
  return lines + only_if(op.formula.has_reduced_output(),
                         {"const auto rank = static_cast<int64_t>(shape.GetDimNum());",
                          fmt::format("if ({}) return GRAPH_FAILED;",
                                      from_end ? "rank + kAxis < 0" : "kAxis >= rank"),
                          fmt::format("shape.SetDim(static_cast<size_t>({}), 1);",
                                      from_end ? "rank + kAxis" : "kAxis")});
}

void add_declarations(const Description& op, Values& values) {
  Lines& declarations = values["declarations"] =
      each(op.formula.inputs, "Declare(Input(\"{0}\"));") +
      each({op.formula.output}, "Declare(Output(\"{0}\"));");
  for (const auto& [name, initial] : op.formula.scalars) {
    declarations.push_back(
        fmt::format("Attr(\"{}\").AttrType(OPTIONAL).Float({}F);", name, float_text(initial)));
  }
  values["configs"] = each(op.target.families, "AICore().AddConfig(\"{0}\");");
  for (const DType dtype : op.target.dtypes) {
    values["types"].push_back(names_of(dtype).host);
    values["formats"].emplace_back("ge::FORMAT_ND");
  }
}

}  // namespace

std::string host_source(const Description& op) {
  Values values = op.names();
  values["library_include"] = only_if(op.has_scratch(), {"#include \"tiling/tiling_api.h\""});
  values["axis"] = only_if(
      op.formula.reduces(),
      {fmt::format("constexpr int64_t kAxis = {};  // The axis that is reduced. The last is -1.",
                   op.target.axis),
       ""});
  values["shapes"] = read_shapes(op);
  values["Row"] = {op.uses_rows() ? "Row" : ""};
  values["buffers"] = declare_buffers(op);
  values["planned"] = {op.target.broadcast ? "shapes.rows()"
                       : op.uses_rows()    ? "rows"
                                           : "shape.GetShapeSize()"};
  values["scratch_check"] = check_scratch(op);
  values["workspace"] = set_workspace(op);
  values["infer_shape"] = infer_shape(op);
  add_fields(op, values);
  add_declarations(op, values);
  return fill(kHostTemplate, values);
}

}  // namespace tilewright::generate
