// Calls the function `reference` of a Python file, in a Python process of its own.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/case.h"

namespace tilewright {

/// A call as the JSON that python/tilewright/_reference.py reads: "inputs" and "outputs" name each
/// parameter, "tensors" describes the data, and "attributes" has their values.
std::string describe_call(const Signature& signature, const Case& one,
                          std::span<const Tensor> inputs);

/// The result is a Reference. Python is $TILEWRIGHT_PYTHON, else python3. Both this and the calls
/// throw BadInput, with the traceback, if the file fails.
std::function<std::vector<Tensor>(const Case&, std::span<const Tensor>)> python_reference(
    const std::string& path, const Signature& signature);

}  // namespace tilewright
