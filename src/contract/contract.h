// Works out which calls an operator is meant for: its ranks, its equal and fixed dimensions, its
// outputs' shapes, and the values of its attributes and indices.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/executor.h"
#include "cases/case_maker.h"

namespace tilewright {

/// One way to call an operator, as the settings that a user would have given for it.
struct Form {
  enum class Source : uint8_t {
    Given,    ///< The user stated the shapes.
    Vectors,  ///< Every input is a vector of one length.
    Example,  ///< A case in the operator's own tests, as it stands.
    Found,
  };

  Settings settings;
  Source source = Source::Given;
  bool brief = false;  ///< It differs little from an earlier form, so a short sweep serves.
  Location example;    ///< The operator's own case that it came from, if any.
  LetterValues home;   ///< Values at which it was seen to run.

  /// InferShape gave every output's shape at `home`, so its failure elsewhere is a refusal.
  bool infers = false;
  /// Tensors whose shapes the kernel does not bear out. Errors on them are only warnings.
  std::vector<std::string> doubted;
  bool all_in_doubt = false;  ///< So is any other error that a wrong shape could cause.
  /// As `all_in_doubt`, but the form still gives a verdict. A made-up size may explain the doubt.
  bool sizes_in_doubt = false;
  /// Its first input is a vector, while the operator's own cases and another form have rows.
  bool unlike_examples = false;
  /// Tensors whose shapes the host side does not check, and of which the kernel used only a part,
  /// or too much at some shapes. A case that goes past the end of one may have made it too small.
  std::vector<std::string> unconfirmed;
  /// For some tensors, by their place in a case: what a fixed end, size or pad of the call may need
  /// of each axis. Errors in a case where one is shorter are only warnings.
  std::map<size_t, Shape> needed;
  /// Outputs whose shape InferShape copies from the first input, though the kernel writes another.
  std::vector<std::string> overruled;
};

struct Contract {
  std::vector<Form> forms;  ///< Never empty. The first is the main one.
  Prose refusal;      ///< The furthest that the search got, if the host side accepted nothing.
  int64_t steps = 0;  ///< That the search took.
};

/// `settings` with a plain value for each required attribute that has none.
Settings with_required_attributes(Settings settings, const Signature& signature);

/// Runs about `allowance` steps of cases on `platform`, and starts with the first of
/// `combinations`. Throws BadInput for settings that do not fit the signature.
Contract work_out_contract(Executor& executor, const Settings& settings, const Platform& platform,
                           std::span<const int> combinations, int64_t allowance);

}  // namespace tilewright
