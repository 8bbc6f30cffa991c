// Flags and barriers: between the pipes of one core, and between cores.
#pragma once

#include "tilewright_kernel/copy.h"

enum pipe_t : uint8_t {
  PIPE_S,
  PIPE_V,
  PIPE_M,
  PIPE_MTE1,
  PIPE_MTE2,
  PIPE_MTE3,
  PIPE_ALL,
  PIPE_FIX,
};

enum event_t : int32_t {
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7,
};

namespace tilewright::abi {

constexpr bool is_cube_pipe(pipe_t pipe) {
  return pipe == PIPE_M || pipe == PIPE_MTE1 || pipe == PIPE_FIX;
}

constexpr Pipe pipe_of(pipe_t pipe) {
  if (pipe == PIPE_S) return Pipe::Scalar;
  if (pipe == PIPE_V) return Pipe::Vector;
  if (pipe == PIPE_MTE2) return Pipe::Load;
  return pipe == PIPE_MTE3 ? Pipe::Store : Pipe::All;
}

inline Route route_of(pipe_t from, pipe_t to, Site site) {
  if (is_cube_pipe(from) || is_cube_pipe(to)) tw_feature_not_modelled(Feature::CubeEvent, site);
  if (from == PIPE_ALL || to == PIPE_ALL) tw_feature_not_modelled(Feature::EventOfAllPipes, site);
  return {pipe_of(from), pipe_of(to)};
}

}  // namespace tilewright::abi

namespace AscendC {

using TEventID = int8_t;

#define TILEWRIGHT_EVENT(from, to) from##_##to = PIPE_##from * 8 + PIPE_##to
#define TILEWRIGHT_EVENTS(a, b) TILEWRIGHT_EVENT(a, b), TILEWRIGHT_EVENT(b, a)

/// A value holds its two pipes.
enum class HardEvent : uint8_t {
  TILEWRIGHT_EVENT(V, V),
  TILEWRIGHT_EVENTS(S, V),
  TILEWRIGHT_EVENTS(S, MTE2),
  TILEWRIGHT_EVENTS(S, MTE3),
  TILEWRIGHT_EVENTS(V, MTE2),
  TILEWRIGHT_EVENTS(V, MTE3),
  TILEWRIGHT_EVENTS(MTE2, MTE3),
  TILEWRIGHT_EVENTS(M, V),
  TILEWRIGHT_EVENTS(M, MTE1),
  TILEWRIGHT_EVENTS(M, MTE2),
  TILEWRIGHT_EVENTS(M, FIX),
  TILEWRIGHT_EVENTS(MTE1, V),
  TILEWRIGHT_EVENTS(MTE1, MTE2),
  TILEWRIGHT_EVENTS(MTE1, MTE3),
  TILEWRIGHT_EVENTS(FIX, MTE2),
  TILEWRIGHT_EVENTS(FIX, MTE3),
};

#undef TILEWRIGHT_EVENT
#undef TILEWRIGHT_EVENTS

}  // namespace AscendC

namespace tilewright::abi {

inline Route route_of(AscendC::HardEvent event, Site site) {
  const int pipes = static_cast<int>(event);
  return route_of(static_cast<pipe_t>(pipes / 8), static_cast<pipe_t>(pipes % 8), site);
}

}  // namespace tilewright::abi

inline void set_flag(pipe_t from, pipe_t to, int32_t id, TW_HERE) {
  tw_set_flag(tilewright::abi::route_of(from, to, site), id, site);
}

inline void wait_flag(pipe_t from, pipe_t to, int32_t id, TW_HERE) {
  tw_wait_flag(tilewright::abi::route_of(from, to, site), id, site);
}

/// The Cube unit's pipes are idle, so a barrier on one of them has nothing to wait for.
inline void pipe_barrier(pipe_t pipe, TW_HERE) {
  if (!tilewright::abi::is_cube_pipe(pipe)) tw_barrier(tilewright::abi::pipe_of(pipe), site);
}

namespace AscendC {

template <HardEvent kEvent>
void SetFlag(int32_t id, TW_HERE) {
  tw_set_flag(tilewright::abi::route_of(kEvent, site), id, site);
}

template <HardEvent kEvent>
void WaitFlag(int32_t id, TW_HERE) {
  tw_wait_flag(tilewright::abi::route_of(kEvent, site), id, site);
}

template <pipe_t kPipe>
void PipeBarrier(TW_HERE) {
  pipe_barrier(kPipe, site);
}

/// Between a pipe and itself, the wait is a barrier.
template <pipe_t kFrom, pipe_t kTo>
class TQueSync {
 public:
  void SetFlag(TEventID id, TW_HERE) {
    if constexpr (kFrom != kTo) set_flag(kFrom, kTo, id, site);
  }
  void WaitFlag(TEventID id, TW_HERE) {
    kFrom == kTo ? pipe_barrier(kFrom, site) : wait_flag(kFrom, kTo, id, site);
  }
};

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

/// Later instructions wait for the earlier accesses to memory.
template <MemDsbT>
void DataSyncBarrier(TW_HERE) {
  pipe_barrier(PIPE_ALL, site);
}

template <bool kVectorOnly = true>
void SyncAll(TW_HERE) {
  if constexpr (!kVectorOnly) tw_feature_not_modelled(tilewright::abi::Feature::CubeSyncAll, site);
  tw_sync_all(site);
}

template <bool kVectorOnly = true>
void SyncAll(const GlobalTensor<int32_t>& gm_flags, const LocalTensor<int32_t>& ub_flags,
             int32_t cores = 0, TW_HERE) {
  if constexpr (!kVectorOnly) tw_feature_not_modelled(tilewright::abi::Feature::CubeSyncAll, site);
  namespace abi = tilewright::abi;
  const int64_t blocks = cores > 0 ? cores : tw_query(abi::CoreQuery::BlockCount);
  const abi::Instruction flags =
      abi::copy_of(abi::CopyOp::SyncFlags, ub_flags, gm_flags, {1, blocks * 32, 0, 0}, site);
  tw_soft_sync_all(&flags);
}

template <uint8_t kMode, pipe_t kPipe>
void CrossCoreSetFlag(uint16_t /*flag*/, TW_HERE) {
  tw_not_modelled("CrossCoreSetFlag", site);
}

template <uint8_t kMode = 0, pipe_t kPipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t /*flag*/, TW_HERE) {
  tw_not_modelled("CrossCoreWaitFlag", site);
}

template <bool kVectorOnly = true>
void IBSet(const GlobalTensor<int32_t>& /*gm_flags*/, const LocalTensor<int32_t>& /*ub_flags*/,
           int32_t /*core*/, int32_t /*event*/, TW_HERE) {
  tw_not_modelled("IBSet", site);
}

template <bool kVectorOnly = true>
void IBWait(const GlobalTensor<int32_t>& /*gm_flags*/, const LocalTensor<int32_t>& /*ub_flags*/,
            int32_t /*core*/, int32_t /*event*/, TW_HERE) {
  tw_not_modelled("IBWait", site);
}

}  // namespace AscendC
