#include "sanitize/taint.h"

#include <fmt/core.h>

#include <string>

#include "machine/finding_log.h"

namespace tilewright::sanitize {

Finding spoilt_result(const Taint& taint, const Launch& launch, const ElementRange& range, int core,
                      Site store) {
  using Cause = Taint::Cause;
  const std::string where = machine::to_text(taint.site);
  const std::string tensor = taint.region == kUb ? "" : launch.regions[taint.region].name;
  Finding finding{Kind::UninitializedOutput, Severity::Error};
  Site site = store;
  std::string source;
  switch (taint.cause) {
    case Cause::None:
    case Cause::UnwrittenUb:
      source =
          fmt::format("bytes of {} that nothing had written", machine::buffer_name(taint.site));
      finding.hint = "an earlier copy or call covers fewer elements than this store";
      break;
    case Cause::UnwrittenGm:
      source = fmt::format("bytes of {} that nothing had written when {} read them", tensor, where);
      finding.hint =
          "outputs and the workspace start as junk; --fill sets one that the caller sets";
      break;
    case Cause::PastTensor:
      source = fmt::format("bytes outside {}, read at {}", tensor, where);
      finding.hint = "lanes past the end may be read, but must be left out of the result";
      break;
    case Cause::Arbitrary:
      source = fmt::format("bytes that the call at {} leaves arbitrary", where);
      finding.hint = "a temporary, or a pad with isPad false, holds no defined value afterwards";
      break;
    case Cause::AskedFiller:
      finding.severity = Severity::Warning;
      [[fallthrough]];
    case Cause::Filler:
      source = fmt::format("the filler that DataCopyPad at {} adds after each row", where);
      finding.hint =
          "each row takes whole 32-byte blocks in UB, and with both pads 0 the rest is documented "
          "to repeat the row's first element";
      break;
    case Cause::PastBuffer:
      finding.kind = Kind::UbOutOfBounds;
      site = taint.site;
      source = "bytes that this call reads outside its buffer";
      finding.hint = "the buffer must cover every lane that reaches the result";
      break;
    case Cause::Raced:
      finding.kind = Kind::CoreRace;
      site = taint.site;
      source =
          fmt::format("bytes of {} that this call reads while another core writes them", tensor);
      finding.hint = "put SyncAll between one core's write and another's read";
      break;
  }
  finding.message =
      fmt::format("core {} computes {} from {}", core, machine::to_text(range), source);
  finding.core = core;
  finding.range = range;
  return machine::placed(std::move(finding), site);
}

}  // namespace tilewright::sanitize
