// What the decoders and routines of vector calls may use of their core.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/soc.h"
#include "machine/step.h"
#include "machine/vector/registers.h"

namespace tilewright::machine {

class VectorUnit {
 public:
  const Soc* soc = nullptr;
  Registers registers;

  /// UB, for a routine.
  [[nodiscard]] std::byte* ub() const { return ub_; }

  /// The values in a range of UB, for a decoder whose addresses depend on them, as a gather's do.
  /// Null if the range is not inside UB. If the launch has no data for it, the launch ends here.
  virtual const std::byte* values(int64_t offset, int64_t bytes) = 0;

  /// Ends the launch unless every routine so far has run, for a register that a routine sets.
  virtual void need_routine_results() = 0;

  /// Ends the launch with no verdict. Like the two above it does not unwind the stack.
  [[noreturn]] virtual void not_modelled(PhraseId feature) = 0;

 protected:
  ~VectorUnit() = default;
  std::byte* ub_ = nullptr;
};

/// Fills in `step`, freshly reset, for an instruction of any family but Copy, and updates the
/// registers that do not depend on data. The runs cover what the device would touch, in bounds or
/// not, and stop soon after they leave UB.
void decode_vector(Step& step, VectorUnit& unit);

}  // namespace tilewright::machine
