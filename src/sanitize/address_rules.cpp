#include "sanitize/address_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "base/text.h"
#include "machine/mapping.h"

namespace tilewright::sanitize {
namespace {

const char* verb(bool write) { return write ? "writes" : "reads"; }

std::string size_text(const Region& region) {
  if (region.role == Role::Workspace) return count_of(region.bytes, "byte") + " for the user";
  return count_of(region.bytes / size_of(region.dtype), "element");
}

std::string overrun_hint(const Region& region, int64_t offset, int64_t bytes, bool scalar) {
  if (region.role == Role::Workspace) {
    return "ask for GetLibApiWorkSpaceSize() plus the bytes that all the cores use";
  }
  constexpr int64_t kWrapped = int64_t{1} << 31;
  if (offset < 0 || offset - region.bytes >= kWrapped) {
    return "the offset is negative, or has wrapped around";
  }
  if (bytes >= kWrapped) return "the length has wrapped below zero";
  if (scalar) return "the index runs past the tensor's last element";
  if (offset >= region.bytes) {
    return "the copy starts past the end: this core runs more tiles than its share holds";
  }
  const int64_t size = size_of(region.dtype);
  return fmt::format("the last tile holds {}, but the copy moves {}",
                     count_of((region.bytes - offset) / size, "element"), bytes / size);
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
    return Access{step.name, step.instruction->site, piece.offset, piece.bytes, write, false};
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
  for (const machine::Breach& breach : step.breaches) {
    if (!core_->wants(breach.kind, breach.severity, site)) continue;
    core_->report({breach.kind, breach.severity, breach.message, breach.hint}, site);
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

void AddressRules::end() {
  for (const StaleUse& use : stale_uses_) {
    if (core_->buffer(use.buffer).handouts > use.handouts) report_stale(use, Severity::Error);
  }
}

void AddressRules::report_gm(const Access& access, const Region& region) {
  const int64_t end = access.offset + access.bytes;
  const bool outside = access.offset < 0 || end > region.allocated;
  const bool in_last_block = end <= machine::round_up(region.bytes, kBlockBytes);
  const Kind kind = outside ? Kind::GmOutOfBounds : Kind::GmPaddingAccess;
  const Severity severity = outside         ? Severity::Error
                            : in_last_block ? Severity::Note
                                            : Severity::Warning;
  if (!core_->wants(kind, severity, access.site)) return;
  Finding finding{kind, severity};
  finding.range = region.elements(access.offset, access.bytes);
  finding.message =
      fmt::format("core {} {} {}, but {} has {}: {} {}", core_->index, verb(access.write),
                  machine::to_text(*finding.range), region.name, size_text(region),
                  count_of(access.offset < 0 ? -access.offset : end - region.bytes, "byte"),
                  access.offset < 0 ? "before its start" : "past its end");
  if (outside) {
    finding.hint = overrun_hint(region, access.offset, access.bytes, access.scalar);
  } else if (in_last_block) {
    finding.hint =
        "allocations are whole 32-byte blocks, so this is safe unless the tensor is a view";
  } else {
    finding.hint =
        "this relies on the spare block that aclrtMalloc adds, and other allocators do not";
  }
  core_->report(std::move(finding), access.site);
}

void AddressRules::report_ub(const Access& access, const Buffer& buffer, DType type) {
  // Lanes that are read past a buffer do harm only if they are used, which the junk check follows.
  const bool in_ub = core_->buffer(0).holds(access.offset, access.bytes);
  const bool may_be_unused = in_ub && !access.write && !access.scalar;
  const Severity severity = may_be_unused ? Severity::Warning : Severity::Error;
  if (!core_->wants(Kind::UbOutOfBounds, severity, access.site)) return;
  const Region shape{.name = name_of(buffer), .dtype = type};
  std::string message =
      fmt::format("{} on core {} {} {}, but that buffer holds {} ({} bytes)", access.call,
                  core_->index, verb(access.write),
                  machine::to_text(shape.elements(access.offset - buffer.offset, access.bytes)),
                  count_of(buffer.bytes / size_of(type), "element"), buffer.bytes);
  const auto& buffers = core_->buffers;
  const auto victim = std::find_if(buffers.begin() + 1, buffers.end(), [&](const Buffer& other) {
    return &other != &buffer && !other.released && !other.stack &&
           other.offset < access.offset + access.bytes &&
           access.offset < other.offset + other.bytes;
  });
  if (victim != buffers.end()) message += ": it reaches into " + name_of(*victim);
  core_->report({Kind::UbOutOfBounds, severity, std::move(message),
                 buffer.site.file == nullptr || buffer.stack
                     ? "check the length, and that the tensor's buffer had its InitBuffer"
                     : fmt::format("InitBuffer at {} takes bytes, and must cover the longest tile "
                                   "with its padding",
                                   machine::to_text(buffer.site))},
                access.site);
}

void AddressRules::note_stale(const Access& access, abi::BufferId buffer) {
  const Buffer& state = core_->buffer(buffer);
  if (state.released) return;
  const StaleUse use{buffer, state.handouts, access.call, access.site};
  report_stale(use, Severity::Warning);
  // The compiler orders a scalar access before the next load, whatever the queue does.
  const auto known = [&](const StaleUse& other) {
    return other.buffer == buffer && same_line(other.site, use.site);
  };
  if (!access.scalar && std::ranges::none_of(stale_uses_, known)) stale_uses_.push_back(use);
}

void AddressRules::report_stale(const StaleUse& use, Severity severity) {
  if (!core_->wants(Kind::QueueMisuse, severity, use.site)) return;
  core_->report(
      {Kind::QueueMisuse, severity,
       fmt::format("{} on core {} uses a buffer of {} after FreeTensor{}", use.call, core_->index,
                   name_of(core_->buffer(use.buffer)),
                   severity == Severity::Error ? ", and the queue hands it out again" : ""),
       "call FreeTensor after the tensor's last use"},
      use.site);
}

void AddressRules::report_misaligned(const Step& step, int index) {
  const Site site = step.instruction->site;
  if (!core_->wants(Kind::MisalignedAccess, Severity::Error, site)) return;
  const abi::Operand& operand = step.instruction->operands[index];
  Finding finding{Kind::MisalignedAccess, Severity::Error};
  if (operand.space == abi::Space::Gm) {
    finding.message =
        fmt::format("DataCopy on core {} starts in the middle of a {} in {}", core_->index,
                    name_of(operand.type), core_->launch->regions[step.region].name);
    finding.hint = "a byte offset was added to the pointer where an element offset was meant";
  } else {
    const Buffer& buffer = core_->buffer(operand.buffer);
    finding.message = fmt::format(
        "the {} of {} on core {} starts {} into {}, which is not a multiple of {}",
        index == 0 ? "destination" : "source", step.name, core_->index,
        count_of(operand.address - buffer.offset, "byte"), name_of(buffer), step.alignment[index]);
    finding.hint = "give each row a whole number of 32-byte blocks in UB";
  }
  core_->report(std::move(finding), site);
}

void AddressRules::check_scratch(const Step& step) {
  const Site site = step.instruction->site;
  const int64_t begin = core_->launch->soc.ub_scratch;
  const auto& buffers = core_->buffers;
  const auto owner = std::find_if(buffers.begin() + 1, buffers.end(), [&](const Buffer& buffer) {
    return !buffer.released && !buffer.stack && buffer.offset + buffer.bytes > begin &&
           buffer.offset < begin + step.scratch_bytes;
  });
  // The guide names the high-level calls, which have a temporary, without saying on which paths.
  const bool high_level = std::ranges::count(step.runs, Flow::Junk, &Run::flow) > 0;
  const Severity severity = high_level ? Severity::Warning : Severity::Error;
  if (owner == buffers.end() || !core_->wants(Kind::UbOverflow, severity, site)) return;
  core_->report(
      {Kind::UbOverflow, severity,
       fmt::format("{} overwrites the fixed scratch area at byte {} of UB, which {} owns; "
                   "the buffers are {}",
                   step.name, begin, name_of(*owner), machine::list_buffers(buffers)),
       fmt::format("keep the buffers within {} bytes", begin)},
      site);
}

}  // namespace tilewright::sanitize
