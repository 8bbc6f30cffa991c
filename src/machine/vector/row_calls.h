// The tables of the calls in Family::Arrange and Family::Compound.
#pragma once

#include <span>

#include "machine/vector/run_list.h"
#include "machine/vector/support.h"

namespace tilewright::machine {

enum RowTrait : uint8_t {
  kSortsPairs = 1 << 0,  ///< A chip that sorts region proposals lays its elements out otherwise.
  kPicks = 1 << 1,       ///< A reduction that a repeated element does not change.
};

struct RowCall {
  const char* name;
  void (*describe)(RunList& runs);
  Routine routine;
  /// An error if the chip lacks an instruction. A call that is made of others may work all the
  /// same, so for those it is a warning.
  Severity if_unsupported;
  Support support;
  uint8_t traits = 0;

  [[nodiscard]] bool has(RowTrait trait) const { return (traits & trait) != 0; }
};

/// In the order of ArrangeOp, and of CompoundOp.
std::span<const RowCall> arrange_calls();
std::span<const RowCall> compound_calls();

}  // namespace tilewright::machine
