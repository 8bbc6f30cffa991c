// A core's queues: who holds each buffer, and the events that queue calls raise.
#pragma once

#include <cstdint>
#include <vector>

#include "base/finding.h"
#include "tilewright_abi/control.h"

namespace tilewright::machine {

class Core;

class Queues {
 public:
  explicit Queues(Core& core) : core_(core) {}

  void reset();
  abi::QueueId make(abi::PoolId pool, const abi::QueueSpec& spec, Site site);

  abi::BufferId alloc(abi::QueueId id, Site site);
  void free(abi::QueueId id, abi::BufferId buffer, Site site);
  void enqueue(abi::QueueId id, abi::BufferId buffer, abi::Route route, Site site);
  abi::BufferId dequeue(abi::QueueId id, abi::BufferId buffer, Site site);
  void free_all_events(abi::QueueId id);
  int query(abi::QueueId id, abi::QueueQuery what);

  /// Gives back the events of the queues whose buffers have been released.
  void drop_released();
  /// Reports what is still enqueued when the kernel ends.
  void finish();

 private:
  struct Waiting {
    abi::BufferId buffer;
    abi::Route route;
    int event_id;
    Site site;
  };

  struct Queue {
    abi::QueueSpec spec{};
    Site site{};
    abi::BufferId first = 0;
    uint32_t next = 0;  ///< AllocTensor goes round.
    std::vector<Waiting> waiting;
  };

  /// The event that FreeTensor raised, and the buffer's next AllocTensor waits for.
  struct Freed {
    bool pending = false;
    abi::Route route{};
    int event_id = -1;
  };

  Queue& queue(abi::QueueId id) { return queues_[id < used_ ? id : 0]; }
  void check_held(abi::Route route, Site site);
  void await_free(abi::BufferId buffer);
  bool check_owner(abi::QueueId id, abi::BufferId buffer, const char* call, Site site);
  [[noreturn]] void stop_without_buffer(const Queue& queue, Site site);
  [[nodiscard]] static FindingArgument name(const Queue& queue);

  Core& core_;
  std::vector<Queue> queues_;  ///< Those from `used_` on only keep their storage.
  size_t used_ = 0;
  int held_ = 0;              ///< At least the tensors that are handed out, of all queues.
  std::vector<Freed> freed_;  ///< By BufferId.
};

}  // namespace tilewright::machine
