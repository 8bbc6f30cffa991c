// Links the scalars that a kernel passes to the values that it read with GetValue. What it does in
// between is ordinary C++, which no observer sees, so the link goes by value.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "history/graph.h"

namespace tilewright::history {

/// Gives the write the scalar operand of its call, if the run uses one.
void take_scalar(Write& write, const machine::Step& step, const machine::Run& run);

/// One core's latest reads.
class ScalarLinker {
 public:
  void add_read(std::shared_ptr<Write> read);

  /// For a write that has a scalar.
  std::vector<ScalarLink> links_of(const Write& write);

 private:
  struct Use {
    double scalar;
    std::vector<ScalarLink> links;
  };

  std::deque<std::shared_ptr<Write>> reads_;  ///< The latest first.
  size_t unused_ = 0;                         ///< How many of them came after the latest link.
  std::map<std::pair<const char*, int>, Use> latest_use_;  ///< By source line.
};

}  // namespace tilewright::history
