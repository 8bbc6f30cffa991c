// Turns one case that suits an operator into a form, with a letter for each free dimension.
#pragma once

#include <optional>
#include <string_view>

#include "contract/contract.h"
#include "contract/prober.h"

namespace tilewright::contract {

/// The first input's last dimensions get the first letters.
constexpr std::string_view kLetterNames = "nmbcdkpqrstu";

/// A dimension gets a letter if the case fits no worse with another value for it.
Form generalise(Prober& prober, const Settings& settings, const Probe& found);

/// The form that is this one case.
Form literal_form(const Prober& prober, const Settings& settings, const Probe& probe);

/// The user's form, with what `witness` adds to it put in the user's letters, which are at `home`.
Form completed_form(const Prober& prober, const Settings& settings, const Probe& witness,
                    const LetterValues& home);

}  // namespace tilewright::contract
