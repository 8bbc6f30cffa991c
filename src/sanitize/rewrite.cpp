#include "sanitize/rewrite.h"

#include <algorithm>
#include <cstring>

#include "base/rules.h"

namespace tilewright::sanitize {
namespace {

Rewrite compare(const void* held, const void* given, int64_t bytes) {
  if (held == nullptr || given == nullptr) return Rewrite::Unknown;
  return std::memcmp(held, given, bytes) == 0 ? Rewrite::Same : Rewrite::Differs;
}

Rewrite compare_with_constant(const std::byte* held, int64_t bytes, uint64_t value, int size) {
  Rewrite worst = Rewrite::Same;
  for (int64_t at = 0; at + size <= bytes && worst == Rewrite::Same; at += size) {
    worst = compare(held == nullptr ? nullptr : held + at, &value, size);
  }
  return worst;
}

}  // namespace

Rewrite rewrite_of(CoreView& core, const Step& step, int64_t begin, int64_t end) {
  if (step.atomic != abi::Atomic::None) return Rewrite::Differs;
  Rewrite worst = Rewrite::Same;
  // The rows of a copy rise, and do not overlap.
  auto run = std::ranges::partition_point(step.runs,
                                          [&](const Run& each) { return each.dst.end() <= begin; });
  for (; run != step.runs.end() && run->dst.offset < end; ++run) {
    const int64_t from = std::max(begin, run->dst.offset);
    const int64_t bytes = std::min(end, run->dst.end()) - from;
    const std::byte* held = core.peek(step.region_of(run->dst), from, bytes);
    if (run->flow != Flow::Lanes) {
      // Padding over padding does no harm, and over data it is the data's second writer that tells.
      worst = std::max(worst, Rewrite::Unknown);
    } else if (run->source_count == 0) {
      const int size = size_of(step.operand(run->dst).type);
      worst = std::max(worst, compare_with_constant(held, bytes, step.params.scalars[0], size));
    } else {
      const Piece& source = run->sources[0];
      const int64_t at = source.offset + from - run->dst.offset;
      worst = std::max(worst, compare(held, core.peek(step.region_of(source), at, bytes), bytes));
    }
  }
  return worst;
}

Rewrite rewrite_of(CoreView& core, const ScalarAccess& access) {
  const int size = size_of(access.type);
  return compare(core.peek(access.region, access.offset, size), &access.value, size);
}

std::optional<Phrase> remark_on(Rewrite rewrite) {
  if (rewrite == Rewrite::Differs) return std::nullopt;
  return Phrase{rewrite == Rewrite::Same ? PhraseId::EqualValues : PhraseId::ValuesNotCompared};
}

}  // namespace tilewright::sanitize
