// The system's error numbers, in words.
#pragma once

#include "base/prose.h"

namespace tilewright {

/// What `errno` means. A rare one is in English in both languages.
Prose system_error_text(int number);

}  // namespace tilewright
