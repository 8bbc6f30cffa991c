// What `run` found.
#pragma once

#include <string>
#include <vector>

#include "base/outcome.h"
#include "commands/result.h"

namespace tilewright::commands {

struct RunResult : OperatorResult {
  std::string soc;
  DType dtype = DType::None;
  std::optional<Shape> shape;  ///< The first input's.
  bool checked = true;
  Status status = Status::Ran;
  std::optional<Tiling> tiling;
  double kernel_seconds = 0;
  std::vector<Prose> matches;            ///< A sentence for each output that is as expected.
  std::vector<TensorOutcome> summaries;  ///< The outputs, without their data.
  std::vector<History> asked;            ///< For each --why.

  [[nodiscard]] Json json(Language language) const override;
  [[nodiscard]] std::string text(Language language, Colour colour) const override;
};

}  // namespace tilewright::commands
