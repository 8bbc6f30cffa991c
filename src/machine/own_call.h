// A call that changes only its own core's buffers, queues or flags, and so may take the shortcut.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "machine/caller.h"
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

template <class Perform, class... Arguments>
[[gnu::always_inline]] inline CallKey key_of_call(Site site, Arguments... arguments) {
  static_assert(((sizeof(Arguments) <= sizeof(uint64_t) &&
                  std::has_unique_object_representations_v<Arguments>)&&...));
  return {replay_own_call<Perform, Arguments...>, site, {copy_bits<uint64_t>(arguments)...}};
}

template <class Result>
Result result_of(const KnownCall& call) {
  if constexpr (!std::is_void_v<Result>) return copy_bits<Result>(call.result);
}

}  // namespace detail

/// Gives the result of `perform(core, site, arguments...)`, by calling it or from the shortcut.
/// `perform` captures nothing, and what it does depends on no more than the core's earlier calls.
template <class Perform, class... Arguments>
[[gnu::always_inline]] inline auto own_call(Core& core, Site site, Perform perform,
                                            Arguments... arguments) {
  using Result = decltype(perform(core, site, arguments...));
  using Bits = std::array<uint64_t, 2>;
  const auto key = [&] { return detail::key_of_call<Perform>(site, arguments...); };
  if (core.shortcut.following()) {
    if (const KnownCall* known = core.shortcut.follow<sizeof...(Arguments)>(key())) {
      if (known->flushes) core.data.flush();
      return detail::result_of<Result>(*known);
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

template <class Perform, class... Arguments>
[[gnu::noinline]] auto counted_call_in_full(Site site, Arguments... arguments) {
  return own_call(*FollowingCaller(site), site, Perform{}, arguments...);
}

/// An own_call of this thread's core, which counts as an instruction. Most calls of a sweep take
/// the first path, which calls nothing and so need not save the kernel's registers.
template <class Perform, class... Arguments>
[[gnu::always_inline]] inline auto counted_call(Site site, Perform perform,
                                                Arguments... arguments) {
  Core& core = Core::current();
  Shortcut& shortcut = core.shortcut;
  if (shortcut.following() &&
      shortcut.is_next<sizeof...(Arguments)>(detail::key_of_call<Perform>(site, arguments...)) &&
      (!shortcut.next().flushes || core.data.is_flushed()) && core.try_tick(site)) [[likely]]
    return detail::result_of<decltype(perform(core, site, arguments...))>(*shortcut.take());
  return counted_call_in_full<Perform>(site, arguments...);
}

}  // namespace tilewright::machine
