// Plans for rows, as tables and as JSON, and the sentences that their pictures share.
#pragma once

#include <string>

#include "plan/row_plan.h"
#include "report/json.h"

namespace tilewright {

std::string plan_text(const RowPlanDetails& details, Language language = Language::English);
Json plan_json(const RowPlanDetails& details, Language language = Language::English);

/// "2 batches of 8 rows and 17 columns; each row is reduced".
Prose matrices_text(const RowPlanDetails& details);

/// "171 rows of 17 elements, 24 apart in UB".
Prose tile_text(const RowPlanDetails& details);

/// What one input copies for the first tile, and what it repeats.
Prose slice_text(const RowPlanDetails& details, const PlannedInput& input);

/// How the cores that share a line combine their results. Empty if they have none to combine.
Prose workspace_text(const RowPlanDetails& details);

}  // namespace tilewright
