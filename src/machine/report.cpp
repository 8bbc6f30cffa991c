#include "machine/report.h"

namespace tilewright::machine {

void relate(Finding* finding, Site site, PhraseId label) {
  if (finding == nullptr || site.file == nullptr) return;
  finding->related.push_back({location_of(site), {label}});
}

void relate(Finding* finding, const Buffer& buffer) {
  if (finding == nullptr || buffer.site.file == nullptr || buffer.stack) return;
  finding->related.push_back(
      {location_of(buffer.site), phrase<PhraseId::BufferMadeHere>(name_of(buffer))});
}

}  // namespace tilewright::machine
