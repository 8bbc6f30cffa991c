// Decodes DataCopy and DataCopyPad.
#pragma once

#include <cstdint>
#include <optional>

#include "machine/launch.h"
#include "machine/step.h"

namespace tilewright::machine {

/// The state of a core's copy engines.
struct CopyRegisters {
  abi::Atomic atomic = abi::Atomic::None;
  DType atomic_type = DType::None;
  Site atomic_site{};
  std::optional<uint64_t> pad_value;
};

/// Fills in `step`, whose `region` is set if the copy touches GM. A run with no source writes the
/// value in `step.params.scalars[0]`.
void decode_copy(Step& step, const Launch& launch, CopyRegisters& registers);

}  // namespace tilewright::machine
