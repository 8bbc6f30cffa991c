// The calls that only move elements. Their runs say all that there is to do.
#pragma once

#include "machine/vector/run_list.h"

namespace tilewright::machine {

void describe_gather(RunList& runs);
void describe_scatter(RunList& runs);
void describe_gather_blocks(RunList& runs);
void describe_gather_mask(RunList& runs);
void describe_brcb(RunList& runs);
void describe_transpose(RunList& runs);
void describe_transpose_blocks(RunList& runs);
void describe_broadcast(RunList& runs);
void describe_select_by_bytes(RunList& runs);
void describe_extract(RunList& runs);

/// Fills what each run writes with copies of its piece of operand 1, or else of the scalar. All
/// are read before any is written, so that a call may work in place.
uint64_t move_runs(const Step& step, VectorUnit& unit);

}  // namespace tilewright::machine
