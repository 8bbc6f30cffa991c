// The time model's prediction, as text, as JSON and as a trace for Perfetto.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/timing.h"
#include "report/json.h"

namespace tilewright {

struct ProfileReport {
  std::string name;
  std::string dir;
  std::string soc;
  std::string dtype;
  int64_t block_dim = 0;
  std::optional<Timing> timing;  ///< Absent on a chip that is not calibrated.
};

std::string profile_text(const ProfileReport& report, Language language = Language::English);
Json profile_json(const ProfileReport& report, Language language = Language::English);

/// In the Trace Event Format: a process for each core, and a thread for each pipe.
std::string profile_trace(const ProfileReport& report, Language language = Language::English);

}  // namespace tilewright
