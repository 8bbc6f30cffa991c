#include "sanitize/junk_flow.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/round_up.h"
#include "machine/junk.h"
#include "machine/unified_buffer.h"
#include "sanitize/findings.h"

namespace tilewright::sanitize {
namespace {

using Cause = Taint::Cause;

bool is_filler(const Taint& taint) {
  return taint.cause == Cause::Filler || taint.cause == Cause::AskedFiller;
}

}  // namespace

void JunkFlow::begin(CoreView& core) {
  core_ = &core;
  ub_.clear();
  raw_.begin(core);
  scalar_taint_ = {};
}

inline JunkFlow::Bits JunkFlow::bits_of(const Step& step, const Run& run, const Piece& piece) {
  const int64_t begin = piece.offset * 8 + piece.first_bit;
  const bool by_lanes = piece.lane_bits < 8 && goes_by_lanes(run.flow);
  return {step.region_of(piece), step.operand(piece).buffer, begin,
          by_lanes ? begin + run.lanes * piece.lane_bits : piece.end() * 8, step.instruction->site};
}

inline bool JunkFlow::surely_clean(const Bits& bits) {
  if (bits.region != kUb) {
    return !shadow_.may_change(bits.region) && bits.begin >= 0 &&
           bits.end <= core_->launch->regions[bits.region].bytes * 8;
  }
  const Taint* taint = ub_.covering(bits.begin, bits.end);
  const Buffer& buffer = core_->buffer(bits.buffer);
  return taint != nullptr && taint->clean() && bits.begin >= buffer.offset * 8 &&
         bits.end <= (buffer.offset + buffer.bytes) * 8;
}

void JunkFlow::find(const Bits& bits) {
  if (bits.region != kUb) return find_in_gm(bits);
  const size_t first = found_.size();
  find_in_ub(bits);
  if (raw_.are_possible()) drop_overwritten(bits, first);
}

void JunkFlow::drop_overwritten(const Bits& bits, size_t first) {
  const std::vector<Span> spans(found_.begin() + static_cast<int64_t>(first), found_.end());
  found_.resize(first);
  for (const Span& span : spans) {
    const int64_t begin = span.begin / 8;
    const int64_t end = (span.end + 7) / 8;
    if (span.taint.cause == Cause::PastBuffer || raw_.is_intact(bits.buffer, begin, end)) {
      found_.push_back(span);
      continue;
    }
    // Whole words that are as fresh memory holds them were surely not written.
    const std::byte* held = core_->peek(kUb, begin, end - begin);
    if (held == nullptr) continue;
    machine::each_junk_span(
        held - begin, round_up(begin, int64_t{4}), end / 4 * 4, 4, [&](int64_t from, int64_t to) {
          found_.push_back(
              {std::max(from * 8, span.begin), std::min(to * 8, span.end), span.taint});
        });
  }
}

void JunkFlow::find_in_ub(const Bits& bits) {
  const Buffer& buffer = core_->buffer(bits.buffer);
  const int64_t begin = std::clamp(buffer.offset * 8, bits.begin, bits.end);
  const int64_t end = std::clamp((buffer.offset + buffer.bytes) * 8, begin, bits.end);
  const Taint outside{Cause::PastBuffer, kUb, bits.site, buffer.site};
  ub_.each(begin, end, [&](int64_t from, int64_t to, const Taint* taint) {
    if (taint == nullptr) found_.push_back({from, to, {Cause::UnwrittenUb, kUb, buffer.site}});
    if (taint != nullptr && !taint->clean()) found_.push_back({from, to, *taint});
  });
  if (bits.begin < begin) found_.push_back({bits.begin, begin, outside});
  if (end < bits.end) found_.push_back({end, bits.end, outside});
}

void JunkFlow::find_in_gm(const Bits& bits) {
  const Region& region = core_->launch->regions[bits.region];
  const auto add = [&](int64_t from, int64_t to, Cause cause) {
    if (from < to) found_.push_back({from * 8, to * 8, {cause, bits.region, bits.site}});
  };
  const int64_t begin = std::clamp<int64_t>(0, bits.begin / 8, bits.end / 8);
  const int64_t end = std::clamp(region.bytes, begin, bits.end / 8);
  add(bits.begin / 8, begin, Cause::PastTensor);
  if (!shadow_.may_change(bits.region)) return add(end, bits.end / 8, Cause::PastTensor);

  // The shadow leaves the padding out, but a kernel may keep values of its own there.
  const int64_t padding_end = std::clamp(region.allocated, end, bits.end / 8);
  if (core_->peek(bits.region, end, padding_end - end) != nullptr) {
    machine::each_junk_span(region.base, end, padding_end, 2,
                            [&](int64_t from, int64_t to) { add(from, to, Cause::PastTensor); });
  }
  add(padding_end, bits.end / 8, Cause::PastTensor);
  if (begin == end) return;

  writes_.publish(bits.region, begin, end);
  const RegionShadow& state = shadow_[bits.region];
  const auto lock = shadow_.lock();
  const auto unwritten = [&](int64_t from, int64_t to) { add(from, to, Cause::UnwrittenGm); };
  state.writes.each(begin, end, [&](int64_t from, int64_t to, const Accessor* writer) {
    if (writer != nullptr || region.initialized()) return;
    if (core_->peek(bits.region, from, to - from) == nullptr) return unwritten(from, to);
    // A raw pointer may have written it.
    const int size = region.role == Role::Workspace ? 4 : size_of(region.dtype);
    machine::each_junk_span(region.base, from, to, size, unwritten);
  });
  state.junk.each(begin, end, [&](int64_t from, int64_t to, const StoredJunk* junk) {
    if (junk != nullptr) found_.push_back({from * 8, to * 8, junk->taint});
  });
  const Accessor self{core_->index, core_->epoch};
  state.contested.each(begin, end, [&](int64_t from, int64_t to, const Accessor* writer) {
    if (writer == nullptr || !self.races_with(*writer)) return;
    found_.push_back({from * 8, to * 8, {Cause::Raced, bits.region, bits.site, writer->site}});
  });
}

void JunkFlow::derive_lanes(const Step& step, const Run& run, int source) {
  const Piece& piece = run.sources[source];
  const Bits from = bits_of(step, run, piece);
  const int64_t dst = bits_of(step, run, run.dst).begin;
  const auto taint = [&](int64_t first, int64_t last, const Taint& with) {
    results_.push_back({dst + first * run.dst.lane_bits, dst + last * run.dst.lane_bits, with});
  };
  found_.clear();
  find(from);
  const bool is_choice = run.flow == Flow::Select && source > 0;
  const Piece& mask = run.sources[0];
  const std::byte* choices =
      is_choice && !found_.empty() ? core_->peek(kUb, mask.offset, mask.bytes) : nullptr;
  // Without the mask's data, junk in a source is given the benefit of the doubt.
  if (is_choice && choices == nullptr) return;
  for (const Span& span : found_) {
    if (run.flow == Flow::Lanes) {
      ranges_.clear();
      spread_junk(step, run, source, {span.begin - from.begin, span.end - from.begin}, ranges_);
      for (const auto& [begin, end] : ranges_) {
        results_.push_back({dst + begin, dst + end, span.taint});
      }
      continue;
    }
    const int64_t first = (span.begin - from.begin) / piece.lane_bits;
    const int64_t last = std::min(run.lanes, (span.end - from.begin - 1) / piece.lane_bits + 1);
    if (!is_choice) taint(first, last, span.taint);
    const auto is_chosen = [&](int64_t lane) {
      const int64_t bit = mask.first_bit + lane * mask.lane_bits;
      return (std::to_integer<int>(choices[bit >> 3]) >> (bit & 7) & 1) == (source == 1 ? 1 : 0);
    };
    for (int64_t lane = first; is_choice && lane < last; ++lane) {
      const int64_t start = lane;
      while (lane < last && is_chosen(lane)) ++lane;
      if (lane > start) taint(start, lane, span.taint);
    }
  }
}

/// A clean 0 decides a bit of And, and a clean 1 a bit of Or.
void JunkFlow::derive_masked(const Step& step, const Run& run) {
  const int64_t dst = bits_of(step, run, run.dst).begin;
  found_.clear();
  find(bits_of(step, run, run.sources[0]));
  const size_t in_first = found_.size();
  find(bits_of(step, run, run.sources[1]));
  const auto within_piece = [&](size_t index) {
    const int64_t start = run.sources[index < in_first ? 0 : 1].offset * 8;
    return BitRange(found_[index].begin - start, found_[index].end - start);
  };
  for (size_t index = 0; index < found_.size(); ++index) {
    const BitRange junk = within_piece(index);
    const Piece& other = run.sources[index < in_first ? 1 : 0];
    ranges_.clear();
    // Without the other's data, junk is given the benefit of the doubt.
    if (const std::byte* bytes = core_->peek(kUb, other.offset, other.bytes)) {
      mask_junk(step, run, junk, bytes, ranges_);
    }
    for (size_t second = in_first; index < in_first && second < found_.size(); ++second) {
      const BitRange both = within_piece(second);
      ranges_.emplace_back(std::max(junk.first, both.first), std::min(junk.second, both.second));
    }
    for (const auto& [begin, end] : ranges_) {
      if (begin < end) results_.push_back({dst + begin, dst + end, found_[index].taint});
    }
  }
}

void JunkFlow::derive_whole(const Step& step, const Run& run) {
  found_.clear();
  for (const Piece& source : run.reads()) find(bits_of(step, run, source));
  if (run.flow == Flow::Extremum) {
    std::erase_if(found_, [](const Span& span) { return is_filler(span.taint); });
  }
  if (found_.empty()) return;
  // Doubtful filler must not hide what is certainly junk.
  const auto grave =
      std::ranges::find_if(found_, [](const Span& span) { return !span.taint.is_doubtful(); });
  results_.back().taint = (grave == found_.end() ? found_.front() : *grave).taint;
}

void JunkFlow::derive(const Step& step, const Run& run) {
  const Instruction& instruction = *step.instruction;
  const Bits dst = bits_of(step, run, run.dst);
  Taint& whole = results_.emplace_back(Span{dst.begin, dst.end, {}}).taint;
  switch (run.flow) {
    case Flow::Junk:
      whole = {Cause::Arbitrary, kUb, instruction.site};
      return;
    case Flow::Filler: {
      // The filler of a row of one element is a broadcast, and is used as one.
      const bool asked = instruction.copy.pads_with_value;
      if (instruction.count > run.sources[0].bytes) {
        whole = {asked ? Cause::AskedFiller : Cause::Filler, kUb, instruction.site};
      }
      return;
    }
    case Flow::Mix:
    case Flow::Extremum:
      return derive_whole(step, run);
    case Flow::Lanes:
    case Flow::Select:
      if (run.flow == Flow::Lanes &&
          came_from_junk(instruction.scalar, step.operand(run.dst).type)) {
        whole = scalar_taint_;
      }
      if (run.source_count == 2 && masks_bits(step)) return derive_masked(step, run);
      for (int source = 0; source < run.source_count; ++source) derive_lanes(step, run, source);
  }
}

/// An atomic store keeps the junk that GM holds.
void JunkFlow::accumulate(const Step& step, const Run& run) {
  const Region& region = core_->launch->regions[step.region];
  const Site site = step.instruction->site;
  found_.clear();
  find_in_gm(bits_of(step, run, run.dst));
  for (const Span& span : found_) {
    if (span.taint.cause == Cause::Raced) continue;
    if (span.taint.cause != Cause::UnwrittenGm || region.role != Role::Output) {
      results_.push_back(span);
    } else if (core_->wants(Rule::AtomicIntoUncleared, Severity::Warning, site)) {
      const ElementRange range = region.elements(span.begin / 8, (span.end - span.begin) / 8);
      about(range, report<Rule::AtomicIntoUncleared>(*core_, Severity::Warning, site, core_->index,
                                                     range, region.name));
    }
  }
}

[[gnu::always_inline]] inline void JunkFlow::apply(int region, const Span& span,
                                                   const Accessor& writer) {
  if (region == kUb) {
    if (!span.taint.clean() && raw_.are_possible()) {
      raw_.expect_junk(span.begin / 8, (span.end + 7) / 8);
    }
    const Taint* held = ub_.covering(span.begin, span.end);
    if (held != nullptr && *held == span.taint) return;
    // A call that reaches this far ends the launch, and may have millions of runs.
    const bool far =
        span.begin < 0 ||
        span.begin > machine::UnifiedBuffer::capacity_for(core_->launch->soc.ub_limit) * 8;
    if (!far) ub_.assign(span.begin, span.end, span.taint);
    return;
  }
  RegionShadow& state = shadow_[region];
  if (span.taint.clean() && !state.has_junk.load(std::memory_order_relaxed)) return;
  const int64_t begin = std::max<int64_t>(span.begin / 8, 0);
  const int64_t end = std::min((span.end + 7) / 8, core_->launch->regions[region].bytes);
  if (begin >= end) return;
  const auto lock = shadow_.lock();
  if (span.taint.clean()) return state.junk.erase(begin, end);
  state.junk.assign(begin, end, {span.taint, writer});
  state.has_junk = true;
}

/// The call writes there before it reads its operands.
void JunkFlow::spoil_scratch(const Step& step) {
  const int64_t begin = core_->launch->soc.ub_scratch * 8;
  const int64_t end = begin + step.scratch_bytes * 8;
  if (ub_.next_occupied(begin) >= end) return;
  // The guide names the high-level calls, which have a temporary, without saying on which paths.
  const bool high_level = std::ranges::count(step.runs, Flow::Junk, &Run::flow) > 0;
  const Cause cause = high_level ? Cause::MaybeScratch : Cause::Scratch;
  apply(kUb, {begin, end, {cause, kUb, step.instruction->site}}, {});
}

void JunkFlow::step(const Step& step) {
  if (step.scratch_bytes != 0) spoil_scratch(step);
  const Accessor writer{core_->index, core_->epoch, step.instruction->site};
  const int region = step.pipe == Pipe::Store ? step.region : kUb;
  const bool plain = scalar_taint_.clean() && step.atomic == abi::Atomic::None && !step.reads_first;
  const auto settle = [&] {
    if (results_.empty()) return;
    core_->count_junk_ranges(std::ssize(results_));
    for (const Span& span : results_) apply(region, span, writer);
    results_.clear();
  };
  // What the run before has left clean. Repeats that add up write it again and again.
  const Piece* cleaned = nullptr;
  const auto is_cleaned = [&](const Piece& piece) {
    return cleaned != nullptr && piece.offset == cleaned->offset && piece.bytes == cleaned->bytes &&
           piece.lane_bits >= 8;
  };
  for (const Run& run : step.runs) {
    if (run.dst.bytes == 0) continue;
    bool clean = plain && run.flow != Flow::Filler && run.flow != Flow::Junk;
    for (const Piece& source : run.reads())
      clean = clean && surely_clean(bits_of(step, run, source));
    if (clean && is_cleaned(run.dst)) continue;
    cleaned = clean && region == kUb ? &run.dst : nullptr;
    if (clean) {
      const Bits dst = bits_of(step, run, run.dst);
      apply(region, {dst.begin, dst.end, {}}, writer);
      continue;
    }
    const auto is_plain = [&](const Piece& source) {
      return !source.repeats || (!masks_bits(step) && surely_clean(bits_of(step, run, source)));
    };
    if (std::ranges::all_of(run.reads(), is_plain)) {
      derive(step, run);
    } else {
      run.each_plain([&](const Run& block) { derive(step, block); });
    }
    if (step.atomic != abi::Atomic::None) accumulate(step, run);
    if (!step.reads_first) settle();
  }
  settle();
}

inline bool JunkFlow::came_from_junk(uint64_t value, DType type) const {
  if (scalar_taint_.clean()) return false;
  const auto* bytes = reinterpret_cast<const std::byte*>(&value);
  if (is_floating(type)) return std::isnan(load_element(type, bytes));
  return size_of(type) > 1 && value == scalar_junk_ && machine::holds_junk(bytes, size_of(type));
}

void JunkFlow::scalar(const ScalarAccess& access) {
  const Bits bits{access.region, access.buffer, access.offset * 8,
                  (access.offset + size_of(access.type)) * 8, access.site};
  if (access.write) {
    const Taint taint = came_from_junk(access.value, access.type) ? scalar_taint_ : Taint{};
    if (!taint.clean()) core_->note_use_of_values();
    apply(access.region, {bits.begin, bits.end, taint}, {core_->index, core_->epoch, access.site});
    return;
  }
  if (surely_clean(bits)) return;
  found_.clear();
  find(bits);
  for (const Span& span : found_) {
    core_->note_use_of_values();
    scalar_taint_ = span.taint;
    scalar_junk_ = access.value;
    if (span.taint.cause == Cause::Scratch || span.taint.cause == Cause::MaybeScratch) {
      relate(report<Rule::ScratchValueUsed>(*core_, span.taint.severity(), span.taint.site,
                                            core_->index, core_->launch->soc.ub_scratch),
             access.site, PhraseId::OtherAccess);
    }
    if (span.taint.cause != Cause::Raced) continue;
    relate(report<Rule::RacedValueUsed>(*core_, Severity::Error, span.taint.site, core_->index,
                                        core_->launch->regions[span.taint.region].name),
           span.taint.other_site, PhraseId::OtherAccess);
  }
}

ByteRange JunkFlow::quiet_range(const ScalarAccess& access) const {
  if (access.write && !scalar_taint_.clean()) return {};
  const auto [begin, end, taint] = ub_.interval_at(access.offset * 8);
  return taint != nullptr && taint->clean() ? ByteRange{(begin + 7) / 8, end / 8} : ByteRange{};
}

}  // namespace tilewright::sanitize
