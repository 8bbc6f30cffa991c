// What every check needs to make findings. Only .cpp files include it, since it lists the rules.
#pragma once

#include "machine/report.h"
#include "sanitize/names.h"

namespace tilewright::sanitize {

using machine::relate;
using machine::report;

inline PhraseId verb_of(bool write) { return write ? PhraseId::Writes : PhraseId::Reads; }

/// Gives a finding the elements that it is about. Does nothing if there is no finding.
inline Finding* about(const ElementRange& range, Finding* finding) {
  if (finding != nullptr) finding->range = range;
  return finding;
}

}  // namespace tilewright::sanitize
