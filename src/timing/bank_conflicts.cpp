#include "timing/bank_conflicts.h"

#include <algorithm>
#include <set>

#include "timing/costs.h"

namespace tilewright::timing {
namespace {

constexpr size_t kMostSpacers = 3;  // Longer advice is not followed.
constexpr size_t kMostPlaces = 64;  // Bounds the search, in a kernel with many rows.

bool conflicts(const SourcePair& pair, const std::vector<Spacer>& spacers) {
  int64_t distance = pair.high - pair.low;
  for (const Spacer& spacer : spacers) {
    if (pair.low < spacer.address && spacer.address <= pair.high) distance += spacer.bytes;
  }
  return banks_conflict(distance);
}

double conflict_cycles(const CoreRecord& core, const std::vector<Spacer>& spacers) {
  double cycles = core.other_conflict_cycles;
  for (const SourcePair& pair : core.source_pairs) {
    if (conflicts(pair, spacers)) cycles += pair.cycles;
  }
  return cycles;
}

std::vector<int64_t> places_for_spacers(const CoreRecord& core) {
  std::vector<int64_t> places;
  std::set<std::pair<const char*, int>> lines;
  for (const machine::Buffer& buffer : core.buffers) {
    // One line may make several buffers, and nothing can be put between those.
    if (buffer.site.file == nullptr || buffer.stack) continue;
    if (lines.emplace(buffer.site.file, buffer.site.line).second) places.push_back(buffer.offset);
  }
  for (const SourcePair& pair : core.source_pairs) {
    const bool known = std::ranges::count(places, pair.high) > 0;
    if (pair.low_buffer == pair.high_buffer && !known && places.size() < kMostPlaces) {
      places.push_back(pair.high);
    }
  }
  return places;
}

}  // namespace

BankRemedy find_bank_remedy(const CoreRecord& core) {
  BankRemedy remedy;
  const double before = conflict_cycles(core, {});
  if (before == 0) return remedy;
  const std::vector<int64_t> places = places_for_spacers(core);
  double least = before;
  while (remedy.spacers.size() < kMostSpacers) {
    std::vector<Spacer> best;
    std::vector<Spacer> tried = remedy.spacers;
    tried.emplace_back();
    for (const int64_t address : places) {
      for (int64_t bytes = kBlockBytes; bytes < 2 * kRepeatBytes; bytes += kBlockBytes) {
        tried.back() = {address, bytes};
        if (const double cycles = conflict_cycles(core, tried); cycles < least) {
          least = cycles;
          best = tried;
        }
      }
    }
    if (best.empty()) break;
    remedy.spacers = best;
  }
  std::ranges::sort(remedy.spacers, {}, &Spacer::address);
  remedy.share_left = least / before;
  for (const SourcePair& pair : core.source_pairs) {
    const bool parted = conflicts(pair, {}) && !conflicts(pair, remedy.spacers);
    if (parted && pair.cycles > remedy.costliest.cycles) remedy.costliest = pair;
  }
  return remedy;
}

}  // namespace tilewright::timing
