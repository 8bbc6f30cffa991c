#include "worker/kernel_arguments.h"

#include <algorithm>

#include "tilewright_abi/tensor_list.h"

namespace tilewright::worker {

size_t KernelArguments::list_words(std::span<const Parameter> parameters,
                                   std::span<const HostTensor> tensors) {
  // Its first word, and a block to spare for a kernel that fetches it with DataCopy.
  constexpr size_t kWordsOfList = 5;
  size_t words =
      kWordsOfList * std::ranges::count(parameters, Presence::Dynamic, &Parameter::presence);
  for (const HostTensor& tensor : tensors) {
    if (parameters[tensor.parameter].presence != Presence::Dynamic) continue;
    words += 2 + std::max<size_t>(tensor.shape.size(), 1);
  }
  return words;
}

void KernelArguments::add_list(std::span<const HostTensor> tensors,
                               std::span<std::byte* const> bases) {
  size_t next = 1;
  for (size_t index = 0; index < tensors.size(); ++index) {
    const Shape& shape = tensors[index].shape;
    free_[next++] = shape.size() | (index == 0 ? tensors.size() : index) << 32;
    for (const int64_t dim : shape) free_[next++] = dim;
    if (shape.empty()) free_[next++] = abi::kNoDims;
  }
  free_[0] = next * sizeof(uint64_t);
  for (const std::byte* base : bases) free_[next++] = reinterpret_cast<uint64_t>(base);
  add(free_.data());
  free_ = free_.subspan(next);
}

void KernelArguments::add(std::span<const Parameter> parameters,
                          std::span<const HostTensor> tensors, std::span<std::byte* const> bases) {
  size_t end = 0;
  for (int parameter = 0; parameter < std::ssize(parameters); ++parameter) {
    const size_t begin = end;
    while (end < tensors.size() && tensors[end].parameter == parameter) ++end;
    if (parameters[parameter].presence == Presence::Dynamic) {
      add_list(tensors.subspan(begin, end - begin), bases.subspan(begin, end - begin));
    } else {
      add(begin < end ? bases[begin] : nullptr);
    }
  }
}

}  // namespace tilewright::worker
