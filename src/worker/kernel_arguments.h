// The pointers that a kernel is called with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/signature.h"
#include "hostapi/project.h"

namespace tilewright::worker {

class KernelArguments {
 public:
  /// The words that the dynamic ones among these parameters take. 0 if there are none.
  static size_t list_words(std::span<const Parameter> parameters,
                           std::span<const HostTensor> tensors);

  /// `lists` is the GM that the lists of tensors are written to.
  explicit KernelArguments(std::span<uint64_t> lists) : free_(lists) {}

  /// Adds one pointer for each parameter. `bases` has the address of each of `tensors`.
  void add(std::span<const Parameter> parameters, std::span<const HostTensor> tensors,
           std::span<std::byte* const> bases);
  void add(void* pointer) { pointers_.push_back(static_cast<uint8_t*>(pointer)); }

  [[nodiscard]] uint8_t* const* data() const { return pointers_.data(); }

 private:
  void add_list(std::span<const HostTensor> tensors, std::span<std::byte* const> bases);

  std::vector<uint8_t*> pointers_;
  std::span<uint64_t> free_;
};

}  // namespace tilewright::worker
