// Chooses the chips, types and attributes with which each form of a contract is run.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "base/executor.h"
#include "sweep/space.h"

namespace tilewright::sweep {

/// One setup for each distinct chip, type combination and set of attributes, the default chip's
/// first. What is left out is added to `left_out`. Throws NoVerdict if that is everything.
std::vector<Setup> setups_of(const CaseMaker& maker, std::vector<NotReached>& left_out);

/// Those of `built` that suit each form, without the types that InferDataType rules out. Also asks
/// InferShape how each form's outputs grow.
std::vector<Setup> setups_of_forms(Executor& executor, std::deque<FormCases>& forms,
                                   std::span<const Setup> built, std::vector<NotReached>& left_out);

/// The type combinations on the first setup's chip.
std::vector<int> first_combinations(std::span<const Setup> setups);

}  // namespace tilewright::sweep
