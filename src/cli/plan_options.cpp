// The options that describe a plan, for `plan` and `explain`.
#include "cli/plan_options.h"

#include "cli/output.h"
#include "io/shape.h"

namespace tilewright::cli {

std::vector<Option> plan_subject_options() {
  return {
      {.names = "--shape",
       .value = "DIMS",
       .help = "The tensor's shape, such as 8,2048",
       .required = true},
      {"--dtype", "T", "The element type (default float16)"},
      {"--soc", "S", "The chip (default Ascend910B1)"},
      {"--cores", "C", "The cores to split between (default all of the chip's)"},
      {"--ub-bytes", "N", "The size of UB, in place of what the chip reports"},
  };
}

std::vector<Option> plan_tiling_options() {
  return {
      {"--policy", "P", "balanced (the default), classic or auto"},
      {"--tile-blocks", "U", "Blocks in a full tile (default as many as fit in UB)"},
      {"--inputs", "I", "Input queues in UB (default 2)"},
      {"--outputs", "O", "Output queues in UB (default 1)"},
      {"--temps", "K", "Temporary buffers in UB (default 0)"},
      {"--buffers", "N", "Buffers in each queue (default 2)"},
      {"--align", "A", "Elements in a block (default 32 bytes' worth)"},
  };
}

PlanRequest plan_request_of(const Arguments& arguments) {
  const std::vector<std::string> shapes = arguments.all("--shape");
  if (shapes.size() != 1) throw BadInput("a plan needs one --shape, such as --shape 8,2048");

  PlanRequest request;
  request.shape = parse_shape(shapes.front());
  if (const auto dtype = arguments.text("--dtype")) request.dtype = parse_dtype(*dtype);
  if (const auto policy = arguments.text("--policy")) request.policy = parse_policy(*policy);
  request.soc = arguments.text("--soc").value_or(request.soc);
  request.cores = arguments.number("--cores", 1);
  request.ub_bytes = arguments.number("--ub-bytes", 1);
  request.tile_blocks = arguments.number("--tile-blocks", 1);
  request.align = arguments.number("--align", 1);
  request.inputs = arguments.number("--inputs", 0).value_or(request.inputs);
  request.outputs = arguments.number("--outputs", 0).value_or(request.outputs);
  request.temps = arguments.number("--temps", 0).value_or(request.temps);
  request.buffers = arguments.number("--buffers", 1).value_or(request.buffers);
  if (const std::string note = spelling_note(request.soc); !note.empty()) print_note(note);
  return request;
}

}  // namespace tilewright::cli
