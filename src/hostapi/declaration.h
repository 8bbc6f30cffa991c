// Spells out the combinations of types that an OpDef declares.
#pragma once

#include <string>

#include "compile/declaration.h"

namespace tilewright::host {
struct OperatorRecord;
}

namespace tilewright::hostapi {

/// Leaves out combinations with a type that is not modelled. Throws NoVerdict if none is left.
compile::Declaration declaration_of(const std::string& name, const host::OperatorRecord& record);

}  // namespace tilewright::hostapi
