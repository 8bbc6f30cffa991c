// What a compiled kernel exports: its entry for each tiling key.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tilewright::entry {

struct Instance {
  uint64_t key;
  void (*call)(uint8_t* const* arguments);  ///< Null if it is left to a build of its own.
  const char* tiling_struct;                ///< From ASCENDC_TPL_TILING_STRUCT_SEL, or null.
};

/// Exported as `tilewright_kernel`.
struct Table {
  const Instance* instances;
  size_t count;
  bool templated;     ///< If not, its one instance serves every key.
  size_t parameters;  ///< Of the entry function. 0 if no instance was built.
};

}  // namespace tilewright::entry
