#include "runtime/streams.h"

#include <algorithm>

namespace tilewright::runtime {
namespace {

void advance(std::map<int, int64_t>& clock, const std::map<int, int64_t>& other) {
  for (const auto& [stream, number] : other) clock[stream] = std::max(clock[stream], number);
}

bool has_reached(const std::map<int, int64_t>& clock, const Work& work) {
  const auto known = clock.find(work.stream);
  return known != clock.end() && known->second >= work.number;
}

}  // namespace

int Streams::create_stream() { return streams_.try_emplace(++last_handle_).first->first; }

int Streams::create_event() { return events_.try_emplace(++last_handle_).first->first; }

void Streams::destroy(int handle) {
  if (handle != kDefaultStream) streams_.erase(handle);
  events_.erase(handle);
}

Work Streams::add(int stream, Site site) {
  if (stream == kHost) return {kHost, 0, site};
  return {stream, ++streams_.at(stream)[stream], site};
}

bool Streams::precedes(const Work& earlier, int stream) const {
  return earlier.stream == kHost || has_reached(host_, earlier) ||
         (stream != kHost && has_reached(streams_.at(stream), earlier));
}

void Streams::record(int event, int stream) {
  events_.at(event) = {streams_.at(stream), std::chrono::steady_clock::now()};
}

void Streams::wait(int waiter, int awaited) {
  advance(clock_of(waiter), is_event(awaited) ? events_.at(awaited).clock : streams_.at(awaited));
}

void Streams::wait_for_all() {
  for (const auto& [stream, clock] : streams_) advance(host_, clock);
}

std::optional<double> Streams::seconds_between(int start, int end) const {
  const auto& from = events_.at(start).time;
  const auto& to = events_.at(end).time;
  if (!from || !to) return std::nullopt;
  return std::chrono::duration<double>(*to - *from).count();
}

}  // namespace tilewright::runtime
