#include "worker/kernel_arguments.h"

namespace tilewright::worker {

void KernelArguments::add(std::span<const Parameter> parameters,
                          std::span<const HostTensor> tensors, std::span<std::byte* const> bases) {
  size_t next = 0;
  for (int parameter = 0; parameter < std::ssize(parameters); ++parameter) {
    const auto belongs = [&] {
      return next < tensors.size() && tensors[next].parameter == parameter;
    };
    if (parameters[parameter].presence != Presence::Dynamic) {
      add(belongs() ? bases[next++] : nullptr);
      continue;
    }
    List& list = *lists_.emplace_back(std::make_unique<List>());
    for (; belongs(); ++next) {
      const Shape& shape = tensors[next].shape;
      list.tensors.push_back({reinterpret_cast<uint8_t*>(bases[next]), shape.size(), shape.data()});
    }
    list.header = {list.tensors.size(), list.tensors.data()};
    add(&list.header);
  }
}

}  // namespace tilewright::worker
