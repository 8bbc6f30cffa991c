// The faults that one instruction shows by itself: bounds, alignment, freed buffers, and what its
// decoder objected to.
#pragma once

#include <cstdint>
#include <vector>

#include "sanitize/names.h"

namespace tilewright::sanitize {

class AddressRules {
 public:
  void begin(CoreView& core);
  void step(const Step& step);
  void scalar(const ScalarAccess& access);
  void end();

 private:
  struct Access {
    const char* call;
    Site site;
    int64_t offset;
    int64_t bytes;
    bool write;
    bool scalar;
    const Step* step = nullptr;
  };

  /// A use of a freed buffer. It does harm once the queue hands the buffer out again.
  struct StaleUse {
    abi::BufferId buffer;
    uint32_t handouts;
    const char* call;
    Site site;
    Site freed_at;
  };

  void check_piece(const Step& step, const Piece& piece, bool write);
  void check_alignment(const Step& step);
  [[gnu::cold]] void check_scratch(const Step& step);
  [[gnu::cold]] void report_gm(const Access& access, const Region& region);
  [[gnu::cold]] void report_ub(const Access& access, const Buffer& buffer, DType type);
  [[gnu::cold]] void note_stale(const Access& access, abi::BufferId buffer);
  template <Rule rule>
  void report_stale(const StaleUse& use, Severity severity);
  template <Rule rule>
  Finding* report_overrun(const Access& access, const Region& region, Severity severity);
  [[gnu::cold]] void report_misaligned(const Step& step, int operand);

  CoreView* core_ = nullptr;
  std::vector<StaleUse> stale_uses_;
};

}  // namespace tilewright::sanitize
