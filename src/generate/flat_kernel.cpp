// Writes the class of a kernel that walks a flat tensor.
#include <fmt/format.h>

#include "base/text.h"
#include "generate/kernel.h"

namespace tilewright::generate {
namespace {

constexpr std::string_view kFlatTemplate =
    R"(  __aicore__ inline void Init(@addresses@, TPipe& pipe) {
    const uint64_t length = tiling_.plan.length;
    @set_global@

    // These are the buffers that the tiling function declares to the planner.
    const auto tile_length = static_cast<uint32_t>(tiling_.plan.tile_length);
    @init_buffers@
    if constexpr (kIsConverted) {
      @init_wide@
    }
  }

  __aicore__ inline void Process() {
    for (const tilewright::Tile tile : tilewright::tiles_of(tiling_.plan, GetBlockIdx())) {
      const auto count = static_cast<uint32_t>(tile.length);
      @copy_in@
      Compute(count);
      CopyOut(@y@_gm_[tile.offset], count);
    }
  }

 private:
  using InputQueue = TQue<TPosition::VECIN, 1>;

  @wide_type@
  static constexpr bool kIsConverted = !IsSameType<T, @Wide@>::value;

  @functions@
  __aicore__ inline void Compute(uint32_t count) {
    @dequeue@
    LocalTensor<T> @y@_tile = @y@_queue_.AllocTensor<T>();
    if constexpr (kIsConverted) {
      @widen@
      Formula(@wide_tiles@, count);
      @narrow@
    } else {
      Formula(@tiles@, count);
    }
    @y@_queue_.EnQue(@y@_tile);
    @free@
  }

  // DataCopy moves whole blocks only. DataCopyPad counts bytes, so the last tile needs no care.
  __aicore__ inline DataCopyExtParams Exactly(uint32_t count) const {
    return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
  }

  __aicore__ inline void CopyIn(InputQueue& queue, const GlobalTensor<T>& from, uint32_t count) {
    LocalTensor<T> tile = queue.AllocTensor<T>();
    DataCopyPad(tile, from, Exactly(count), DataCopyPadExtParams<T>());
    queue.EnQue(tile);
  }

  __aicore__ inline void CopyOut(const GlobalTensor<T>& to, uint32_t count) {
    LocalTensor<T> tile = @y@_queue_.DeQue<T>();
    DataCopyPad(to, tile, Exactly(count));
    @y@_queue_.FreeTensor(tile);
  }

  const @Op@TilingData& tiling_;
  GlobalTensor<T> @globals@;
  InputQueue @input_queues@;
  TQue<TPosition::VECOUT, 1> @y@_queue_;
  TBuf<TPosition::VECCALC> @buffers@;
  @converter@
)";

Lines flat_formula(const Description& op, const Body& body, const std::string& wide) {
  Lines parameters;
  for (const std::string& name : Lines{op.formula.output} + op.formula.inputs) {
    parameters.push_back(fmt::format("const LocalTensor<{}>& {}", wide, variable_name(name)));
  }
  return member_function(op, body, wide,
                         {"/// An input's tile serves as a temporary after its last use.",
                          fmt::format("__aicore__ inline void Formula({}, uint32_t count) {{",
                                      join(parameters, ", "))},
                         {});
}

}  // namespace

Lines flat_members(const Description& op, Values values) {
  const Lines& inputs = op.formula.inputs;
  const Lines output = {op.formula.output};
  const Lines tensors = op.tensors();
  const bool has_integers = op.target.has_integers();
  const bool is_exact = !op.schedule.integers.empty();
  const bool has_two_types = op.schedule.has_two_types();
  const std::string wide = has_two_types ? "Wide" : is_exact ? "int32_t" : "float";
  values["Wide"] = {wide};
  values["wide_type"] =
      Lines{how_types_are_computed(op)} +
      only_if(has_two_types,
              {std::string(kIsInteger),
               "using Wide = typename Conditional<kIsInteger, int32_t, float>::type;"});
  values["set_global"] =
      each(tensors, "{0}_gm_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>({0}_gm), length);");
  values["init_buffers"] =
      each(tensors, "pipe.InitBuffer({0}_queue_, k{1}Buffers, tile_length * sizeof(T));",
           op.name.type) +
      init_shared_buffers(op, "tile_length");
  values["init_wide"] =
      each(tensors, "pipe.InitBuffer({0}_wide_, tile_length * sizeof({1}));", wide) +
      only_if(has_integers, {"converter_.Init(pipe, tile_length);"});
  values["copy_in"] = each(inputs, "CopyIn({0}_queue_, {0}_gm_[tile.offset], count);");
  values["functions"] = choice_functions(op) +
                        flat_formula(op, op.schedule.floats.one_pass, "float") +
                        flat_formula(op, op.schedule.integers.one_pass, "int32_t");
  values["dequeue"] = each(inputs, "LocalTensor<T> {0}_tile = {0}_queue_.DeQue<T>();");
  values["widen"] =
      each(tensors, "LocalTensor<{1}> {0}_wide = {0}_wide_.Get<{1}>();", wide) +
      each(inputs, has_integers ? "converter_.Widen({0}_wide, {0}_tile, count);"
                                : "Cast({0}_wide, {0}_tile, RoundMode::CAST_NONE, count);");
  values["narrow"] =
      each(output, has_integers ? "converter_.Narrow({0}_tile, {0}_wide, count);"
                                : "Cast({0}_tile, {0}_wide, RoundMode::CAST_RINT, count);");
  values["wide_tiles"] = each(output + inputs, "{0}_wide");
  values["tiles"] = each(output + inputs, "{0}_tile");
  values["free"] = each(inputs, "{0}_queue_.FreeTensor({0}_tile);");
  values["globals"] = each(tensors, "{0}_gm_");
  values["input_queues"] = each(inputs, "{0}_queue_");
  values["buffers"] = each(tensors, "{0}_wide_") + shared_buffers(op);
  values["converter"] = only_if(has_integers, {"tilewright::Converter<T> converter_;"});
  return fill_lines(kFlatTemplate, values);
}

}  // namespace tilewright::generate
