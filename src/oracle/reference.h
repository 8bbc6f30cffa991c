// Judges a case's outputs by the user's reference function.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "base/case.h"
#include "base/outcome.h"
#include "io/settings.h"

namespace tilewright {

/// Maps a case and its input tensors, in the order of Case::inputs, to the expected outputs, in the
/// order of Case::outputs. They may have any type. One of DType::None is not compared.
/// Unless Case::values is Usual, the inputs may be outside its domain, and it may then give none.
using Reference = std::function<std::vector<Tensor>(const Case&, std::span<const Tensor> inputs)>;

/// If it `may_decline`, an exception in the user's function gives no outputs, and is no error.
std::vector<Tensor> call_reference(const Reference& reference, Case one,
                                   std::span<const Tensor> inputs, bool may_decline);
/// Has the outcome keep all that `compare_with_reference` needs.
void keep_for_reference(Case& one);

/// Adds a finding to a clean outcome, which kept its inputs and outputs, if it differs. Elements
/// count only where the reference is finite and well conditioned; a difference at NaN or infinity
/// is a warning. False if the reference declined values that the sweep made up.
bool compare_with_reference(const Reference& reference, const Settings& settings, const Case& one,
                            Outcome& outcome);

}  // namespace tilewright
