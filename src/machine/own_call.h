// A call that changes only its own core's buffers, queues or flags, and so may take the shortcut.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "machine/core.h"

namespace tilewright::machine {
namespace detail {

template <class To, class From>
To copy_bits(const From& from) {
  To to{};
  std::memcpy(&to, &from, std::min(sizeof to, sizeof from));
  return to;
}

template <class Perform, class... Arguments>
void replay_own_call(Core& core, const CallKey& key) {
  [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    Perform{}(core, key.site, copy_bits<Arguments>(key.arguments[kIndex])...);
  }
  (std::index_sequence_for<Arguments...>{});
}

}  // namespace detail

/// Gives the result of `perform(core, site, arguments...)`, by calling it or from the shortcut.
/// `perform` captures nothing, and what it does depends on no more than the core's earlier calls.
template <class Perform, class... Arguments>
[[gnu::always_inline]] inline auto own_call(Core& core, Site site, Perform perform,
                                            Arguments... arguments) {
  static_assert(((sizeof(Arguments) <= sizeof(uint64_t) &&
                  std::has_unique_object_representations_v<Arguments>)&&...));
  using Result = decltype(perform(core, site, arguments...));
  using Bits = std::array<uint64_t, 2>;
  const auto key = [&] {
    return CallKey{detail::replay_own_call<Perform, Arguments...>,
                   site,
                   {detail::copy_bits<uint64_t>(arguments)...}};
  };
  if (core.shortcut.following()) {
    if (const KnownCall* known = core.shortcut.follow<sizeof...(Arguments)>(key())) {
      if (known->flushes) core.data.flush();
      if constexpr (std::is_void_v<Result>) {
        return;
      } else {
        return detail::copy_bits<Result>(known->result);
      }
    }
  }
  if constexpr (std::is_void_v<Result>) {
    perform(core, site, arguments...);
    if (core.shortcut.recording()) core.shortcut.record(key(), {});
  } else {
    const Result result = perform(core, site, arguments...);
    if (core.shortcut.recording()) core.shortcut.record(key(), detail::copy_bits<Bits>(result));
    return result;
  }
}

}  // namespace tilewright::machine
