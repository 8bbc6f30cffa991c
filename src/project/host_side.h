// Calls an operator's shape inference and tiling function.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "project/declaration.h"
#include "project/layout.h"
#include "project/project.h"
#include "project/tiling_struct.h"

namespace tilewright::project {

/// What REGISTER_TILING_DATA_CLASS registered for one operator.
struct MacroStructs {
  std::optional<TilingStruct> usual;
  std::map<uint64_t, TilingStruct> by_key;
  std::vector<TilingStruct> all;  ///< Every struct that the host defines, registered or not.

  [[nodiscard]] const TilingStruct* for_key(uint64_t key) const;
};

class HostSide {
 public:
  /// Loads the library. Throws NoVerdict if it declares no such operator, or no tiling function.
  HostSide(const Layout& layout, const std::string& library);
  HostSide(const HostSide&) = delete;
  HostSide& operator=(const HostSide&) = delete;
  ~HostSide();

  [[nodiscard]] const Declaration& declaration() const { return declaration_; }
  [[nodiscard]] const MacroStructs& macro_structs() const { return structs_; }

  std::vector<std::optional<Shape>> infer_shapes(const HostCall& call);
  TilingResult tile(const HostCall& call);

 private:
  struct Frame;

  bool parse_compile_info();
  TilingResult collect(const HostCall& call, const host::Decision& decision);
  const TilingStruct* struct_of(const host::Decision& decision);
  [[nodiscard]] Finding finding(Kind kind, std::string message, std::string hint) const;

  const Layout& layout_;
  host::Functions functions_;
  Declaration declaration_;
  MacroStructs structs_;
  std::map<std::pair<std::string, size_t>, std::optional<TilingStruct>> plain_structs_;
  size_t capacity_ = 0;
  std::unique_ptr<Frame> frame_;
};

/// SaveToBuffer was given too little room, and so saved nothing.
void note_unsaved_tiling_data(size_t bytes, size_t capacity, Site site);

/// The line of a division by zero or a missing return in host code, once.
std::optional<SourcePosition> take_host_fault();

}  // namespace tilewright::project
