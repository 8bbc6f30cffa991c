// What each point of a sweep came to, and the findings gathered by kind, line and tiling key.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "base/outcome.h"
#include "sweep/not_reached.h"
#include "sweep/space.h"

namespace tilewright::sweep {

/// How closely a point is examined. Each sees all that the one before it does.
enum class Method : uint8_t {
  FirstCalls,  ///< The kernel's first calls, where it divides UB.
  Usual,       ///< With data if it is small or the kernel reads it.
  Data,        ///< With data.
  Compare,     ///< And against invented platforms.
};

struct Trial {
  Point point;
  Method method = Method::Usual;
  std::optional<int64_t> limit;  ///< In calls. Without one it gets a generous one for its size.
  bool is_short = false;         ///< Its limit ends it early, so it is not worth much data.
};

struct Hit {
  int group = 0;
  Severity severity = Severity::Error;
};

struct Record {
  Status status = Status::NotRun;
  Method method = Method::FirstCalls;
  bool counted = false;  ///< Among the report's cases, which those run only to shrink are not.
  bool error = false;
  bool aligned = false;  ///< Its rows are whole blocks.
  bool needed_data = false;
  bool non_finite = false;  ///< An output held a NaN or an infinity.
  bool new_lines = false;   ///< It ran lines of the kernel that no earlier case did.
  int64_t elements = 0;
  int64_t steps = 0;
  int64_t calls = 0;  ///< The steps that are not for data.
  int64_t most_copies = 0;
  int64_t fewest_copies = 0;
  std::vector<Hit> hits;

  [[nodiscard]] bool has(int group, Severity severity) const;
};

/// One finding of the report, in its gravest and then smallest case.
struct Group {
  Finding finding;
  Trial trial;
  int64_t elements = 0;
  bool addresses_only = false;  ///< That case had no data.
  Outcome outline;              ///< Its tiling and its tensors' shapes.
};

class Results {
 public:
  using Records = std::map<int64_t, Record>;

  /// Merges `record`, and the findings of `outcome`, with what is known of the point.
  void add(const Trial& trial, Record record, const Outcome& outcome, bool addresses_only);
  /// Counts a case that was planned but has no verdict.
  void add_gap(not_reached::Cause cause, const Prose& detail, int64_t elements);

  /// By value.
  [[nodiscard]] const Records& on(int line) const;
  [[nodiscard]] const Record* find(Point point) const;
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  /// Those on which some point has this group's finding.
  [[nodiscard]] const std::set<int>& lines_with(int group) const { return lines_[group]; }
  [[nodiscard]] const std::vector<not_reached::Cases>& gaps() const { return gaps_; }
  [[nodiscard]] const std::set<uint64_t>& keys() const { return keys_; }
  /// The tensors that some case read or wrote.
  [[nodiscard]] const std::set<std::string>& touched() const { return touched_; }
  [[nodiscard]] int64_t cases() const { return cases_; }

 private:
  using Identity = std::tuple<Kind, int, std::optional<uint64_t>, std::string>;

  int group_for(const Finding& finding, const Outcome& outcome, Group found);

  std::map<int, Records> records_;
  std::vector<Group> groups_;
  std::vector<std::set<int>> lines_;  ///< By group.
  std::map<Identity, int> identities_;
  std::vector<not_reached::Cases> gaps_;
  std::set<uint64_t> keys_;
  std::set<std::string> touched_;
  int64_t cases_ = 0;
};

}  // namespace tilewright::sweep
