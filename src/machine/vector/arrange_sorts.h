// Sorting and merging, of pairs of a score and an index. Equal scores keep their order.
#pragma once

#include "machine/vector/run_list.h"

namespace tilewright::machine {

void describe_sort(RunList& runs);
uint64_t sort_pairs(const Step& step, VectorUnit& unit);

void describe_merge(RunList& runs);
uint64_t merge_pairs(const Step& step, VectorUnit& unit);

}  // namespace tilewright::machine
