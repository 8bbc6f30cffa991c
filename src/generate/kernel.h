// What the writers of the two kinds of kernel share.
#pragma once

#include <string>
#include <string_view>

#include "generate/parts.h"

namespace tilewright::generate {

constexpr std::string_view kIsInteger =
    "static constexpr bool kIsInteger = IsSameType<T, int32_t>::value || IsSameType<T, "
    "int8_t>::value;";

/// The members of the kernel's class, for a Plan and for a RowPlan.
Lines flat_members(const Description& op, Values values);
Lines row_members(const Description& op, Values values);

/// A function round a body, with the buffers that it uses. It computes in the type `wide`, and
/// `counts` declares its counts of elements.
Lines member_function(const Description& op, const Body& body, const std::string& wide,
                      const Lines& head, const Lines& counts);
/// The functions that comparisons and `where` call.
Lines choice_functions(const Description& op);

/// The temporaries, the mask and the scratch space: their members, and their InitBuffer calls.
Lines shared_buffers(const Description& op);
Lines init_shared_buffers(const Description& op, const std::string& length);

/// A comment.
std::string how_types_are_computed(const Description& op);

}  // namespace tilewright::generate
