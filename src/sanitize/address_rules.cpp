#include "sanitize/address_rules.h"

#include <algorithm>
#include <optional>

#include "base/round_up.h"
#include "sanitize/findings.h"

namespace tilewright::sanitize {
namespace {

/// Empty for the rule's own hint, which is about a copy that starts past the end.
std::optional<Phrase> overrun_hint(const Region& region, int64_t offset, int64_t bytes,
                                   bool scalar) {
  constexpr int64_t kWrapped = int64_t{1} << 31;
  if (region.role == Role::Workspace) return phrase<PhraseId::AskForWorkspace>();
  if (offset < 0 || offset - region.bytes >= kWrapped) return phrase<PhraseId::OffsetWrapped>();
  if (bytes >= kWrapped) return phrase<PhraseId::LengthWrapped>();
  if (scalar) return phrase<PhraseId::IndexPastEnd>();
  if (offset >= region.bytes) return std::nullopt;
  const int64_t size = size_of(region.dtype);
  return phrase<PhraseId::LastTileIsShorter>((region.bytes - offset) / size, bytes / size);
}

/// For a call that takes more room than its caller may expect.
std::optional<Phrase> hint_of_call(const Step* step, bool write) {
  if (step == nullptr) return std::nullopt;
  const Instruction& call = *step->instruction;
  if (call.family == abi::Family::Copy && call.op == static_cast<int>(abi::CopyOp::SyncFlags)) {
    return phrase<PhraseId::SyncFlagsPerBlock>();
  }
  const bool stores_index =
      call.family == abi::Family::Reduce && call.op == static_cast<int>(abi::ReduceOp::Repeat) &&
      call.reduce.fold != abi::Fold::Sum && call.reduce.report == abi::Report::ValueIndex;
  if (write && stores_index) return phrase<PhraseId::OrderStoresIndex>();
  return std::nullopt;
}

}  // namespace

void AddressRules::begin(CoreView& core) {
  core_ = &core;
  stale_uses_.clear();
}

[[gnu::always_inline]] inline void AddressRules::check_piece(const Step& step, const Piece& piece,
                                                             bool write) {
  const abi::Operand& operand = step.operand(piece);
  const auto access = [&] {
    return Access{step.name, step.instruction->site, piece.offset, piece.bytes, write, false,
                  &step};
  };
  if (operand.space == abi::Space::Gm) {
    const Region& region = core_->launch->regions[step.region];
    if (piece.offset < 0 || piece.end() > region.bytes) report_gm(access(), region);
    return;
  }
  const Buffer& buffer = core_->buffer(operand.buffer);
  if (!buffer.holds(piece.offset, piece.bytes)) report_ub(access(), buffer, operand.type);
  if (buffer.free) note_stale(access(), operand.buffer);
}

inline void AddressRules::check_alignment(const Step& step) {
  for (int index = 0; index < abi::kMaxOperands; ++index) {
    const abi::Operand& operand = step.instruction->operands[index];
    if (operand.space == abi::Space::Ub && (operand.address & (step.alignment[index] - 1)) != 0) {
      report_misaligned(step, index);
    }
  }
  if (step.region == kUb || step.instruction->op != static_cast<int>(abi::CopyOp::Blocks)) return;
  const int far = step.pipe == Pipe::Store ? 0 : 1;
  const abi::Operand& operand = step.instruction->operands[far];
  if ((operand.address & (size_of(operand.type) - 1)) != 0) report_misaligned(step, far);
}

void AddressRules::step(const Step& step) {
  const Site site = step.instruction->site;
  for (const machine::Violation& violation : step.violations) {
    if (core_->wants(violation.rule, violation.severity, site))
      core_->record(violation.to_finding(), site);
  }
  if (step.runs.empty()) return;
  check_alignment(step);
  if (step.scratch_bytes != 0) check_scratch(step);
  for (const Run& run : step.runs) {
    if (run.dst.bytes != 0) check_piece(step, run.dst, true);
    for (const Piece& source : run.reads()) check_piece(step, source, false);
  }
}

void AddressRules::scalar(const ScalarAccess& scalar) {
  const int64_t bytes = size_of(scalar.type);
  const auto access = [&] {
    return Access{scalar.write ? "SetValue" : "GetValue",
                  scalar.site,
                  scalar.offset,
                  bytes,
                  scalar.write,
                  true};
  };
  if (scalar.region != kUb) {
    const Region& region = core_->launch->regions[scalar.region];
    if (scalar.offset < 0 || scalar.offset + bytes > region.bytes) report_gm(access(), region);
    return;
  }
  const Buffer& buffer = core_->buffer(scalar.buffer);
  if (!buffer.holds(scalar.offset, bytes)) report_ub(access(), buffer, scalar.type);
  if (buffer.free) note_stale(access(), scalar.buffer);
}

template <Rule rule>
void AddressRules::report_stale(const StaleUse& use, Severity severity) {
  relate(
      report<rule>(*core_, severity, use.site, use.call, core_->index, core_->buffer(use.buffer)),
      use.freed_at, PhraseId::FreedHere);
}

void AddressRules::end() {
  for (const StaleUse& use : stale_uses_) {
    if (core_->buffer(use.buffer).handouts > use.handouts) {
      report_stale<Rule::UsedAfterFreeAndReused>(use, Severity::Error);
    }
  }
}

template <Rule rule>
Finding* AddressRules::report_overrun(const Access& access, const Region& region,
                                      Severity severity) {
  if (!core_->wants(rule, severity, access.site)) return nullptr;
  const ElementRange range = region.elements(access.offset, access.bytes);
  const Phrase size = region.role == Role::Workspace
                          ? phrase<PhraseId::UserBytes>(region.bytes)
                          : phrase<PhraseId::ElementCount>(region.bytes / size_of(region.dtype));
  const int64_t excess =
      access.offset < 0 ? -access.offset : access.offset + access.bytes - region.bytes;
  return about(range, report<rule>(*core_, severity, access.site, core_->index,
                                   verb_of(access.write), range, region.name, size, excess));
}

void AddressRules::report_gm(const Access& access, const Region& region) {
  const int64_t end = access.offset + access.bytes;
  Finding* outside = nullptr;
  if (access.offset < 0) {
    outside = report_overrun<Rule::GmBeforeStart>(access, region, Severity::Error);
  } else if (end > region.allocated) {
    outside = report_overrun<Rule::GmPastEnd>(access, region, Severity::Error);
  } else if (end > round_up(region.bytes, kBlockBytes)) {
    report_overrun<Rule::GmSpareBlock>(access, region, Severity::Warning);
  } else {
    report_overrun<Rule::GmLastBlock>(access, region, Severity::Note);
  }
  if (outside == nullptr) return;
  outside->own_hint = hint_of_call(access.step, access.write);
  if (!outside->own_hint) {
    outside->own_hint = overrun_hint(region, access.offset, access.bytes, access.scalar);
  }
}

void AddressRules::report_ub(const Access& access, const Buffer& buffer, DType type) {
  // Lanes that are read past a buffer do harm only if they are used, which the junk check follows.
  const bool in_ub = core_->buffer(0).holds(access.offset, access.bytes);
  const bool may_be_unused = in_ub && !access.write && !access.scalar;
  const Severity severity = may_be_unused ? Severity::Warning : Severity::Error;
  if (!core_->wants(Rule::UbPastBuffer, severity, access.site)) return;
  const Region shape{.name = name_of(buffer), .dtype = type};
  const auto& buffers = core_->buffers;
  const auto victim = std::find_if(buffers.begin() + 1, buffers.end(), [&](const Buffer& other) {
    return &other != &buffer && !other.released && !other.stack &&
           other.offset < access.offset + access.bytes &&
           access.offset < other.offset + other.bytes;
  });
  std::optional<Phrase> remark;
  if (victim != buffers.end()) remark = phrase<PhraseId::ReachesInto>(name_of(*victim));
  Finding* found = report<Rule::UbPastBuffer>(
      *core_, severity, access.site, access.call, core_->index, verb_of(access.write),
      shape.elements(access.offset - buffer.offset, access.bytes), buffer.bytes / size_of(type),
      buffer.bytes, remark);
  relate(found, buffer);
  if (victim != buffers.end()) relate(found, *victim);
  if (found == nullptr) return;
  found->own_hint = hint_of_call(access.step, access.write);
  if (!found->own_hint && buffer.site.file != nullptr && !buffer.stack) {
    found->own_hint = phrase<PhraseId::InitBufferTakesBytes>(machine::location_of(buffer.site));
  }
}

void AddressRules::note_stale(const Access& access, abi::BufferId buffer) {
  const Buffer& state = core_->buffer(buffer);
  if (state.released) return;
  const StaleUse use{buffer, state.handouts, access.call, access.site, state.handed_over_at};
  report_stale<Rule::UsedAfterFree>(use, Severity::Warning);
  // The compiler orders a scalar access before the next load, whatever the queue does.
  const auto known = [&](const StaleUse& other) {
    return other.buffer == buffer && same_line(other.site, use.site);
  };
  if (!access.scalar && std::ranges::none_of(stale_uses_, known)) stale_uses_.push_back(use);
}

void AddressRules::report_misaligned(const Step& step, int index) {
  const Site site = step.instruction->site;
  const abi::Operand& operand = step.instruction->operands[index];
  if (operand.space == abi::Space::Gm) {
    report<Rule::GmMisaligned>(*core_, Severity::Error, site, core_->index, operand.type,
                               core_->launch->regions[step.region].name);
    return;
  }
  const Buffer& buffer = core_->buffer(operand.buffer);
  relate(report<Rule::UbMisaligned>(*core_, Severity::Error, site,
                                    index == 0 ? PhraseId::Destination : PhraseId::Source,
                                    step.name, core_->index, operand.address - buffer.offset,
                                    buffer, step.alignment[index]),
         buffer);
}

/// The junk check follows the bytes that are overwritten, in the order of the program. That leaves
/// a queue's buffer, which another pipe may be copying at that moment.
void AddressRules::check_scratch(const Step& step) {
  const Site site = step.instruction->site;
  const int64_t begin = core_->launch->soc.ub_scratch;
  const auto& buffers = core_->buffers;
  const auto owner = std::find_if(buffers.begin() + 1, buffers.end(), [&](const Buffer& buffer) {
    return !buffer.released && buffer.queue != 0 && buffer.offset + buffer.bytes > begin &&
           buffer.offset < begin + step.scratch_bytes;
  });
  const Severity severity = Severity::Warning;
  if (owner == buffers.end() || !core_->wants(Rule::ScratchAreaOwned, severity, site)) return;
  relate(report<Rule::ScratchAreaOwned>(*core_, severity, site, step.name, begin, *owner,
                                        machine::list_buffers(buffers)),
         *owner);
}

}  // namespace tilewright::sanitize
