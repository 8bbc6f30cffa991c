// Lays out a case as the operator's host side reads it.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "hostapi/declaration.h"
#include "hostapi/project.h"
#include "tilewright_host/context.h"

namespace tilewright::hostapi {

/// What the platform reports of a chip.
host::Chip chip_of(const Soc& soc);

/// It is reused from call to call, so that a sweep allocates little.
class CallFrame {
 public:
  /// Throws BadInput for a shape of more dimensions than the device takes.
  host::Node& fill(const compile::Declaration& declaration, const HostCall& call);

  host::Node& node() { return node_; }

 private:
  struct TensorStore {
    std::vector<gert::Tensor> tensors;
    std::vector<gert::Tensor*> places;
    std::vector<gert::AnchorInstanceInfo> parameters;

    host::Tensors fill(std::span<const HostTensor> given, std::span<const ge::Format> formats);
  };

  const void* store(const AttrValue& value);
  void* keep(const void* bytes, size_t size);
  template <class Stored, class Given>
  gert::ContinuousVector keep_list(const std::vector<Given>& values);

  host::Node node_;
  fe::PlatFormInfos platform_;
  TensorStore inputs_;
  TensorStore outputs_;
  std::vector<const void*> attributes_;
  std::deque<std::vector<uint64_t>> blocks_;
  size_t blocks_used_ = 0;
};

}  // namespace tilewright::hostapi
