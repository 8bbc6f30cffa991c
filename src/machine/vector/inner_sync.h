// Which calls order the pipes by themselves. That matters only without automatic synchronisation.
#pragma once

#include <cstdint>

#include "machine/step.h"

namespace tilewright::machine {

enum class InnerSync : uint8_t {
  None,
  Barriers,    ///< It is several instructions, with barriers on the vector pipe between them.
  WithScalar,  ///< The scalar pipe takes part as well, through flags.
};

InnerSync inner_sync_of(const Step& step);

}  // namespace tilewright::machine
