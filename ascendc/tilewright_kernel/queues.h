// TQue, TQueBind and TBuf.
#pragma once

#include "tilewright_kernel/tensor.h"

namespace tilewright::abi {

class Pool;

/// The pipe that fills a buffer at `from`, and the pipe that takes it to `to`.
constexpr Route route_of(AscendC::TPosition from, AscendC::TPosition to) {
  using AscendC::TPosition;
  if (from == TPosition::GM) return {Pipe::Load, Pipe::Vector};
  if (to == TPosition::GM) return {Pipe::Vector, Pipe::Store};
  return {from == TPosition::VECIN ? Pipe::Load : Pipe::Vector,
          to == TPosition::VECOUT ? Pipe::Store : Pipe::Vector};
}

/// The ends of the path that a TQue at `position` stands for.
constexpr AscendC::TPosition source_of(AscendC::TPosition position) {
  using AscendC::TPosition;
  if (position == TPosition::VECIN) return TPosition::GM;
  return position == TPosition::VECCALC ? TPosition::VECIN : position;
}

constexpr AscendC::TPosition target_of(AscendC::TPosition position) {
  using AscendC::TPosition;
  if (position == TPosition::VECOUT) return TPosition::GM;
  return position == TPosition::VECCALC ? TPosition::VECOUT : position;
}

}  // namespace tilewright::abi

namespace AscendC {

/// Hints for the device compiler, and formats of the Cube unit.
struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

template <TPosition kFrom, TPosition kTo, int32_t kDepth, auto kConfig = 0>
class TQueBind {
  using Query = tilewright::abi::QueueQuery;

 public:
  template <class T, class = tilewright::rejected::UnlessDepthSuits<kDepth != 0>>
  LocalTensor<T> AllocTensor(TW_HERE) {
    return LocalTensor<T>(tw_alloc(id_, site), kPosition);
  }

  template <class T, class = tilewright::rejected::UnlessDepthSuits<kDepth == 0>>
  void AllocTensor(LocalTensor<T>& tensor, TW_HERE) {
    tensor = AllocTensor<T>(site);
  }

  template <class T>
  void FreeTensor(LocalTensor<T>& tensor, TW_HERE) {
    tw_free(id_, tensor.view().buffer, site);
  }

  template <class T, class = tilewright::rejected::ConstObject>
  void FreeTensor(const LocalTensor<T>& tensor, TW_HERE) {
    tw_free(id_, tensor.view().buffer, site);
  }

  template <class T>
  bool EnQue(const LocalTensor<T>& tensor, TW_HERE) {
    return EnQue<kFrom, kTo>(tensor, site);
  }

  template <TPosition kUserFrom, TPosition kUserTo, class T>
  bool EnQue(const LocalTensor<T>& tensor, TW_HERE) {
    constexpr auto kRoute = tilewright::abi::route_of(kUserFrom, kUserTo);
    tw_enqueue(id_, tensor.view().buffer, kRoute, site);
    return true;
  }

  template <class T, class = tilewright::rejected::UnlessDepthSuits<kDepth != 0>>
  LocalTensor<T> DeQue(TW_HERE) {
    return LocalTensor<T>(tw_dequeue(id_, 0, site), kPosition);
  }

  template <TPosition kUserFrom, TPosition kUserTo, class T>
  LocalTensor<T> DeQue(TW_HERE) {
    return DeQue<T>(site);
  }

  template <class T>
  void DeQue(LocalTensor<T>& tensor, TW_HERE) {
    const tilewright::abi::BufferId in_place = kDepth == 0 ? tensor.view().buffer : 0;
    tensor = LocalTensor<T>(tw_dequeue(id_, in_place, site), kPosition);
  }

  /// For a caller that still holds the tensor.
  void DeQue(TW_HERE) { tw_dequeue(id_, 0, site); }

  void FreeAllEvent(TW_HERE) { tw_free_all_events(id_, site); }
  int32_t GetTensorCountInQue() const { return tw_queue_query(id_, Query::Waiting); }
  bool HasTensorInQue() const { return GetTensorCountInQue() != 0; }
  bool VacantInQue() const { return tw_queue_query(id_, Query::Vacant) != 0; }
  bool HasIdleBuffer() const { return tw_queue_query(id_, Query::IdleBuffers) != 0; }

 private:
  friend class tilewright::abi::Pool;
  static constexpr TPosition kPosition = kFrom == TPosition::GM ? kTo : kFrom;

  tilewright::abi::QueueId id_ = 0;
};

template <TPosition kPosition, int32_t kDepth, auto kConfig = 0>
class TQue : public TQueBind<tilewright::abi::source_of(kPosition),
                             tilewright::abi::target_of(kPosition), kDepth, kConfig> {};

template <TPosition kPosition = TPosition::LCM>
class TBuf {
 public:
  template <class T>
  LocalTensor<T> Get() {
    return LocalTensor<T>(view_, kPosition);
  }

  template <class T, class = tilewright::rejected::ConstObject>
  LocalTensor<T> Get() const {
    return LocalTensor<T>(view_, kPosition);
  }

  template <class T>
  LocalTensor<T> Get(uint32_t count, TW_HERE) const {
    return GetWithOffset<T>(count, 0, site);
  }

  template <class T>
  LocalTensor<T> GetWithOffset(uint32_t count, uint32_t byte_offset, TW_HERE) const {
    const auto bytes = static_cast<uint32_t>(tilewright::abi::bytes_of<T>(count));
    const int64_t end = int64_t{byte_offset} + bytes;
    if (end > view_.bytes) tw_view_past_buffer(view_.buffer, end, site);
    return LocalTensor<T>({view_.offset + byte_offset, bytes, view_.buffer}, kPosition);
  }

  // Operators also use a TBuf as they would a queue. It has one buffer, and orders nothing.
  template <class T>
  LocalTensor<T> AllocTensor() const {
    return Get<T>();
  }
  template <class T>
  LocalTensor<T> DeQue() const {
    return Get<T>();
  }
  template <class T>
  void EnQue(const LocalTensor<T>& /*tensor*/) const {}
  template <class T>
  void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}

 private:
  friend class tilewright::abi::Pool;

  tilewright::abi::View view_{};
};

}  // namespace AscendC
