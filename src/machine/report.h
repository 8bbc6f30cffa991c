// How the machine and its observers make findings of the table's rules.
#pragma once

#include <optional>

#include "base/rules.h"
#include "machine/observer.h"

namespace tilewright::machine {

/// For a part of a message that may be absent.
inline FindingArgument or_nothing(const std::optional<Phrase>& words) {
  return words ? FindingArgument(*words) : FindingArgument("");
}

namespace detail {

inline Location argument_of(Site site) { return location_of(site); }
inline std::string argument_of(const Buffer& buffer) { return name_of(buffer); }
inline std::string_view argument_of(DType type) { return name_of(type); }
inline const char* argument_of(Pipe pipe) { return name_of(pipe); }
inline Phrase argument_of(PhraseId words) { return {words}; }
inline FindingArgument argument_of(const std::optional<Phrase>& words) { return or_nothing(words); }
template <class Other>
const Other& argument_of(const Other& other) {
  return other;
}

}  // namespace detail

/// Reports a finding if it is news, and returns it for its range and related lines. Else returns
/// null, having built nothing. An argument may also be a Site, a Buffer, a DType, a Pipe, the id of
/// a phrase with no parameters, or an optional phrase.
template <Rule rule, class... Arguments>
Finding* report(CoreView& core, Severity severity, Site site, const Arguments&... arguments) {
  if (!core.wants(rule, severity, site)) return nullptr;
  return &core.record(finding<rule>(severity, detail::argument_of(arguments)...), site);
}

/// Adds a related line. Does nothing if there is no finding, or no such line.
void relate(Finding* finding, Site site, PhraseId label);
/// Adds the line that made the buffer.
void relate(Finding* finding, const Buffer& buffer);

}  // namespace tilewright::machine
