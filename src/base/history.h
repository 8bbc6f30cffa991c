// How one element of an output came to hold its value: the calls, back to the inputs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "base/finding.h"
#include "base/location.h"

namespace tilewright {

enum class Origin : uint8_t {
  Step,        ///< A call wrote it.
  Input,       ///< It is an element of an input.
  Initial,     ///< It was there at the launch: tiling data, a constant or an output's first value.
  Scalar,      ///< The kernel passed it as an argument.
  Unwritten,   ///< Nothing wrote it.
  PastTensor,  ///< It lies outside its tensor.
  PastBuffer,  ///< It lies outside its buffer, and nothing wrote it.
  RawPointer,  ///< The kernel wrote it through a pointer, which no observer sees.
  NotKept,     ///< A call wrote it, but its history was too long or too large to keep.
};

/// One element, or a scalar, which has no name.
struct TracedValue {
  std::string name;   ///< Of its tensor or buffer.
  int64_t index = 0;  ///< From the start of that, in elements of `dtype`.
  DType dtype = DType::None;
  std::optional<double> value;  ///< Absent where there is no memory.
  Origin origin = Origin::Step;
  int step = -1;  ///< Indexes History::steps, under Origin::Step.

  TILEWRIGHT_FIELDS(name, index, dtype, value, origin, step)
};

/// Many elements that all go into one result, as in a reduction.
struct FoldedValues {
  std::string name;
  DType dtype = DType::None;
  int64_t count = 0;
  int64_t first = 0;  ///< The least and the greatest index.
  int64_t last = 0;
  std::optional<double> least;  ///< Of the values that are not NaN.
  std::optional<double> greatest;
  int64_t nans = 0;
  int64_t suspects = 0;               ///< Those that rest on junk or padding.
  std::vector<ElementRange> inputs;   ///< For each input, the span that they rest on.
  std::vector<TracedValue> examples;  ///< One of them, and then the first suspect.

  TILEWRIGHT_FIELDS(name, dtype, count, first, last, least, greatest, nans, suspects, inputs,
                    examples)
};

/// The kernel's scalar arithmetic is not observed, so a scalar is matched with what GetValue read.
enum class ScalarMatch : uint8_t { Equal, Negated, Reciprocal, Guessed };

struct ScalarSource {
  ScalarMatch match = ScalarMatch::Equal;
  TracedValue read;

  TILEWRIGHT_FIELDS(match, read)
};

enum class StepEffect : uint8_t {
  Computes,
  Moves,   ///< It copies its one source.
  Pads,    ///< With the value that was asked for.
  Fills,   ///< DataCopyPad repeats a row's first element up to the end of a block.
  Spoils,  ///< It leaves arbitrary bytes: in a temporary, or as a pad with no value.
  Atomic,  ///< Its last source is what GM held before.
};

struct HistoryStep {
  std::string call;
  Location location;
  int core = 0;
  StepEffect effect = StepEffect::Computes;
  /// Above 1, this is the last of so many rounds of an accumulation. The accumulator among the
  /// sources is then shown as it was before the first.
  int64_t rounds = 1;
  TracedValue result;
  std::vector<TracedValue> sources;  ///< A scalar comes last.
  std::vector<FoldedValues> folded;
  std::vector<ScalarSource> scalar_sources;

  TILEWRIGHT_FIELDS(call, location, core, effect, rounds, result, sources, folded, scalar_sources)
};

struct History {
  TracedValue element;
  std::vector<HistoryStep> steps;    ///< The latest first.
  std::vector<ElementRange> inputs;  ///< For each input, the span that it rests on, if known.
  /// The element at the same index of each input that is as long as its output.
  std::vector<TracedValue> inputs_at_element;

  TILEWRIGHT_FIELDS(element, steps, inputs, inputs_at_element)
};

}  // namespace tilewright
