// The findings that no single case shows: they are about the contract as a whole.
#pragma once

#include "sweep/check.h"
#include "sweep/trial_runner.h"

namespace tilewright::sweep {

/// Adds each input that is never read, and each output that InferShape has wrong.
void add_contract_findings(TrialRunner& runner, CheckResult& result);

/// Of several outputs, one may be written only on request, or only on some chips. Its gap is then
/// a warning, unless the user has stated the call.
void demote_unrequested_output(TrialRunner& runner, Point point, Finding& finding);

/// The same for an error that shows only with vectors, where the operator's own cases have none.
void demote_error_of_vectors_alone(TrialRunner& runner, int group, Finding& finding);

}  // namespace tilewright::sweep
