// Finds two operations of one core that touch the same bytes with nothing to order them.
//
// Each pipe numbers its operations, and keeps a vector clock of those that are known to be complete
// before its next one starts. The vendor's compiler orders the vector pipe with itself, and the
// scalar pipe with any other, so those pairs add to the clocks and are races only if its automatic
// synchronisation is off.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sanitize/gm_shadow.h"
#include "sanitize/names.h"
#include "sanitize/rewrite.h"

namespace tilewright::sanitize {

class PipeRaces {
 public:
  explicit PipeRaces(const GmShadow& shadow) : shadow_(shadow) {}

  void begin(CoreView& core);
  void step(const Step& step);
  void scalar(const ScalarAccess& access);
  /// Its part of SkippableChecks::quiet_range, for UB.
  [[nodiscard]] ByteRange quiet_range(const ScalarAccess& access) const;
  void sync(const Sync& sync);

 private:
  static constexpr int kPipes = 4;
  using Clock = std::array<int64_t, kPipes>;

  /// Rows of `bytes`, `pitch` apart, that span [begin, end) of one space for UB and all regions.
  struct Access {
    int64_t begin;
    int64_t end;
    int64_t number;  ///< Of its operation, on its pipe.
    bool write;
    bool atomic;
    uint8_t operand;
    int64_t bytes;
    int64_t pitch;
    const char* call;
    Site site;

    [[nodiscard]] bool is_like(const Access& other) const {
      return begin == other.begin && end == other.end && bytes == other.bytes &&
             pitch == other.pitch && write == other.write && atomic == other.atomic;
    }
  };

  /// The span of a group of accesses: in UB and in GM, of all and of those that write.
  using Extents = std::array<std::array<ByteRange, 2>, 2>;

  /// The latest accesses of a pipe. An operation that is older than these is taken to be complete.
  struct History {
    static constexpr int64_t kSize = 512;
    static constexpr int64_t kGroupSize = 16;
    std::array<Access, kSize> ring;
    int64_t size = 0;
    std::array<Extents, kSize / kGroupSize> groups;
    int64_t grouped = 0;  ///< `groups` are worked out up to this access.

    /// Newest first, for as long as `visit` returns true.
    template <class Visit>
    void each_after(int64_t number, Visit&& visit) const;
    /// The same for those whose span meets that of `later`, where either writes.
    template <class Visit>
    void each_colliding(const Access& later, int64_t number, Visit&& visit);
    const Extents& group_before(int64_t index);
  };

  /// A range in which a scalar access has nothing to wait for.
  struct Window {
    int64_t begin;
    int64_t end;
    int64_t origin;  ///< The access that it was found for. It keeps that side when it is cut.
    bool write;
  };

  void narrow_windows();
  void collect(const Step& step);
  void add(const Step& step, const Piece& piece, bool write, bool may_extend);
  bool compare(const Step& step, const Access& later, const Access& earlier, Pipe earlier_pipe);
  void compare_with_unordered_pipes(const Step& step);
  void compare(const ScalarAccess& access, const Access& earlier, Pipe earlier_pipe);
  [[nodiscard]] const Window* window_around(const ScalarAccess& access) const;
  void record_scalar_write(const ScalarAccess& access);
  void report_race(Rule rule, Severity severity, const Access& later, Pipe pipe,
                   const Access& earlier, Pipe earlier_pipe, const ElementRange& range, bool in_gm,
                   Rewrite rewrite);
  [[nodiscard]] ElementRange elements_at(int region, abi::BufferId buffer, DType type,
                                         int64_t begin, int64_t bytes) const;
  void hold_scalar_pipe(const Clock& until);
  [[nodiscard]] Clock when_idle(Pipe pipe) const;

  const GmShadow& shadow_;
  CoreView* core_ = nullptr;
  bool auto_sync_ = true;
  bool scalar_writes_join_ = false;  ///< The next may extend the latest in the scalar history.
  Clock issued_{};
  std::array<Clock, kPipes> known_{};
  std::vector<Clock> events_;
  std::array<History, kPipes> history_;
  std::vector<Access> accesses_;                        ///< Of the present step.
  std::array<size_t, 2 * abi::kMaxOperands> latest_{};  ///< In `accesses_`, for each operand.
  std::array<Window, 8> windows_{};
  size_t window_count_ = 0;
  int steps_since_scalar_ = 0;
};

}  // namespace tilewright::sanitize
