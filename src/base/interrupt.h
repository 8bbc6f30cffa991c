// Ctrl-C during a check, which then reports what it knows in place of nothing.
#pragma once

#include "base/error.h"

namespace tilewright {

/// From now on the first SIGINT only sets a flag. A second one ends the process.
void catch_interrupt();

bool interrupted();

/// Ends the process by SIGINT if it was interrupted, so that a shell's loop stops too.
void pass_on_interrupt();

/// Why a check that Ctrl-C ended has no verdict.
Failure interruption();

/// A pool of workers throws this once, in place of the outcomes that the signal may have spoilt.
struct Interrupted {};

}  // namespace tilewright
