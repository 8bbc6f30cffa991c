// One launch of a kernel: its chip, its cores and its regions of GM.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/case.h"
#include "base/dtype.h"
#include "base/finding.h"
#include "base/soc.h"
#include "tilewright_abi/control.h"

namespace tilewright::machine {

/// `Constants` is the kernel's own image, which holds its `const __gm__` tables. It has its address
/// before the launch is placed.
enum class Role : uint8_t { Input, Output, Workspace, TilingData, Constants };

/// One allocation in GM.
struct Region {
  std::string name;
  Role role = Role::Input;
  DType dtype = DType::UInt8;
  int64_t bytes = 0;
  int64_t allocated = 0;      ///< With the allocator's padding.
  std::byte* base = nullptr;  ///< Where the kernel sees it.
  /// What it starts as, repeated to its end. If this is empty, it starts as junk.
  std::span<const std::byte> contents;
  bool has_data = true;  ///< If not, `base` is only an address.
  /// Set for memory that outlasts the launch: the addresses that belong to it. Its owner places it,
  /// fills it, and judges what it holds in the end.
  std::span<const std::byte> surroundings;

  [[nodiscard]] bool outlasts_launch() const { return !surroundings.empty(); }

  [[nodiscard]] bool initialized() const { return role == Role::Input || !contents.empty(); }

  /// `bytes` from `offset`, as a range of its elements that covers them.
  [[nodiscard]] ElementRange elements(int64_t offset, int64_t bytes) const;
};

struct Launch {
  Soc soc{};
  int block_dim = 1;
  uint64_t tiling_key = 0;
  std::vector<Region> regions;
  std::byte* system_workspace = nullptr;  ///< A host program's, if no region is the workspace.
  bool addresses_only = false;
  /// Without data, GetValue gives these bits and does not stop the launch.
  std::optional<uint64_t> made_up_value;
  int64_t data_limit = 0;           ///< Bytes that its regions with data may take. 0 is no limit.
  std::optional<Site> coarse_line;  ///< Its Reciprocal or Rsqrt is coarse, as coarse.h says.
  bool auto_sync = true;  ///< The compiler orders the vector pipe, and the scalar pipe with others.
  bool clears_workspace = false;  ///< The framework does, for an operator that has SetNeedAtomic.
  int threads = 1;
  int attempt = 0;                 ///< How many times it has started over.
  std::optional<DebugStop> debug;  ///< Set under gdb.
};

/// A buffer in UB, from InitBuffer or PopStackBuffer.
struct Buffer {
  int64_t offset = 0;
  int64_t bytes = 0;
  Site site{};
  Site handed_over_at{};  ///< Its latest AllocTensor or FreeTensor.
  abi::QueueId queue = 0;
  uint32_t handouts = 0;  ///< How often AllocTensor has returned it.
  uint8_t slot = 0;       ///< Its place among its queue's buffers.
  bool free = false;      ///< It is in a queue, and AllocTensor has not handed it out.
  bool released = false;  ///< Its pool was reset.
  bool stack = false;     ///< It came from PopStackBuffer.

  [[nodiscard]] bool holds(int64_t from, int64_t length) const {
    return from >= offset && from + length <= offset + bytes;
  }
};

/// The name that the user gave a buffer's queue or TBuf, read from the line that made it.
std::string buffer_name(Site made_at);
inline std::string name_of(const Buffer& buffer) { return buffer_name(buffer.site); }

/// "inQueueX 2 x 4096" and so on, for the live ones among a core's buffers.
FindingArgument::List list_buffers(std::span<const Buffer> buffers);

inline Location location_of(Site site) {
  return {site.file == nullptr ? "" : site.file, site.line};
}

/// "MTE2", as the vendor names the pipes.
const char* name_of(abi::Pipe pipe);

}  // namespace tilewright::machine
