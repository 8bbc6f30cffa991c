// Rewrites single constructs of a host program: launches, calls of ACL and arrays in UB.
#pragma once

#include <string>

#include "compile/unit.h"

namespace tilewright::compile {

/// What stands in place of a token, to be added to.
std::string& edit_of(Edits& edits, const Token& token);

/// Whether the name at `at`, which a parenthesis follows, is called there and not declared.
bool is_called(Tokens tokens, size_t at);

/// `kernel<<<a, b, c>>>(x)` becomes a call that configures the launch, and then `kernel(x)`.
void rewrite_launches(Tokens tokens, Edits& edits);

/// Each call of ACL first notes its line. ACL's functions keep their own types, since programs take
/// their addresses.
void note_call_sites(Tokens tokens, Edits& edits);

/// `__ubuf__ float x[8];` becomes a reference to a buffer in UB.
void place_ub_arrays(Tokens tokens, Edits& edits);

}  // namespace tilewright::compile
