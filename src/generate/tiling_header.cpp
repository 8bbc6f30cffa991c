// Writes the header with a project's tiling data.
#include <fmt/format.h>

#include "generate/parts.h"

namespace tilewright::generate {
namespace {

/// Each buffer of an input queue takes one of a core's eight events.
constexpr size_t kMostDoubleBufferedInputs = 4;

constexpr std::string_view kTilingTemplate =
    R"(// The tiling data that @Op@'s host side hands to its kernel.
#ifndef @OP@_TILING_H_
#define @OP@_TILING_H_

#include "@header@"

@constants@

@strides@
struct @Op@TilingData {
  @fields@
};

#endif  // @OP@_TILING_H_
)";

}  // namespace

std::string tiling_header(const Description& op) {
  const Lines type = {op.name.type};
  Values values = op.names();
  values["header"] = {op.target.broadcast ? "broadcast.h"
                      : op.uses_rows()    ? "row_planner.h"
                                          : "planner.h"};
  values["constants"] =
      each(type, op.formula.inputs.size() <= kMostDoubleBufferedInputs
                     ? "constexpr uint32_t k{0}Buffers = 2;  // In each queue, so that copies "
                       "overlap the arithmetic."
                     : "constexpr uint32_t k{0}Buffers = 1;  // In each queue: a core takes eight "
                       "input buffers.") +
      only_if(op.schedule.compares, each(type,
                                         "constexpr uint32_t k{0}MaskBytes = 4096;  // A bit for "
                                         "each element of the longest tile.")) +
      only_if(
          op.has_scratch(),
          each(type, "constexpr uint32_t k{0}ScratchBytes = 16 * 1024;  // For the math library."));
  Lines strides;
  for (const std::string& name : op.tensors())
    strides.push_back(fmt::format("  tilewright::Strides {};", variable_name(name)));
  values["strides"] =
      only_if(op.target.broadcast, each(type, "struct {0}Strides {{") + strides + Lines{"};", ""});
  Lines& fields = values["fields"] =
      Lines{op.uses_rows() ? "tilewright::RowPlan plan;" : "tilewright::Plan plan;"} +
      only_if(op.target.broadcast, each(type, "{0}Strides strides;")) +
      only_if(op.formula.has(Op::Mean), {"float line_length;  // What a mean divides by."});
  for (const Field& field : op.schedule.fields) {
    if (op.formula.nodes[field.node].op != Op::Scalar)
      fields.push_back("// " + to_text(op.formula, field.node));
    fields.push_back(fmt::format("float {};", field.name));
  }
  return fill(kTilingTemplate, values);
}

}  // namespace tilewright::generate
