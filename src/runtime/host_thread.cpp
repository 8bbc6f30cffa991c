#include "runtime/host_thread.h"

#include <stdio_ext.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <thread>
#include <utility>

namespace tilewright::runtime {

std::optional<machine::Crash> HostThread::run(double timeout_s, std::function<void()> body) {
  std::unique_lock lock(mutex_);
  ended_ = false;
  std::thread([this, timeout_s, body = std::move(body)] {
    end(machine::guarded(timeout_s, body));
  }).detach();
  for (;;) {
    changed_.wait(lock, [this] { return ended_ || job_ != nullptr; });
    if (ended_) return std::move(crash_);
    lock.unlock();
    (*job_)();
    lock.lock();
    job_ = nullptr;
    changed_.notify_all();
  }
}

void HostThread::hand_over(const std::function<void()>& job) {
  std::unique_lock lock(mutex_);
  job_ = &job;
  changed_.notify_all();
  // Waiting for a long launch is no sign of a hang.
  while (!changed_.wait_for(lock, std::chrono::seconds(1), [this] { return job_ == nullptr; })) {
    machine::beat();
  }
}

void HostThread::end(std::optional<machine::Crash> crash) {
  // Code that crashed inside printf still holds the stream's lock.
  for (std::FILE* stream : {stdout, stderr}) {
    if (crash) __fsetlocking(stream, FSETLOCKING_BYCALLER);
  }
  const std::lock_guard lock(mutex_);
  crash_ = std::move(crash);
  ended_ = true;
  changed_.notify_all();
}

void HostThread::abandon() {
  end(std::nullopt);
  for (;;) {
    machine::beat();
    sleep(1);
  }
}

}  // namespace tilewright::runtime
