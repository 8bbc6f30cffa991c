// The pointers that a kernel is called with.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/signature.h"
#include "hostapi/project.h"
#include "tilewright_abi/tensor_list.h"

namespace tilewright::worker {

class KernelArguments {
 public:
  /// Adds one pointer for each parameter. `bases` has the address of each of `tensors`.
  void add(std::span<const Parameter> parameters, std::span<const HostTensor> tensors,
           std::span<std::byte* const> bases);
  void add(void* pointer) { pointers_.push_back(static_cast<uint8_t*>(pointer)); }

  [[nodiscard]] uint8_t* const* data() const { return pointers_.data(); }

 private:
  struct List {
    std::vector<abi::ListedTensor> tensors;
    abi::TensorList header;
  };

  std::vector<uint8_t*> pointers_;
  std::vector<std::unique_ptr<List>> lists_;
};

}  // namespace tilewright::worker
