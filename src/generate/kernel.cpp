// Writes a project's kernel: its entry, and the parts of its class that do not depend on the plan.
#include "generate/kernel.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace tilewright::generate {
namespace {

constexpr std::string_view kFileTemplate = R"(// The kernel of @Op@: @formula@
#include "kernel_operator.h"

#include "@op@_tiling.h"
@includes@

using namespace AscendC;
@usings@

template <typename T>
class @Op@Kernel {
 public:
  __aicore__ inline explicit @Op@Kernel(const @Op@TilingData& tiling) : tiling_(tiling) {}

@members@
};

extern "C" __global__ __aicore__ void @op@(@addresses@, GM_ADDR workspace, GM_ADDR tiling) {
@task_type@
  REGISTER_TILING_DEFAULT(@Op@TilingData);
  GET_TILING_DATA(tiling_data, tiling);
  TPipe pipe;
  @Op@Kernel<DTYPE_@Y@> kernel(tiling_data);
  kernel.Init(@init_arguments@, pipe);
  kernel.Process();
}
)";

constexpr std::string_view kWholeRepeats =
    R"(/// Compare takes whole repeats. The buffers have room, and Select ignores the further bits.
__aicore__ inline uint32_t WholeRepeats(uint32_t count) const { return (count + 63) / 64 * 64; }

)";

constexpr std::string_view kSelectIntegers =
    R"(/// Select takes no int32, but it moves the bits of a float32 as they are.
__aicore__ inline void SelectIntegers(const LocalTensor<int32_t>& to,
                                      const LocalTensor<uint8_t>& mask,
                                      const LocalTensor<int32_t>& set,
                                      const LocalTensor<int32_t>& clear, uint32_t count) {
  Select(to.ReinterpretCast<float>(), mask, set.ReinterpretCast<float>(),
         clear.ReinterpretCast<float>(), SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
}

)";

/// Comments line up, except that one which would not fit its line is left out.
Lines commented(const Body& body) {
  constexpr size_t kIndent = 4;
  size_t widest = 0;
  const auto fits = [](size_t code, const std::string& comment) {
    return !comment.empty() && kIndent + code + 5 + comment.size() <= kColumns;
  };
  for (const auto& [code, comment] : body.statements) {
    if (fits(code.size(), comment)) widest = std::max(widest, code.size());
  }
  Lines lines;
  for (const auto& [code, comment] : body.statements) {
    const size_t width = fits(widest, comment) ? widest : code.size();
    lines.push_back(fits(code.size(), comment) ? fmt::format("{:<{}}  // {}", code, width, comment)
                                               : code);
  }
  return lines;
}

Lines task_type(const Description& op) {
  Lines line = {op.shares_lines() ? "  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);  "
                                    "// Vector cores only, with SyncAll."
                                  : "  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);"};
  if (!op.target.has_310b()) return line;
  return only_if(op.target.has_910b(), Lines{"#if __CCE_AICORE__ == 220"} + line + Lines{"#endif"});
}

}  // namespace

Lines member_function(const Description& op, const Body& body, const std::string& wide,
                      const Lines& head, const Lines& counts) {
  if (body.empty()) return {};
  Lines locals;
  const auto declare = [&](const std::string& type, const std::string& name,
                           const std::string& buffer) {
    if (body.uses(name))
      locals.push_back(
          fmt::format("const LocalTensor<{0}> {1} = {2}.Get<{0}>();", type, name, buffer));
  };
  if (op.uses_rows()) {
    for (const std::string& name : op.formula.inputs)
      declare(wide, variable_name(name), name + "_wide_");
  }
  for (const std::string& name : op.temporaries()) declare(wide, name, name + "_buffer_");
  for (size_t index = 0; index < body.lines.size(); ++index) {
    locals.push_back(fmt::format("const LocalTensor<{0}> {1} = LineValues<{0}>({2});", wide,
                                 body.lines[index], index));
  }
  declare("uint8_t", "mask", "mask_buffer_");
  declare("uint8_t", "scratch", "scratch_buffer_");
  locals = locals + counts;
  return head + indented(locals + only_if(locals.size() > 2, {""}) + commented(body)) +
         Lines{"}", ""};
}

Lines shared_buffers(const Description& op) {
  return each(op.temporaries(), "{0}_buffer_") + only_if(op.schedule.compares, {"mask_buffer_"}) +
         only_if(op.has_scratch(), {"scratch_buffer_"});
}

Lines init_shared_buffers(const Description& op, const std::string& length) {
  return each(op.temporaries(), "pipe.InitBuffer({0}_buffer_, {1} * sizeof(float));", length) +
         only_if(op.schedule.compares,
                 each({op.name.type}, "pipe.InitBuffer(mask_buffer_, k{0}MaskBytes);")) +
         only_if(op.has_scratch(),
                 each({op.name.type}, "pipe.InitBuffer(scratch_buffer_, k{0}ScratchBytes);"));
}

std::string how_types_are_computed(const Description& op) {
  if (!op.target.has_integers())
    return "/// float16 and bfloat16 are computed in float32, and rounded once.";
  if (!op.schedule.integers.empty())
    return "/// Integers are computed in int32, and floating types in float32.";
  return "/// Every type is computed in float32, which holds integers up to 2^24 exactly.";
}

Lines choice_functions(const Description& op) {
  return only_if(op.schedule.compares, fill_lines(kWholeRepeats, {})) +
         only_if(op.schedule.integers.uses("SelectIntegers"), fill_lines(kSelectIntegers, {}));
}

std::string kernel_source(const Description& op) {
  Values values = op.names();
  values["addresses"] = each(op.tensors(), "GM_ADDR {0}_gm");
  values["members"] = op.uses_rows() ? row_members(op, values) : flat_members(op, values);
  values["includes"] =
      op.uses_rows() ? each(only_if(op.formula.reduces(), {"reducer.h"}) + Lines{"tile_copy.h"},
                            "#include \"{0}\"")
                     : only_if(op.target.has_integers(), {"#include \"convert.h\""});
  const bool applies = op.schedule.floats.uses("Apply") || op.schedule.integers.uses("Apply");
  values["usings"] = only_if(applies, {"using tilewright::Apply;"}) +
                     only_if(op.formula.reduces(), {"using tilewright::Op;"});
  values["task_type"] = task_type(op);
  values["init_arguments"] =
      each(op.tensors(), "{0}_gm") + only_if(op.formula.reduces(), {"workspace"});
  return fill(kFileTemplate, values);
}

}  // namespace tilewright::generate
