// The table of chips, and how their names are read.
//
// Core counts, L2 sizes and clocks are those of the platform files in the repository hicann/runtime
// (src/platform/platform_config). A family's figures are those of the Ascend C 9.1 toolkit
// (cannmirror/asc-devkit). None was measured here.
#include "base/soc.h"

#include <strings.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/chip_traits.h"
#include "base/error.h"
#include "base/text.h"

namespace tilewright {
namespace {

constexpr int64_t kKiB = 1024;
constexpr int64_t kMiB = 1024 * kKiB;

// What the chips of a family share. Its `name` is the chip that stands for the family.
constexpr Soc k910{.name = "Ascend910A",
                   .family = "ascend910",
                   .arch = Arch::A910,
                   .ub_bytes = 256 * kKiB,
                   .ub_limit = 256 * kKiB,
                   .ub_scratch = 248 * kKiB,
                   .cce_aicore = 100,
                   .npu_arch = 1001,
                   .has_copy_pad = false,
                   .has_bfloat16 = false,
                   .saturates_half = true,
                   .system_workspace = 2 * kMiB,
                   .workspace_offset = 2 * kMiB,
                   .event_ids = 4,
                   .malloc_pad_bytes = 32};
constexpr Soc k310P{.name = "Ascend310P3",
                    .family = "ascend310p",
                    .arch = Arch::A310P,
                    .ub_bytes = 256 * kKiB,
                    .ub_limit = 256 * kKiB,
                    .ub_scratch = 248 * kKiB,
                    .cce_aicore = 200,
                    .npu_arch = 2002,
                    .has_copy_pad = false,
                    .has_bfloat16 = false,
                    .saturates_half = true,
                    .system_workspace = 2 * kMiB,
                    .workspace_offset = 2 * kMiB,
                    .event_ids = 8,
                    .malloc_pad_bytes = 32};
constexpr Soc k310B{.name = "Ascend310B1",
                    .family = "ascend310b",
                    .arch = Arch::A310B,
                    .ub_bytes = 248 * kKiB,
                    .ub_limit = 248 * kKiB,
                    .ub_scratch = 248 * kKiB,
                    .cce_aicore = 300,
                    .npu_arch = 3002,
                    .has_copy_pad = true,
                    .has_bfloat16 = true,
                    .saturates_half = true,
                    .system_workspace = 2 * kMiB,
                    .workspace_offset = 16 * kMiB,
                    .event_ids = 8,
                    .malloc_pad_bytes = 32};
constexpr Soc k910B{.name = "Ascend910B1",
                    .family = "ascend910b",
                    .arch = Arch::A2,
                    .ub_bytes = 192 * kKiB - 256,
                    .ub_limit = 192 * kKiB,
                    .ub_scratch = 184 * kKiB,
                    .cce_aicore = 220,
                    .npu_arch = 2201,
                    .has_copy_pad = true,
                    .has_bfloat16 = true,
                    .saturates_half = false,
                    .system_workspace = 16 * kMiB,
                    .workspace_offset = 16 * kMiB,
                    .event_ids = 8,
                    .malloc_pad_bytes = 32};
constexpr Soc kA3 = [] {
  Soc family = k910B;
  family.name = "Ascend910_9391";
  family.family = "ascend910_93";
  return family;
}();
constexpr Soc k950{.name = "Ascend950PR_9599",
                   .family = "ascend950",
                   .arch = Arch::A950,
                   .ub_bytes = 248 * kKiB,
                   .ub_limit = 248 * kKiB,
                   .ub_scratch = 248 * kKiB,
                   .cce_aicore = 310,
                   .npu_arch = 3510,
                   .has_copy_pad = true,
                   .has_bfloat16 = true,
                   .saturates_half = false,
                   .system_workspace = 16 * kMiB,
                   .workspace_offset = 16 * kMiB,
                   .event_ids = 8,
                   .malloc_pad_bytes = 0};

constexpr std::array kFamilies{k910B, kA3, k310B, k310P, k910, k950};

/// The first-generation part whose name differs from the family `ascend910b` only in case.
constexpr std::string_view kFirstGeneration910B = "Ascend910B";

constexpr Soc part(std::string_view name, Soc family, int cores, int cube_cores, int extra_cores,
                   int64_t l2_mib, int clock_mhz) {
  family.name = name;
  family.cores = cores;
  family.cube_cores = cube_cores;
  family.extra_cores = extra_cores;
  family.l2_bytes = l2_mib * kMiB;
  family.clock_mhz = clock_mhz;
  return family;
}

constexpr std::array kSocs{
    part("Ascend310B1", k310B, 1, 1, 0, 4, 1224),
    part("Ascend310B2", k310B, 1, 1, 0, 4, 1224),
    part("Ascend310B3", k310B, 1, 1, 0, 4, 1224),
    part("Ascend310B4", k310B, 1, 1, 0, 4, 500),
    part("Ascend310P1", k310P, 10, 10, 8, 16, 1060),
    part("Ascend310P3", k310P, 8, 8, 7, 16, 1060),
    part("Ascend310P5", k310P, 8, 8, 7, 16, 800),
    part("Ascend310P7", k310P, 8, 8, 7, 16, 550),
    part("Ascend910A", k910, 32, 32, 0, 32, 1000),
    part("Ascend910B", k910, 30, 30, 0, 32, 900),
    part("Ascend910PremiumA", k910, 32, 32, 0, 32, 1220),
    part("Ascend910ProA", k910, 32, 32, 0, 32, 1100),
    part("Ascend910ProB", k910, 30, 30, 0, 32, 1150),
    part("Ascend910B1", k910B, 48, 24, 0, 192, 1850),
    part("Ascend910B2", k910B, 48, 24, 0, 192, 1800),
    part("Ascend910B2C", k910B, 48, 24, 0, 192, 1800),
    part("Ascend910B3", k910B, 40, 20, 0, 192, 1800),
    part("Ascend910B4", k910B, 40, 20, 0, 96, 1500),
    part("Ascend910B4-1", k910B, 40, 20, 0, 168, 1500),
    part("Ascend910_9362", kA3, 40, 20, 0, 168, 1500),
    part("Ascend910_9363", kA3, 40, 20, 0, 168, 1500),
    part("Ascend910_9372", kA3, 40, 20, 0, 192, 1800),
    part("Ascend910_9381", kA3, 48, 24, 0, 192, 1800),
    part("Ascend910_9382", kA3, 48, 24, 0, 192, 1800),
    part("Ascend910_9391", kA3, 48, 24, 0, 192, 1850),
    part("Ascend910_9392", kA3, 48, 24, 0, 192, 1850),
    part("Ascend950DT_950x", k950, 16, 8, 0, 32, 1650),
    part("Ascend950DT_950y", k950, 16, 8, 0, 32, 1650),
    part("Ascend950DT_9571", k950, 56, 28, 0, 128, 1650),
    part("Ascend950DT_9572", k950, 56, 28, 0, 128, 1650),
    part("Ascend950DT_9573", k950, 56, 28, 0, 112, 1650),
    part("Ascend950DT_9574", k950, 56, 28, 0, 112, 1650),
    part("Ascend950DT_9575", k950, 56, 28, 0, 128, 1650),
    part("Ascend950DT_9576", k950, 56, 28, 0, 128, 1650),
    part("Ascend950DT_9577", k950, 56, 28, 0, 112, 1650),
    part("Ascend950DT_9578", k950, 56, 28, 0, 112, 1650),
    part("Ascend950DT_9581", k950, 64, 32, 0, 128, 1650),
    part("Ascend950DT_9581x", k950, 64, 32, 0, 128, 1650),
    part("Ascend950DT_9582", k950, 64, 32, 0, 128, 1650),
    part("Ascend950DT_9582x", k950, 64, 32, 0, 128, 1650),
    part("Ascend950DT_9583", k950, 64, 32, 0, 112, 1650),
    part("Ascend950DT_9584", k950, 64, 32, 0, 112, 1650),
    part("Ascend950DT_9585", k950, 64, 32, 0, 128, 1650),
    part("Ascend950DT_9586", k950, 64, 32, 0, 128, 1650),
    part("Ascend950DT_9587", k950, 64, 32, 0, 112, 1650),
    part("Ascend950DT_9588", k950, 64, 32, 0, 112, 1650),
    part("Ascend950DT_9591", k950, 72, 36, 0, 128, 1800),
    part("Ascend950DT_9592", k950, 72, 36, 0, 128, 1800),
    part("Ascend950DT_9595", k950, 72, 36, 0, 128, 1800),
    part("Ascend950DT_9596", k950, 72, 36, 0, 128, 1800),
    part("Ascend950DT_95A1", k950, 72, 36, 0, 128, 1800),
    part("Ascend950DT_95A2", k950, 72, 36, 0, 128, 1800),
    part("Ascend950PR_950z", k950, 8, 4, 0, 16, 1650),
    part("Ascend950PR_9579", k950, 56, 28, 0, 128, 1650),
    part("Ascend950PR_957b", k950, 56, 28, 0, 112, 1650),
    part("Ascend950PR_957bx", k950, 56, 28, 0, 112, 1650),
    part("Ascend950PR_957c", k950, 56, 28, 0, 112, 1650),
    part("Ascend950PR_957d", k950, 56, 28, 0, 96, 1650),
    part("Ascend950PR_9589", k950, 64, 32, 0, 128, 1650),
    part("Ascend950PR_958b", k950, 64, 32, 0, 112, 1650),
    part("Ascend950PR_9599", k950, 72, 36, 0, 128, 1800),
};

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.empty() || strncasecmp(a.data(), b.data(), a.size()) == 0);
}

/// "Ascend910B1" gives "910B1".
std::string_view bare(std::string_view name) {
  constexpr std::string_view kPrefix = "ascend";
  return name.substr(equal_ignoring_case(name.substr(0, kPrefix.size()), kPrefix) ? kPrefix.size()
                                                                                  : 0);
}

/// The tables' own names all have the prefix.
bool is_called(std::string_view full, std::string_view bare_name) {
  return equal_ignoring_case(full.substr(std::string_view("Ascend").size()), bare_name);
}

const Soc* chip_named(std::string_view name) {
  const std::string_view wanted = bare(name);
  const auto* found =
      std::ranges::find_if(kSocs, [&](const Soc& soc) { return is_called(soc.name, wanted); });
  return found == kSocs.end() ? nullptr : found;
}

const Soc* chip_of_family(std::string_view name) {
  std::string_view wanted = bare(name);
  if (equal_ignoring_case(wanted, "a2")) wanted = bare(k910B.family);
  if (equal_ignoring_case(wanted, "a3")) wanted = bare(kA3.family);
  if (wanted == "910_95") wanted = bare(k950.family);  // Its name before release.
  for (const Soc& family : kFamilies) {
    if (is_called(family.family, wanted)) return chip_named(family.name);
  }
  return nullptr;
}

const Soc* lookup(std::string_view name) {
  const Soc* soc = name == kFirstGeneration910B ? nullptr : chip_of_family(name);
  return soc != nullptr ? soc : chip_named(name);
}

}  // namespace

bool Soc::runs() const { return chip::kRuns[arch]; }

bool Soc::calibrated() const { return chip::kCalibrated[arch]; }

std::span<const Soc> all_socs() { return kSocs; }

const Soc& find_soc(std::string_view name) {
  if (const Soc* soc = lookup(name)) return *soc;
  std::vector<std::string> known;
  known.reserve(kSocs.size());
  for (const Soc& soc : kSocs) known.emplace_back(soc.name);
  // "910c" is near no full name, but "Ascend910c" is near several.
  const bool has_prefix = bare(name).size() < name.size();
  if (!has_prefix) {
    for (std::string& full : known) full.erase(0, std::string_view("Ascend").size());
  }
  throw BadInput(
      unknown_name(tr("chip", "芯片"), name, known) +
      tr(" (`tilewright socs` lists the chips)", "（`tilewright socs` 可列出所有芯片）"));
}

Prose spelling_note(std::string_view name) {
  if (name != kFirstGeneration910B) return {};
  return tr(
      "{} is a first-generation part; for the family that AddConfig calls {}, give {} or 910b",
      "{} 是第一代芯片；如果指的是 AddConfig 中的 {} 系列，请使用 {} 或 910b", kFirstGeneration910B,
      k910B.family, k910B.name);
}

std::vector<const Soc*> socs_of(std::span<const std::string> families) {
  std::vector<const Soc*> chips;
  const auto add = [&chips](const Soc& soc) {
    if (std::ranges::find(chips, &soc) == chips.end()) chips.push_back(&soc);
  };
  for (const std::string& name : families) {
    if (const Soc* first = chip_of_family(name)) {
      add(*first);
      for (const Soc& soc : kSocs) {
        if (soc.family == first->family) add(soc);
      }
    } else if (const Soc* soc = chip_named(name)) {
      add(*soc);
    }
  }
  return chips;
}

const Soc* default_soc(std::span<const std::string> families) {
  const Soc* preferred = chip_named(k910B.name);
  const std::vector<const Soc*> chips = socs_of(families);
  if (families.empty() || std::ranges::find(chips, preferred) != chips.end()) return preferred;
  const auto first = std::ranges::find_if(chips, [](const Soc* soc) { return soc->runs(); });
  return first == chips.end() ? nullptr : *first;
}

Soc Platform::resolve() const {
  Soc chip = find_soc(soc);
  if (cores > 0) {
    chip.cube_cores = std::max(1, static_cast<int>(int64_t{cores} * chip.cube_cores / chip.cores));
    chip.cores = cores;
  }
  if (ub_bytes > 0) {
    const int64_t change = ub_bytes - chip.ub_bytes;
    chip.ub_bytes = ub_bytes;
    chip.ub_limit += change;
    chip.ub_scratch = std::max<int64_t>(0, chip.ub_scratch + change);
  }
  return chip;
}

}  // namespace tilewright
