// run --save-inputs
#include "commands/save_inputs.h"

#include <algorithm>
#include <filesystem>
#include <vector>

#include "base/system_error.h"
#include "io/tensor_file.h"

namespace tilewright::commands {

void save_inputs(const std::string& folder, const Case& one, const Outcome& outcome,
                 const Request& request) {
  if (outcome.tensors.size() < one.inputs.size()) {
    return request.on_note(tr("no input was saved, because the operator's process ended",
                              "算子所在的进程已结束，因此没有保存任何输入"));
  }
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw BadInput(
        tr("cannot create '{}': {}", "无法创建“{}”：{}", folder, system_error_text(error.value())));
  }
  std::vector<PendingFile> files;
  for (size_t i = 0; i < one.inputs.size(); ++i) {
    const TensorOutcome& input = outcome.tensors[i];
    std::string name = input.name;
    std::ranges::replace(name, '/', '_');
    const bool raw = input.tensor.dtype == DType::Int4 || input.tensor.dtype == DType::Complex32;
    name += raw ? ".bin" : ".npy";
    files.push_back(stage_tensor(std::filesystem::path(folder) / name, input.tensor));
  }
  for (PendingFile& file : files) file.commit();
}

}  // namespace tilewright::commands
