#include "sanitize/taint.h"

#include <string>
#include <utility>

#include "machine/finding_log.h"
#include "sanitize/findings.h"

namespace tilewright::sanitize {
namespace {

using Cause = Taint::Cause;

Finding finding_of(const Taint& taint, const Launch& launch, const ElementRange& range, int core) {
  constexpr Severity kError = Severity::Error;
  const Location where = machine::location_of(taint.site);
  const std::string tensor = taint.region == kUb ? "" : launch.regions[taint.region].name;
  switch (taint.cause) {
    case Cause::UnwrittenGm:
      return finding<Rule::FromUnwrittenGm>(kError, core, range, tensor, where);
    case Cause::PastTensor:
      return finding<Rule::FromPastTensor>(kError, core, range, tensor, where);
    case Cause::Arbitrary:
      return finding<Rule::FromArbitraryBytes>(kError, core, range, where);
    case Cause::AskedFiller:
    case Cause::Filler:
      return finding<Rule::FromRowFiller>(taint.severity(), core, range, where);
    case Cause::Scratch:
    case Cause::MaybeScratch:
      return finding<Rule::FromScratchArea>(taint.severity(), core, range, launch.soc.ub_scratch);
    case Cause::PastBuffer:
      return finding<Rule::FromPastBuffer>(kError, core, range);
    case Cause::Raced:
      return finding<Rule::FromRacedBytes>(kError, core, range, tensor);
    case Cause::None:
    case Cause::UnwrittenUb:
      break;
  }
  return finding<Rule::FromUnwrittenUb>(kError, core, range, machine::buffer_name(taint.site));
}

}  // namespace

Finding tainted_result(const Taint& taint, const Launch& launch, const ElementRange& range,
                       int core, Site store) {
  Finding found = finding_of(taint, launch, range, core);
  found.core = core;
  found.range = range;
  if (taint.cause == Cause::UnwrittenUb) {
    relate(&found, Buffer{.site = taint.site});
  } else if (taint.cause == Cause::PastBuffer) {
    relate(&found, Buffer{.site = taint.other_site});
  } else if (taint.cause == Cause::Raced) {
    relate(&found, taint.other_site, PhraseId::OtherAccess);
  } else if (found.kind != Kind::UbOverflow) {
    relate(&found, taint.site, PhraseId::JunkEntersHere);
  }
  // Where the read is the fault, the finding stands at the read.
  if (found.kind == Kind::UninitializedOutput) return machine::placed(std::move(found), store);
  relate(&found, store, PhraseId::StoredHere);
  return machine::placed(std::move(found), taint.site);
}

}  // namespace tilewright::sanitize
