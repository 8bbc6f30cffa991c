// The files that a run's outputs are written to, or compared with.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/case.h"
#include "base/outcome.h"

namespace tilewright {

struct OutputFile {
  int output = 0;  ///< Indexes Case::outputs.
  std::string path;
  bool in_place = false;  ///< `output` indexes Case::inputs.

  /// Indexes Outcome::tensors.
  [[nodiscard]] size_t tensor(const Case& one) const {
    return output + (in_place ? 0 : one.inputs.size());
  }
};

/// From the values of `flag`, each NAME=FILE. A list of outputs takes its files in order, and
/// grows to hold them. An input stands for what the kernel leaves in it. Throws BadInput.
std::vector<OutputFile> output_files(const std::string& flag, std::span<const std::string> values,
                                     const Signature& signature, Case& one);

/// What an output is expected to hold.
struct Expectation {
  OutputFile file;
  Tensor tensor;
};

/// Reads the files. Where `combinations` leave the outputs' types open, the files' types settle
/// them.
std::vector<Expectation> read_expectations(std::span<const OutputFile> files,
                                           const Signature& signature,
                                           std::span<const int> combinations, Case& one);

/// Checks it against its output, and gives the output its shape if it has none. A raw file must
/// fit the shape from InferShape. Without one, a raw file of another size is flat. Throws BadInput.
void fit_expectation(Expectation& expectation, const Signature& signature,
                     const TensorOutcome& inferred, Case& one);

/// Fails now for a file that `write_outputs` would fail on.
void require_writable(std::span<const OutputFile> files, const Signature& signature,
                      const Case& one);

/// Replaces all the files, or none of them.
void write_outputs(std::span<const OutputFile> files, const Case& one, const Outcome& outcome);

}  // namespace tilewright
