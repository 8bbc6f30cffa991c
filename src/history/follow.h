// Walks back from one element through the recorded writes, and picks the steps to show.
#pragma once

#include "base/history.h"
#include "history/graph.h"
#include "machine/launch.h"

namespace tilewright::history {

/// `element` is one element of GM, as the launch left it.
History follow(const machine::Launch& launch, const Area& element);

}  // namespace tilewright::history
