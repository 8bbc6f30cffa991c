// What came of one case.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/coverage.h"
#include "base/fields.h"
#include "base/finding.h"
#include "base/history.h"
#include "base/prose.h"
#include "base/tensor.h"
#include "base/timing.h"
#include "base/trace.h"

namespace tilewright {

/// What the tiling function decided.
struct Tiling {
  int64_t block_dim = 0;
  uint64_t key = 0;
  std::vector<std::byte> data;
  int64_t workspace_bytes = 0;
  bool zeroes_outputs = false;  ///< SetNeedAtomic.
  /// Each field's name and value, under Case::keep_tiling_fields.
  std::vector<std::pair<std::string, std::string>> fields;

  TILEWRIGHT_FIELDS(block_dim, key, data, workspace_bytes, zeroes_outputs, fields)
};

enum class Status : uint8_t {
  Ran,          ///< To the end, at the depth that was asked for.
  Stopped,      ///< By a fault, which is among the findings.
  Empty,        ///< Every output is empty, so the device would launch nothing.
  Refused,      ///< By the tiling function.
  NeedsData,    ///< The kernel read data that Depth::Addresses does not have.
  WorkLimit,    ///< Given up at Case::work_limit.
  TooLarge,     ///< Its tensors, its workspace or its cores do not fit in memory.
  NotRun,       ///< Left out, because another case hung or killed its worker.
  NotModelled,  ///< The kernel made a call that is not modelled.
};

/// What a case did to the process that ran it.
enum class WorkerFate : uint8_t {
  Survived,
  Hung,  ///< Only the clock stopped it.
  Died,
};

enum class ShapeSource : uint8_t { Given, InferShape, FirstInput };

struct ValueSummary {
  std::optional<double> least;  ///< Of the finite values.
  std::optional<double> greatest;
  int64_t nans = 0;
  int64_t infinities = 0;

  TILEWRIGHT_FIELDS(least, greatest, nans, infinities)
};

struct TensorOutcome {
  std::string name;
  bool output = false;
  ShapeSource shape_source = ShapeSource::Given;
  Tensor tensor;  ///< Its data only under Case::keep_inputs or Case::keep_outputs.
  /// In elements, the end of the furthest access, even past the tensor. Only under Case::check.
  int64_t read_end = 0;
  int64_t written_end = 0;
  std::optional<ValueSummary> summary;
  std::vector<std::byte> updated;  ///< Under Argument::read_back.

  TILEWRIGHT_FIELDS(name, output, shape_source, tensor, read_end, written_end, summary, updated)
};

/// Two whole numbers that host code compared.
struct HostComparison {
  int64_t value = 0;
  int64_t other = 0;
  bool other_is_constant = false;

  bool operator==(const HostComparison&) const = default;
  TILEWRIGHT_FIELDS(value, other, other_is_constant)
};

/// What the host side did with a case. It tells a search what to change in one that is refused.
struct HostTrace {
  int64_t progress = 0;                     ///< Grows with each check that the case passed.
  std::vector<HostComparison> comparisons;  ///< The last few before it gave up, newest first.
  std::vector<uint32_t>
      branches;  ///< Each comparison in the code with each way it came out, sorted.
  std::vector<DType> output_types;  ///< From InferDataType. None where it says nothing.
  bool inference_failed = false;
  int64_t work = 0;  ///< How many comparisons it made in all.

  TILEWRIGHT_FIELDS(progress, comparisons, branches, output_types, inference_failed, work)
};

struct ProgramOutcome;

struct Outcome {
  Status status = Status::Ran;
  Prose reason;                        ///< Why it was refused or not finished.
  std::vector<TensorOutcome> tensors;  ///< Case::inputs, then Case::outputs.
  std::optional<Tiling> tiling;
  std::vector<Finding> findings;             ///< The first and gravest for each rule and line.
  WorkerFate worker = WorkerFate::Survived;  ///< Set by the pool.

  bool non_finite = false;  ///< An output holds a NaN or an infinity. Only under Case::check.
  double kernel_seconds = 0;
  int64_t instructions = 0;  ///< The unit of work: calls, and each further row of a call.
  int64_t repeats = 0;       ///< What those calls wrote, in units of 256 bytes.
  /// The copies, vector calls and scattered SetValues in GM of the cores that repeat no earlier
  /// core. These are checked in full. The count does not depend on whether the others took the
  /// shortcut.
  int64_t distinct_calls = 0;
  int64_t junk_ranges = 0;  ///< That the checks followed through those calls.
  int64_t most_copies = 0;  ///< On one core, to and from GM.
  int64_t fewest_copies = 0;
  HostTrace host;  ///< Under Case::keep_host_trace.
  Trace trace;
  std::optional<Timing> timing;  ///< Absent on a chip that is not calibrated.
  NewLines lines;                ///< While the pool follows coverage.
  std::vector<History> histories;
  std::shared_ptr<ProgramOutcome> program;

  TILEWRIGHT_FIELDS(status, reason, tensors, tiling, findings, non_finite, kernel_seconds,
                    instructions, repeats, distinct_calls, junk_ranges, most_copies, fewest_copies,
                    host, trace, timing, lines, histories, program)
};

/// Whether two runs made as many calls, reached as far in each tensor, and had the same findings.
bool same_accesses(const Outcome& one, const Outcome& other);

}  // namespace tilewright
