// Finds where to leave gaps in UB, so that the sources of vector calls meet in fewer banks.
#pragma once

#include <cstdint>
#include <vector>

#include "timing/recording.h"

namespace tilewright::timing {

/// Moves all that lies at or after `address` in UB up by `bytes`.
struct Spacer {
  int64_t address = 0;
  int64_t bytes = 0;
};

struct BankRemedy {
  std::vector<Spacer> spacers;  ///< Empty if none helps.
  double share_left = 1;        ///< Of the cycles that conflicts cost.
  SourcePair costliest;         ///< Of the pairs that the spacers part.
};

/// A spacer goes before an InitBuffer, or between two sources that share a buffer. The search
/// counts every pair, also those that a spacer would bring into conflict.
BankRemedy find_bank_remedy(const CoreRecord& core);

}  // namespace tilewright::timing
