#include "worker/worker_state.h"

#include <algorithm>
#include <new>
#include <utility>

#include "base/rule_table.h"
#include "base/rules.h"
#include "worker/call.h"

namespace tilewright::worker {
namespace {

Outcome run_once(WorkerState& state, const Case& request, std::optional<uint64_t> made_up_value) {
  Call call{state, request};
  Outcome& outcome = call.outcome;
  try {
    if (run_host_side(call) && request.depth != Depth::Tiling) launch_kernel(call, made_up_value);
  } catch (const CallForOtherChip& other) {
    outcome.status = Status::NotModelled;
    outcome.reason = tr("the host side calls {}, whose file is for the 950 and is not compiled",
                        "Host 侧调用了 {}，而它所在的文件属于 950，未参与编译", other.function);
  } catch (const std::bad_alloc&) {
    outcome.status = Status::TooLarge;
    outcome.reason = text_of(phrase<PhraseId::TensorsTooLarge>());
  }
  return std::move(outcome);
}

/// Gives back `without`, which needed its data, if the values decide what the kernel does.
Outcome run_on_made_up_values(WorkerState& state, Case request, Outcome without) {
  request.print = false;
  // In any type, the one is small and positive, and the other negative.
  Outcome one = run_once(state, request, 1);
  const Outcome other = one.status == Status::NeedsData || state.must_exit
                            ? Outcome{}
                            : run_once(state, request, 0xC4C4'C4C4'C4C4'C4C4);
  NewLines lines = std::move(without.lines);
  lines.reached.insert(lines.reached.end(), one.lines.reached.begin(), one.lines.reached.end());
  lines.reached.insert(lines.reached.end(), other.lines.reached.begin(), other.lines.reached.end());
  const int64_t instructions = without.instructions + one.instructions + other.instructions;
  const int64_t distinct = without.distinct_calls + one.distinct_calls + other.distinct_calls;
  Outcome& outcome = same_accesses(one, other) ? one : without;
  outcome.lines = std::move(lines);
  outcome.instructions = instructions;
  outcome.distinct_calls = distinct;
  return std::move(outcome);
}

}  // namespace

Outcome WorkerState::run(const Case& request) {
  contents.trim();
  Outcome outcome = run_once(*this, request, std::nullopt);
  if (outcome.status != Status::NeedsData || !request.makes_up_values) return outcome;
  return run_on_made_up_values(*this, request, std::move(outcome));
}

}  // namespace tilewright::worker
