// What hands out UB: TPipe, TBufPool, PopStackBuffer and LocalMemAllocator.
#pragma once

#include "tilewright_kernel/queues.h"
#include "tilewright_kernel/sync.h"

namespace tilewright::abi {

/// What TPipe and TBufPool have in common.
class Pool {
  using TPosition = AscendC::TPosition;

 public:
  template <TPosition kFrom, TPosition kTo, int32_t kDepth, auto kConfig>
  bool InitBuffer(AscendC::TQueBind<kFrom, kTo, kDepth, kConfig>& queue, uint8_t buffers,
                  uint32_t bytes, TW_HERE) {
    if (kFrom != TPosition::GM) require_ub(kFrom, site);
    if (kTo != TPosition::GM) require_ub(kTo, site);
    queue.id_ = tw_init_queue(id_, {route_of(kFrom, kTo), kDepth, buffers, bytes}, site);
    return true;
  }

  template <TPosition kPosition>
  bool InitBuffer(AscendC::TBuf<kPosition>& buffer, uint32_t bytes, TW_HERE) {
    require_ub(kPosition, site);
    buffer.view_ = tw_init_buffer(id_, bytes, site);
    return true;
  }

  /// A TBuf that is initialised like a queue takes as much room, but gives only its first buffer.
  template <TPosition kPosition, class = rejected::BufferCount>
  bool InitBuffer(AscendC::TBuf<kPosition>& buffer, uint8_t buffers, uint32_t bytes, TW_HERE) {
    InitBuffer(buffer, bytes, site);
    for (int spare = 1; spare < buffers; ++spare) tw_init_buffer(id_, bytes, site);
    return true;
  }

  bool InitBufPool(Pool& pool, uint32_t bytes, TW_HERE) {
    pool.id_ = tw_init_pool(id_, bytes, 0, pool.buffer_limit_, site);
    return true;
  }

  bool InitBufPool(Pool& pool, uint32_t bytes, const Pool& shared, TW_HERE) {
    pool.id_ = tw_init_pool(id_, bytes, shared.id_, pool.buffer_limit_, site);
    return true;
  }

  void Reset(TW_HERE) { tw_pool_reset(id_, site); }

 protected:
  uint32_t buffer_limit_ = 0;  ///< Of a TBufPool.

 private:
  PoolId id_ = 0;
};

/// The UB that no buffer owns, which a high-level call takes when it is given no temporary.
inline AscendC::LocalTensor<uint8_t> stack_tensor(Site site) {
  return AscendC::LocalTensor<uint8_t>(tw_stack_buffer(site));
}

}  // namespace tilewright::abi

namespace AscendC {

class TPipe : public tilewright::abi::Pool {
 public:
  TPipe(TW_HERE) { Init(site); }
  TPipe(const TPipe&) = default;
  TPipe& operator=(const TPipe&) = default;
  ~TPipe() {
    if (open_) Destroy(opened_at_);
  }

  void Init(TW_HERE) {
    open_ = true;
    opened_at_ = site;
    tw_pipe_open(this, site);
  }

  void Destroy(TW_HERE) {
    pipe_barrier(PIPE_ALL, site);
    DestroyWithoutPipeAll(site);
  }

  void DestroyWithoutPipeAll(TW_HERE) {
    open_ = false;
    Reset(site);
    tw_pipe_close();
  }

  TEventID FetchEventID(HardEvent event, TW_HERE) { return event_id(event, false, site); }

  template <HardEvent kEvent>
  TEventID FetchEventID(TW_HERE) {
    return event_id(kEvent, false, site);
  }

  template <HardEvent kEvent>
  TEventID AllocEventID(TW_HERE) {
    return event_id(kEvent, true, site);
  }

  template <HardEvent kEvent>
  void ReleaseEventID(TEventID id, TW_HERE) {
    tw_release_event_id(tilewright::abi::route_of(kEvent, site), id, site);
  }

 private:
  static TEventID event_id(HardEvent event, bool reserve, tilewright::Site site) {
    return static_cast<TEventID>(
        tw_event_id(tilewright::abi::route_of(event, site), reserve, site));
  }

  tilewright::Site opened_at_{};
  bool open_ = false;
};

template <TPosition kPosition, uint32_t kBufferLimit = 4>
class TBufPool : public tilewright::abi::Pool {
 public:
  TBufPool() { buffer_limit_ = kBufferLimit; }
};

template <class T, TPosition kPosition>
bool PopStackBuffer(LocalTensor<T>& tensor, TW_HERE) {
  tilewright::abi::require_ub(kPosition, site);
  tensor = LocalTensor<T>(tw_stack_buffer(site), kPosition);
  return true;
}

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

/// Hands out consecutive addresses, for kernels that have no TPipe.
template <Hardware kMemory = Hardware::UB>
class LocalMemAllocator {
 public:
  uint32_t GetCurAddr() const { return next_; }

  template <TPosition kPosition, class T>
  LocalTensor<T> Alloc(uint32_t count, TW_HERE) {
    const LocalTensor<T> tensor(kMemory == Hardware::UB ? kPosition : TPosition::MAX, next_, count,
                                site);
    next_ += (tensor.GetLength() + 31) / 32 * 32;
    return tensor;
  }

  template <class T>
  LocalTensor<T> Alloc(uint32_t count, TW_HERE) {
    return Alloc<TPosition::VECCALC, T>(count, site);
  }

  template <TPosition kPosition, class T, uint32_t kCount>
  LocalTensor<T> Alloc(TW_HERE) {
    return Alloc<kPosition, T>(kCount, site);
  }

  template <class T, uint32_t kCount>
  LocalTensor<T> Alloc(TW_HERE) {
    return Alloc<T>(kCount, site);
  }

 private:
  uint32_t next_ = 0;
};

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return static_cast<AscendC::TPipe*>(tw_pipe()); }

namespace AscendC {
using ::GetTPipePtr;
}  // namespace AscendC
