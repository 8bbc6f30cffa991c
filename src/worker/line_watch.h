// Notes which lines of the user's source a worker's kernels run.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "base/coverage.h"

namespace tilewright::worker {

class LineWatch {
 public:
  LineWatch();
  ~LineWatch();

  /// Another round forgets what has run. In round 0, nothing is watched.
  void set_round(uint32_t round);

  /// Before a launch: watches the library that holds `code`, unless it does so already.
  void watch(const void* code, std::span<const std::string> own_files);

  /// After the launch: what this worker has not yet told in this round.
  NewLines take();

 private:
  struct Library;

  uint32_t round_ = 0;
  std::map<const void*, std::shared_ptr<Library>> libraries_;  ///< By base, and by code in them.
  Library* latest_ = nullptr;
  NewLines news_;
};

}  // namespace tilewright::worker
