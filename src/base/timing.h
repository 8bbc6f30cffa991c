// What the time model predicts for a launch.
#pragma once

#include "base/fields.h"

namespace tilewright {

struct Timing {
  double predicted_us = 0;

  TILEWRIGHT_FIELDS(predicted_us)
};

}  // namespace tilewright
