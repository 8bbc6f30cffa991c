#include "base/outcome.h"

#include <algorithm>
#include <utility>

namespace tilewright {

bool same_accesses(const Outcome& one, const Outcome& other) {
  const auto ends = [](const TensorOutcome& tensor) {
    return std::pair(tensor.read_end, tensor.written_end);
  };
  const auto place = [](const Finding& finding) { return std::pair(finding.rule, finding.line); };
  return one.status == other.status && one.instructions == other.instructions &&
         std::ranges::equal(one.tensors, other.tensors, {}, ends, ends) &&
         std::ranges::equal(one.findings, other.findings, {}, place, place);
}

}  // namespace tilewright
