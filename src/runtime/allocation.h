// One allocation of a host program, and what is known of its bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/soc.h"
#include "machine/interval_map.h"
#include "machine/launch.h"
#include "machine/mapping.h"
#include "runtime/streams.h"
#include "sanitize/gm_shadow.h"

namespace tilewright::runtime {

enum class Memory : uint8_t {
  Device,  ///< aclrtMalloc. Its pages are open only during launches and copies.
  Shared,  ///< GmAlloc, which the host reads and writes directly.
  Host,    ///< aclrtMallocHost.
};

/// Who wrote some bytes last.
struct Written {
  int launch = 0;  ///< From 1. 0 is the host.
  int core = 0;
  Site site{};
  sanitize::Taint taint;

  bool operator==(const Written& other) const {
    return launch == other.launch && core == other.core && taint == other.taint &&
           sanitize::same_line(site, other.site);
  }
};

/// It lies far from all others and ends at a guard page, as an operator's tensors do.
class Allocation {
 public:
  /// `margin` is the address space to keep free on either side. Throws std::bad_alloc.
  Allocation(Memory kind, int64_t size, const Soc& soc, int64_t margin, bool with_data);

  /// Whether `address` is in it or was derived from it.
  [[nodiscard]] bool is_around(const void* address) const;
  [[nodiscard]] int64_t offset_of(const void* address) const {
    return static_cast<const std::byte*>(address) - base;
  }

  void open() const;
  /// Makes its pages inaccessible, if the host must not touch them now.
  void close() const;
  /// Gives its pages back. Its addresses stay reserved, so that a later use is noticed.
  void free(Site at);

  /// As a launch sees it.
  [[nodiscard]] machine::Region region() const;

  /// Tells a launch's checks what earlier work has written.
  void describe_to(sanitize::RegionShadow& shadow) const;
  /// Takes in what launch `number` has written.
  void learn_from(const sanitize::RegionShadow& shadow, int number);
  /// Finds what the host has written directly.
  void learn_from_bytes();

  Memory memory;
  int64_t bytes;
  bool has_data;
  std::byte* base = nullptr;
  std::string name;
  Site site{};
  DType dtype = DType::None;  ///< None until a kernel shows it.
  std::optional<Site> freed_at;

  machine::IntervalMap<Written> written;
  machine::IntervalMap<Work> last_writes;
  machine::IntervalMap<Work> last_reads;
  std::optional<Written> first_store;  ///< Of any kernel, even one that moved nothing.
  bool has_atomics = false;
  bool copied_back = false;
  /// An asynchronous copy from the device into this host memory, which the host has not awaited.
  std::optional<Work> awaited_copy;
  bool awaited_whole = false;  ///< That copy fills all of it.

 private:
  machine::Mapping space_;
  int64_t allocated_ = 0;
  std::byte* first_page_ = nullptr;
  std::byte* end_ = nullptr;
};

}  // namespace tilewright::runtime
