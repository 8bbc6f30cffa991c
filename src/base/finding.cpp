// The names of the kinds and severities of findings.
#include "base/finding.h"

#include "base/error.h"
#include "base/text.h"

namespace tilewright {
namespace {

constexpr std::string_view kKindNames[] = {
    "gm-out-of-bounds",
    "gm-padding-access",
    "ub-overflow",
    "ub-out-of-bounds",
    "misaligned-access",
    "truncated-operation",
    "unwritten-output",
    "uninitialized-output",
    "core-race",
    "pipe-race",
    "queue-misuse",
    "deadlock",
    "unsupported-on-soc",
    "invalid-launch",
    "crash",
    "timeout",
    "wrong-result",
};
static_assert(std::size(kKindNames) == kKindCount);

constexpr std::string_view kSeverityNames[] = {"note", "warning", "error"};

}  // namespace

std::string_view name_of(Kind kind) { return kKindNames[static_cast<int>(kind)]; }

std::string_view name_of(Severity severity) { return kSeverityNames[static_cast<int>(severity)]; }

Kind parse_kind(std::string_view name) {
  for (int kind = 0; kind < kKindCount; ++kind) {
    if (kKindNames[kind] == name) return static_cast<Kind>(kind);
  }
  const std::vector<std::string> known(std::begin(kKindNames), std::end(kKindNames));
  throw BadInput(unknown_name("kind of finding", name, known));
}

}  // namespace tilewright
