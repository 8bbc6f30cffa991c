// One call of an operator: what a front end asks of a worker.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/fields.h"
#include "base/signature.h"
#include "base/soc.h"
#include "base/tensor.h"

namespace tilewright {

/// What seeded floating inputs hold, unless they have a range.
enum class Values : uint8_t {
  Usual,    ///< From 0.5 to 2.
  Signed,   ///< From -2 to 2.
  Wide,     ///< Of either sign, with magnitudes from 1/256 to 128.
  Zeros,    ///< As Signed, but many are 0.
  Rows,     ///< Each row has its own scale, from 1/128 to 128, and some are all negative.
  Special,  ///< As Usual, but a few are NaN or infinite.
};

/// One tensor of a call. An absent optional parameter has none, and a dynamic one may have several.
///
/// An input holds `data`, else `fill`, else `list`, else seeded values in `range`, which defaults
/// to [0.5, 2] for floating types and to 1..4 for integers. A seeded element depends only on its
/// index, the argument's position, its type and the range. An output starts as `fill`, else as
/// junk.
struct Argument {
  int parameter = 0;           ///< Indexes Signature::inputs or Signature::outputs.
  std::optional<Shape> shape;  ///< Inputs have one. An output without one has it inferred.
  std::shared_ptr<std::vector<std::byte>> data;
  std::optional<double> fill;
  std::optional<std::pair<double, double>> range;
  std::vector<int64_t> list;  ///< Repeated to the tensor's end.
  bool distinct = false;      ///< No whole number of `range` repeats before all have been used.
  bool read_back = false;     ///< Keeps what the kernel leaves in this input.

  TILEWRIGHT_FIELDS(parameter, shape, data, fill, range, list, distinct, read_back)
};

enum class Depth : uint8_t {
  Tiling,     ///< Only the host side runs.
  Addresses,  ///< The kernel runs, but only small inputs have data.
  Data,
};

/// One element of an output.
struct ElementRef {
  int tensor = 0;  ///< Indexes Outcome::tensors.
  int64_t index = 0;

  TILEWRIGHT_FIELDS(tensor, index)
};

enum class Rule : uint16_t;

/// Where a debugger stops by itself: at an error of this rule and line, or at a store.
struct DebugStop {
  std::optional<Rule> rule;
  int line = 0;
  std::optional<ElementRef> store;

  TILEWRIGHT_FIELDS(rule, line, store)
};

struct ProgramCall;

struct Case {
  Platform platform;
  int combination = 0;           ///< Chooses the types.
  std::vector<Argument> inputs;  ///< Ordered by parameter.
  std::vector<Argument> outputs;
  std::vector<AttrValue> attributes;  ///< One for each of Signature::attributes.

  Values values = Values::Usual;
  Depth depth = Depth::Data;
  int threads = 1;
  int64_t work_limit = 0;  ///< Instructions after which the case is given up. 0 is no limit.
  int64_t data_limit = 0;  ///< Bytes of tensors and workspace that it may fill. 0 is no limit.
  /// Each tensor gets at least so many elements of memory, to see how far the kernel would go.
  int64_t room = 0;
  int64_t inferred_elements = 0;  ///< About what InferShape will give the largest output, if known.
  bool check = true;
  /// Also makes the checks on values, which may run the kernel again. It takes Depth::Data.
  bool check_values = false;
  bool print = false;             ///< Passes the operator's own printing to standard error.
  std::optional<int> print_core;  ///< The only core that prints.
  bool keep_inputs = false;
  bool keep_outputs = false;
  bool keep_tiling_fields = false;
  bool keep_trace = false;
  bool keep_timing = false;
  bool keep_timeline = false;
  bool keep_host_trace = false;
  /// At Depth::Addresses, a kernel that reads an element gets a made-up one and goes on. It still
  /// needs its data if what it does depends on which.
  bool makes_up_values = false;
  bool keep_summaries = false;
  /// Set in a further form that `check` made up: the attributes that it changed. A reference need
  /// not know such a call.
  std::optional<std::vector<std::string>> varied;
  std::vector<ElementRef> follow;        ///< Whose histories to keep. It takes Depth::Data.
  std::optional<DebugStop> debug;        ///< Set if the worker runs under gdb.
  std::shared_ptr<ProgramCall> program;  ///< Set to run the main of a host program.

  TILEWRIGHT_FIELDS(platform, combination, inputs, outputs, attributes, values, depth, threads,
                    work_limit, data_limit, room, inferred_elements, check, check_values, print,
                    keep_inputs, keep_outputs, keep_tiling_fields, keep_trace, keep_timing,
                    keep_timeline, keep_host_trace, makes_up_values, print_core, keep_summaries,
                    varied, follow, debug, program)
};

}  // namespace tilewright
