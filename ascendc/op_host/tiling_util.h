// The open repositories' small helpers for tiling functions.
#pragma once

#include "log/log.h"
#include "register/op_impl_registry.h"

namespace Ops::Base {

/// A scalar as the shape [1]. A template, so that an operator's own copy is preferred.
template <class = void>
const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
  static const gert::Shape kOneElement = {1};
  return shape.IsScalar() ? kOneElement : shape;
}

/// Whether the chip has the 950's register API.
template <class Context>
bool IsRegbaseSocVersion(const Context* context) {
  return context->GetPlatformInfo()->chip.arch == NpuArch::DAV_3510;
}

}  // namespace Ops::Base

/// Each repository offers the shared helpers under a namespace of its own.
#define TILEWRIGHT_IN_EACH_REPOSITORY(...) \
  namespace Ops::Math::OpTiling {          \
  __VA_ARGS__                              \
  }                                        \
  namespace Ops::NN::OpTiling {            \
  __VA_ARGS__                              \
  }                                        \
  namespace Ops::NN::Optiling {            \
  __VA_ARGS__                              \
  }                                        \
  namespace Ops::Cv::OpTiling {            \
  __VA_ARGS__                              \
  }                                        \
  namespace Ops::Transformer::OpTiling {   \
  __VA_ARGS__                              \
  }

TILEWRIGHT_IN_EACH_REPOSITORY(using Base::EnsureNotScalar; using Base::IsRegbaseSocVersion;)
