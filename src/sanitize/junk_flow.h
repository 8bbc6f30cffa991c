// Follows junk, lane by lane, through one core's copies and arithmetic and into GM.
#pragma once

#include <cstdint>
#include <vector>

#include "machine/chunked_map.h"
#include "sanitize/core_races.h"
#include "sanitize/gm_shadow.h"
#include "sanitize/junk_bits.h"
#include "sanitize/names.h"
#include "sanitize/raw_writes.h"
#include "sanitize/taint.h"

namespace tilewright::sanitize {

/// Positions here are in bits, because a comparison's lanes are.
class JunkFlow {
 public:
  JunkFlow(GmShadow& shadow, CoreRaces& writes) : shadow_(shadow), writes_(writes) {}

  void begin(CoreView& core);
  void step(const Step& step);
  void scalar(const ScalarAccess& access);
  /// Its part of SkippableChecks::quiet_range, for UB.
  [[nodiscard]] ByteRange quiet_range(const ScalarAccess& access) const;
  void expose(abi::BufferId buffer, Site site) { raw_.expose(buffer, site); }
  void executed() { raw_.settle(); }

 private:
  struct Span {
    int64_t begin;
    int64_t end;
    Taint taint;
  };

  /// Bits of one operand.
  struct Bits {
    int region;
    abi::BufferId buffer;
    int64_t begin;
    int64_t end;
    Site site;
  };

  static Bits bits_of(const Step& step, const Run& run, const Piece& piece);
  bool surely_clean(const Bits& bits);
  /// These append the tainted parts of `bits` to `found_`.
  void find(const Bits& bits);
  void find_in_ub(const Bits& bits);
  void find_in_gm(const Bits& bits);
  /// Takes what a raw pointer has overwritten out of `found_`, from `first` on.
  [[gnu::cold]] void drop_overwritten(const Bits& bits, size_t first);

  /// These append what a run makes of its destination to `results_`.
  void derive(const Step& step, const Run& run);
  void derive_lanes(const Step& step, const Run& run, int source);
  void derive_masked(const Step& step, const Run& run);
  void derive_whole(const Step& step, const Run& run);
  void accumulate(const Step& step, const Run& run);

  [[gnu::cold]] void spoil_scratch(const Step& step);
  void apply(int region, const Span& span, const Accessor& writer);
  [[nodiscard]] bool came_from_junk(uint64_t value, DType type) const;

  GmShadow& shadow_;
  CoreRaces& writes_;
  CoreView* core_ = nullptr;
  IntervalMap<Taint, machine::ChunkedMap> ub_;  ///< What is absent was never written.
  std::vector<Span> found_;
  std::vector<Span> results_;
  std::vector<BitRange> ranges_;
  RawWrites raw_;

  // A value cannot be followed through the kernel's own C++, but junk is a NaN, and NaNs last.
  Taint scalar_taint_;
  uint64_t scalar_junk_ = 0;
};

}  // namespace tilewright::sanitize
