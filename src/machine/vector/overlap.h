// The rules for a call whose destination shares bytes with a source or with its temporary.
#pragma once

#include "machine/vector/lanes.h"
#include "machine/vector/support.h"

namespace tilewright::machine {

/// As add_runs, with a violation if the call reads what it has already overwritten. A repeat then
/// reads before it writes, as far as an order of runs can say so.
void add_checked_runs(Step& step, const LaneCall& call, Flow flow, const Lanes& lanes,
                      std::span<const Walk> walks);

/// Checks the operands of a high-level call, whose one run is in `step`, and spoils its temporary.
void add_temporary(Step& step, const LaneCall& call);

}  // namespace tilewright::machine
