// Writes the class of a kernel that walks rows.
#include <fmt/format.h>

#include "generate/kernel.h"

namespace tilewright::generate {
namespace {

constexpr std::string_view kRowsTemplate =
    R"(  __aicore__ inline void Init(@init_parameters@, TPipe& pipe) {
    // These are the buffers that the tiling function declares to the planner.
    const tilewright::RowPlan& plan = tiling_.plan;
    ops_.Init(pipe, plan);
    @init_buffers@
  }

  @types@
  __aicore__ inline void Process() {
    @loops@
    @finish@
  }

 private:
  @functions@
  const @Op@TilingData& tiling_;
  tilewright::TileOps<T> ops_;
  tilewright::TileInput<T> @inputs@;
  tilewright::TileOutput<T> @y@_output_;
  @reducer@
  TBuf<TPosition::VECCALC> @buffers@;
)";

constexpr std::string_view kLineValues =
    R"(/// A buffer with a value for each line: each row, or each column, that is reduced.
template <typename Wide>
__aicore__ inline LocalTensor<Wide> LineValues(uint32_t index) {
  return lines_buffer_.Get<Wide>()[index * tiling_.plan.results_length];
}

)";

Lines either(const std::string& condition, const Lines& first, const Lines& second) {
  return Lines{condition + " {"} + indented(first) + Lines{"} else {"} + indented(second) +
         Lines{"}"};
}

/// The kernel's functions for one arithmetic.
struct RowFunctions {
  const Bodies& bodies;
  std::string wide;
  std::string name;

  [[nodiscard]] Lines loops() const {
    const auto loop = [](std::string_view item, std::string_view range, const std::string& call) {
      return Lines{
          fmt::format("for (const tilewright::{} : tilewright::{}(tiling_.plan, GetBlockIdx())) {{",
                      item, range),
          "  " + call, "}"};
    };
    Lines tiles = loop("RowTile tile", "tiles_of", name + "(tile);");
    Lines bands = loop("Band band", "bands_of", name + "InPasses(band);");
    if (bodies.in_passes.empty()) return tiles;
    if (bodies.one_pass.empty()) return bands;
    return either("if (tilewright::has_whole_lines(tiling_.plan))", tiles, bands);
  }

  [[nodiscard]] Lines definitions(const Description& op) const {
    const auto& [one_pass, in_passes] = bodies;
    return member_function(
               op, one_pass, wide,
               only_if(op.formula.reduces(),
                       {"/// For a tile that holds the reduced axis from end to end."}) +
                   each({name}, "__aicore__ inline void {0}(const tilewright::RowTile& tile) {{"),
               only_if(one_pass.uses("count"), {"const uint32_t count = tile.count();"}) +
                   only_if(one_pass.uses("lines"), {"const uint32_t lines = tile.results();"})) +
           member_function(
               op, in_passes, wide,
               Lines{"/// The reduced axis may come in pieces, and other cores may have some of "
                     "them."} +
                   each({name},
                        "__aicore__ inline void {0}InPasses(const tilewright::Band& band) {{"),
               only_if(in_passes.uses("lines"), {"const uint32_t lines = band.results();"}));
  }
};

}  // namespace

Lines row_members(const Description& op, Values values) {
  const Lines& inputs = op.formula.inputs;
  const bool reduces = op.formula.reduces();
  values["init_parameters"] = values["addresses"] + only_if(reduces, {"GM_ADDR workspace"});
  values["init_buffers"] =
      each(inputs, "{0}_input_.Init({0}_gm, pipe, k{1}Buffers, plan.tile_length, ops_);",
           op.name.type) +
      Lines{fmt::format("{0}_output_.Init({0}_gm, pipe, k{1}Buffers, plan.{2}, ops_);",
                        op.formula.output, op.name.type,
                        op.formula.has_reduced_output() ? "results_length" : "tile_length")} +
      each(inputs, "pipe.InitBuffer({0}_wide_, plan.tile_length * sizeof(float));") +
      init_shared_buffers(op, "plan.tile_length") +
      only_if(
          reduces,
          {fmt::format("pipe.InitBuffer(lines_buffer_, {} * plan.results_length * sizeof(float));",
                       op.schedule.lines()),
           "reducer_.Init(workspace, pipe, plan, ops_);"});
  const RowFunctions floats{op.schedule.floats, "float", "Compute"};
  const RowFunctions integers{op.schedule.integers, "int32_t",
                              floats.bodies.empty() ? "Compute" : "ComputeIntegers"};
  const bool has_two_types = op.schedule.has_two_types();
  values["types"] = {how_types_are_computed(op)};
  values["loops"] = has_two_types
                        ? either("if constexpr (kIsInteger)", integers.loops(), floats.loops())
                        : (floats.bodies.empty() ? integers : floats).loops();
  values["finish"] = each(inputs, "{0}_input_.Finish();");
  values["functions"] = only_if(has_two_types, {std::string(kIsInteger), ""}) +
                        floats.definitions(op) + integers.definitions(op) + choice_functions(op) +
                        only_if(reduces, fill_lines(kLineValues, {}));
  values["inputs"] = each(inputs, "{0}_input_");
  values["reducer"] = only_if(reduces, {"tilewright::Reducer reducer_;"});
  values["buffers"] =
      each(inputs, "{0}_wide_") + shared_buffers(op) + only_if(reduces, {"lines_buffer_"});
  return fill_lines(kRowsTemplate, values);
}

}  // namespace tilewright::generate
