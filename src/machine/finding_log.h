// The findings of one launch: the first and gravest for each kind and line.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "base/finding.h"
#include "tilewright_abi/types.h"

namespace tilewright::machine {

/// A finding at `site`, which may be empty.
Finding placed(Finding finding, Site site);

class FindingLog {
 public:
  /// Orders events as one thread would meet them, however many threads ran.
  struct Moment {
    int epoch;
    int core;
    int64_t instruction;
    auto operator<=>(const Moment&) const = default;
  };

  [[nodiscard]] bool wants(Kind kind, Severity severity, Site site) const;
  void add(Finding finding, Site site, Moment moment);

  /// Moves the findings of `other` into this log.
  void take_from(FindingLog& other);

  /// Empties the log, and returns its findings in the order in which they happened.
  std::vector<Finding> drain();

 private:
  struct Entry {
    Finding finding;
    Site site;
    Moment moment;

    [[nodiscard]] bool is(Kind kind, Site at) const;
  };

  std::vector<Entry> entries_;
};

}  // namespace tilewright::machine
