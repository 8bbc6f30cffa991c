// How a kernel reads its tiling data and its tiling key.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tilewright_abi/control.h"

namespace tilewright::entry {

template <class... Keys>
constexpr bool is_among(uint64_t key, Keys... keys) {
  return ((key == static_cast<uint64_t>(keys)) || ...);
}

template <class... Keys>
bool launch_key_is(Site site, Keys... keys) {
  return (tw_tiling_key_is(static_cast<uint64_t>(keys), site) || ...);
}

}  // namespace tilewright::entry

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier)
#define __tiling_data_ptr__

// A build for one key replaces these two with constants.
#define TILING_KEY_IS(...) \
  ::tilewright::entry::launch_key_is(::tilewright::Site::here(), __VA_ARGS__)
#define TILING_KEY_LIST(...) TILING_KEY_IS(__VA_ARGS__)

#define TILEWRIGHT_READ_TILING(name, from) \
  tw_read_tiling(&name, from, sizeof name, ::tilewright::Site::here());

#define GET_TILING_DATA_WITH_STRUCT(type, name, tiling) \
  type name;                                            \
  TILEWRIGHT_READ_TILING(name, tiling)

/// The build defines TILEWRIGHT_TILING_DATA as the struct for the operator and key.
#define GET_TILING_DATA(name, tiling) \
  GET_TILING_DATA_WITH_STRUCT(TILEWRIGHT_TILING_DATA, name, tiling)

#define GET_TILING_DATA_MEMBER(type, member, name, tiling) \
  decltype(type::member) name;                             \
  TILEWRIGHT_READ_TILING(name, (const uint8_t*)(tiling) + offsetof(type, member))

#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, tiling)    \
  GET_TILING_DATA_WITH_STRUCT(type, tilewright_##name, tiling) \
  type* name = &tilewright_##name;

#define COPY_TILING_WITH_STRUCT(type, from, name) \
  const type tilewright_##name = from;            \
  const type* name = &tilewright_##name;

#define COPY_TILING_WITH_ARRAY(type, count, from, name)                \
  type tilewright_##name[count];                                       \
  __builtin_memcpy(tilewright_##name, from, sizeof tilewright_##name); \
  const type(*name)[count] = &tilewright_##name;

// Where the source registers several defaults, under conditions, the one in scope counts.
#define REGISTER_TILING_DEFAULT(...) using TilewrightDefaultTiling = __VA_ARGS__;
// The build reads these from the source.
#define REGISTER_TILING_FOR_TILINGKEY(...)
#define REGISTER_NONE_TILING

// For a kernel that includes the host's definition of its tiling data. The build supplies the
// struct.
#define BEGIN_TILING_DATA_DEF(name) struct name {
#define END_TILING_DATA_DEF \
  }                         \
  ;
#define TILING_DATA_FIELD_DEF(type, name) type name;
#define TILING_DATA_FIELD_DEF_ARR(type, count, name) type name[count];
#define TILING_DATA_FIELD_DEF_STRUCT(type, name) alignas(8) type name;
#define REGISTER_TILING_DATA_CLASS(op, name)
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier)
