// The state of a core's vector unit, as it is when a kernel starts.
#pragma once

#include <array>
#include <cstdint>

namespace tilewright::machine {

struct Registers {
  std::array<uint64_t, 2> mask{~uint64_t{0}, ~uint64_t{0}};
  bool counter_mode = false;
};

}  // namespace tilewright::machine
