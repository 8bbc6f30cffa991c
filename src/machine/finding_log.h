// The findings of one launch: the first and gravest for each rule and line.
#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "base/finding.h"
#include "tilewright_abi/types.h"

namespace tilewright::machine {

/// A finding at `site`, which may be empty.
Finding placed(Finding finding, Site site);

class FindingLog {
 public:
  /// The epoch, the core and its instruction: the order in which one thread would meet events.
  using Moment = std::tuple<int, int, int64_t>;

  [[nodiscard]] bool wants(Rule rule, Severity severity, Site site) const;
  /// Whether no rule of this kind has said as much about the line.
  [[nodiscard]] bool wants(Kind kind, Severity severity, Site site) const;
  /// Returns the finding that the log now has for that rule and line.
  Finding& add(Finding finding, Site site, Moment moment);

  /// Moves the findings of `other` into this log.
  void take_from(FindingLog& other);

  /// Empties the log, and returns its findings in the order in which they happened.
  std::vector<Finding> drain();

 private:
  struct Entry {
    Finding finding;
    Site site;
    Moment moment;

    [[nodiscard]] bool is_at(Site at) const;
  };

  std::vector<Entry> entries_;
};

}  // namespace tilewright::machine
