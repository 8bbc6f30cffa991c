// The entry of the online judge's template, and what a call of it says about its operator.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/program.h"
#include "runtime/runtime.h"

namespace tilewright::worker {

/// The template's TensorInfo and TensorGroupInfo.
struct JudgeTensor {
  const int64_t* shape = nullptr;
  int64_t rank = 0;
  int32_t type = 0;
};

struct JudgeGroup {
  const JudgeTensor* tensors = nullptr;
  int64_t count = 0;
};

/// The template's number for a type, or -1.
int32_t judge_number_of(DType type);

/// run_kernel takes a pointer and a group for each tensor, then the number of cores and the stream,
/// and then the attributes. Only its caller shows which tensors are outputs.
class RunKernelWatch {
 public:
  RunKernelWatch(const abi::Function& function, std::span<const abi::Value> arguments,
                 const runtime::Device& device);

  /// Once `main` has ended.
  [[nodiscard]] RunKernelCall call(const runtime::Device& device) const;

 private:
  struct SeenTensor {
    std::string name;
    const void* pointer = nullptr;
    DType type = DType::None;
    Shape shape;
    bool filled = false;  ///< By the host, before the call.
    bool zeros = false;
  };

  bool add_tensor(std::string name, const void* pointer, const JudgeGroup& group,
                  const runtime::Device& device);

  std::vector<SeenTensor> tensors_;
  std::vector<Attribute> attributes_;
  std::string unknown_;
};

}  // namespace tilewright::worker
