// Receives the compiler's checks for division by zero and for a missing return. Unlike the
// processor's traps they are the same on every machine, survive optimisation, and know their line.
#pragma once

#include "tilewright_abi/control.h"

namespace tilewright::entry {

/// Raises SIGFPE or SIGILL, having noted the line for Project::locate.
[[noreturn]] TILEWRIGHT_EXPORT void host_fault(bool division, Site site);

/// Ends the case with no verdict. It stands in for a function of a file that is not compiled.
[[noreturn]] TILEWRIGHT_EXPORT void call_for_other_chip(const char* function);

[[noreturn]] inline void kernel_fault(bool division, Site site) {
  division ? tw_divided_by_zero(site) : tw_missing_return(site);
  __builtin_unreachable();
}

}  // namespace tilewright::entry

// The build defines this as one of the two functions above.
#ifdef TILEWRIGHT_ON_FAULT
// The compiler passes a record that starts as a Site does. The handlers are hidden, so they leave
// a sanitized worker's own alone.
// NOLINTBEGIN(bugprone-reserved-identifier)
#define TILEWRIGHT_HANDLER extern "C" __attribute__((weak, visibility("hidden"))) void
TILEWRIGHT_HANDLER __ubsan_handle_divrem_overflow(void* where, void*, void*) {
  TILEWRIGHT_ON_FAULT(true, *static_cast<tilewright::Site*>(where));
}
TILEWRIGHT_HANDLER __ubsan_handle_missing_return(void* where) {
  TILEWRIGHT_ON_FAULT(false, *static_cast<tilewright::Site*>(where));
}
// NOLINTEND(bugprone-reserved-identifier)
#endif
