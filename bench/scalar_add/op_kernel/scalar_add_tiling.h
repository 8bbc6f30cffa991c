// The tiling data of ScalarAdd.
#pragma once

#include <tilewright/planner.h>

struct ScalarAddTilingData {
  tilewright::Plan plan;
};
