// What streams and events order. All work runs at once here, so this tells what could have raced.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>

#include "tilewright_abi/types.h"

namespace tilewright::runtime {

/// The host's own accesses count as work on a stream of this number.
constexpr int kHost = -1;
constexpr int kDefaultStream = 0;

/// A launch, a copy or a fill.
struct Work {
  int stream = kHost;
  int64_t number = 0;  ///< Its place on that stream, from 1.
  Site site{};

  bool operator==(const Work& other) const {
    return stream == other.stream && number == other.number;
  }
};

/// Streams and events are numbered together, so that one is never taken for the other.
class Streams {
 public:
  int create_stream();
  int create_event();
  void destroy(int handle);
  [[nodiscard]] bool is_stream(int handle) const { return streams_.contains(handle); }
  [[nodiscard]] bool is_event(int handle) const { return events_.contains(handle); }

  /// Puts work on a stream, after all that the host has waited for.
  Work add(int stream, Site site);
  /// Whether `earlier` has surely ended when new work of `stream`, or of the host, starts.
  [[nodiscard]] bool precedes(const Work& earlier, int stream) const;

  void record(int event, int stream);
  /// `waiter` is a stream or the host, and `awaited` a stream or an event.
  void wait(int waiter, int awaited);
  void wait_for_all();

  /// Absent unless both events have been recorded.
  [[nodiscard]] std::optional<double> seconds_between(int start, int end) const;

 private:
  /// For each stream, how much of its work is known to have ended.
  using Clock = std::map<int, int64_t>;

  struct Event {
    Clock clock;
    std::optional<std::chrono::steady_clock::time_point> time;
  };

  Clock& clock_of(int stream) { return stream == kHost ? host_ : streams_.at(stream); }

  Clock host_;
  std::map<int, Clock> streams_ = {{kDefaultStream, {}}};
  std::map<int, Event> events_;
  int last_handle_ = kDefaultStream;
};

}  // namespace tilewright::runtime
