// Calls an operator's shape inference and tiling function.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compile/kernel_code.h"
#include "compile/layout.h"
#include "compile/tiling_struct.h"
#include "hostapi/declaration.h"
#include "hostapi/project.h"

namespace tilewright::hostapi {

class HostSide {
 public:
  /// Loads the library. Throws NoVerdict if it declares no such operator, or no tiling function.
  HostSide(const compile::Layout& layout, const std::string& library);
  HostSide(const HostSide&) = delete;
  HostSide& operator=(const HostSide&) = delete;
  ~HostSide();

  [[nodiscard]] const compile::Declaration& declaration() const { return declaration_; }

  /// Sizes the storage for the tiling data, as the kernel needs it. Call it before `tile`.
  void make_room(const compile::TilingRegistration& registration);

  InferredShapes infer_shapes(const HostCall& call);
  std::vector<DType> infer_types(const HostCall& call);
  TilingResult tile(const HostCall& call);

 private:
  struct Frame;

  bool parse_compile_info();
  TilingResult collect(const HostCall& call, const host::Decision& decision);
  const compile::TilingStruct* struct_of(const host::Decision& decision);
  [[nodiscard]] Finding at_tiling_function(Finding finding) const;

  const compile::Layout& layout_;
  host::Functions functions_;
  compile::Declaration declaration_;
  std::map<std::pair<std::string, size_t>, std::optional<compile::TilingStruct>> plain_structs_;
  std::string default_struct_;
  size_t capacity_ = 0;
  std::unique_ptr<Frame> frame_;
};

/// SaveToBuffer was given too little room, and so saved nothing.
void note_unsaved_tiling_data(size_t bytes, size_t capacity, Site site);

/// For a host program: PlatformAscendCManager answers for this chip from now on.
void answer_for_platform(const Soc& soc);

/// The line of a division by zero or a missing return in host code, once.
std::optional<Location> take_host_fault();

}  // namespace tilewright::hostapi
