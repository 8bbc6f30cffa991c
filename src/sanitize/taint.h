// Why some bytes cannot be relied on.
#pragma once

#include <cstdint>

#include "base/finding.h"
#include "sanitize/names.h"

namespace tilewright::sanitize {

struct Taint {
  enum class Cause : uint8_t {
    None,
    UnwrittenUb,  ///< `site` made the buffer.
    UnwrittenGm,  ///< From here on, `site` is the call that brought the bytes in.
    PastTensor,
    Arbitrary,  ///< A pad with no value, or a temporary.
    Filler,
    AskedFiller,  ///< Filler, from a copy whose isPad suggests that its author expects the pad
                  ///< value.
    PastBuffer,
    Raced,
    Scratch,  ///< The call at `site` overwrote them, as part of the fixed scratch area.
    MaybeScratch,
  };

  Cause cause = Cause::None;
  int region = kUb;  ///< Of GM, where the cause lies there.
  Site site{};
  Site
      other_site{};  ///< The other core's write in a race, or what made a buffer that is too short.

  [[nodiscard]] bool clean() const { return cause == Cause::None; }
  [[nodiscard]] bool is_doubtful() const {
    return cause == Cause::AskedFiller || cause == Cause::MaybeScratch;
  }
  [[nodiscard]] Severity severity() const {
    return is_doubtful() ? Severity::Warning : Severity::Error;
  }
  bool operator==(const Taint& other) const {
    return cause == other.cause && region == other.region && same_line(site, other.site);
  }
};

/// The finding for tainted bytes that `store` put into `range` of a result, with its position.
Finding tainted_result(const Taint& taint, const Launch& launch, const ElementRange& range,
                       int core, Site store);

}  // namespace tilewright::sanitize
