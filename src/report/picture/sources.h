// Makes pictures of plans, and of what operators did.
#pragma once

#include <string>
#include <vector>

#include "base/outcome.h"
#include "plan/plan.h"
#include "plan/row_plan.h"
#include "report/picture/picture.h"

namespace tilewright::picture {

/// It compares the plan with the same request under `classic` and `balanced`.
Picture picture_of(const PlanDetails& plan, Language language);

Picture picture_of(const RowPlanDetails& details, Language language);

/// One case of an operator, run under Case::keep_trace and Case::keep_tiling_fields.
struct OperatorRun {
  std::string name;
  std::string dir;
  Platform platform;
  const Outcome& outcome;
  std::vector<Finding> findings;
};

/// Draws every tensor that was copied, and compares the launch with the balanced plan.
Picture picture_of(const OperatorRun& run, Language language);

/// Draws only what the run's one finding is about.
Picture picture_of_fault(const OperatorRun& run, Language language);

/// A request that cannot be planned gives a view with the reason as its warning.
View view_of(const PlanRequest& request, const Translator& say);

/// "4 × 3 float16 on 5 cores".
std::string headline(const Shape& shape, DType dtype, int64_t cores, const Translator& say);

UbMap ub_of(const std::vector<PlannedBuffer>& buffers, const Soc& soc, const Translator& say);

/// UB with no buffers yet.
UbMap empty_ub(const Soc& soc);

}  // namespace tilewright::picture
