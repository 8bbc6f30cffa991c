#include "oracle/reference.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/rules.h"
#include "oracle/compare.h"

namespace tilewright {

void compare_with_reference(const Reference& reference, const Settings& settings, const Case& one,
                            Outcome& outcome) {
  std::vector<Tensor> inputs;
  for (size_t i = 0; i < one.inputs.size(); ++i) {
    Tensor& tensor = outcome.tensors[i].tensor;
    inputs.push_back({tensor.dtype, tensor.shape, std::move(tensor.data)});
  }
  const std::vector<Tensor> expected = reference(one, inputs);
  for (size_t i = 0; i < std::min(expected.size(), one.outputs.size()); ++i) {
    if (expected[i].dtype == DType::None) continue;
    const size_t index = one.inputs.size() + i;
    const TensorOutcome& output = outcome.tensors[index];
    if (element_count(output.tensor.shape) != element_count(expected[i].shape)) {
      throw BadInput(
          tr("the reference gives {0} the shape {1}, but here it has {2}; if "
             "the reference is right, give --shape {0}=DIMS",
             "参考实现给出的 {0} 形状为 {1}，而此处为 {2}；若参考实现无误，请指定 --shape {0}=DIMS",
             output.name, to_text(expected[i].shape), to_text(output.tensor.shape)));
    }
    const Comparison comparison =
        compare(output.tensor, expected[i], tolerance_of(output.tensor.dtype, settings));
    if (comparison.wrong == 0) continue;
    outcome.findings.push_back(
        wrong_result(Rule::DiffersFromReference, outcome, static_cast<int>(index), comparison));
    return;
  }
}

}  // namespace tilewright
