// Describes a call of Family::Arrange or Family::Compound as runs, and checks its temporary.
#include "machine/vector/run_list.h"

#include <algorithm>
#include <bit>

#include "machine/chunked_map.h"
#include "machine/interval_map.h"
#include "machine/violate.h"

namespace tilewright::machine {
namespace {

bool continues(const Piece& earlier, const Piece& later) {
  return earlier.operand == later.operand && earlier.end() == later.offset;
}

/// The width of a lane is a power of two.
int64_t lanes_in(const Piece& piece) {
  return piece.bytes * 8 >> std::countr_zero(std::max<unsigned>(piece.lane_bits, 1));
}

}  // namespace

void RunList::add(Flow flow, const Piece& dst, std::initializer_list<Piece> sources) {
  const Piece& counted = flow == Flow::Lanes || sources.size() == 0 ? dst : *sources.begin();
  const int64_t lanes = std::max(lanes_in(counted), lanes_in(dst));
  Run& run = append_run(step, flow, lanes, dst);
  // The margin leaves it to the machine to say where UB ends.
  const auto note = [&](const Piece& piece) {
    inside_ = inside_ && piece.offset >= 0 && piece.end() <= 2 * unit.soc->ub_limit;
  };
  note(dst);
  for (const Piece& source : sources) {
    run.sources[run.source_count++] = source;
    note(source);
  }
}

void RunList::add_lanes(const Piece& dst, std::initializer_list<Piece> sources) {
  add(Flow::Lanes, dst, sources);
  if (step.runs.size() < 2) return;
  const Run& last = step.runs.back();
  Run& before = step.runs[step.runs.size() - 2];
  if (before.flow != Flow::Lanes || before.source_count != last.source_count) return;
  if (!continues(before.dst, last.dst)) return;
  for (int i = 0; i < last.source_count; ++i) {
    if (!continues(before.sources[i], last.sources[i])) return;
  }
  before.lanes += last.lanes;
  before.dst.bytes += last.dst.bytes;
  for (int i = 0; i < last.source_count; ++i) before.sources[i].bytes += last.sources[i].bytes;
  step.runs.pop_back();
}

void RunList::clobber(const Piece& piece) {
  const auto uses = [&](const Piece& other) {
    return other.operand != piece.operand && intersect(piece, other);
  };
  for (const Run& run : step.runs) {
    if (uses(run.dst)) return;
    if (std::any_of(run.sources.begin(), run.sources.begin() + run.source_count, uses)) return;
  }
  add(Flow::Junk, piece, {});
}

void RunList::forbid_overlap() {
  const auto each_piece = [&](bool written, auto visit) {
    for (const Run& run : step.runs) {
      if (written && run.dst.operand == 0 && run.dst.bytes != 0) visit(run.dst);
      for (const Piece& source : run.reads()) {
        if (!written && source.operand == 1) visit(source);
      }
    }
  };
  // Nearly always the operands are in different buffers.
  const abi::BufferId home = call.operands[0].buffer;
  if (home != 0 && call.operands[1].buffer != 0 && call.operands[1].buffer != home) return;
  IntervalMap<bool, ChunkedMap> written;
  each_piece(true, [&](const Piece& piece) { written.assign(piece.offset, piece.end(), true); });
  bool overlaps = false;
  each_piece(false, [&](const Piece& piece) {
    overlaps = overlaps || written.next_occupied(piece.offset) < piece.end();
  });
  if (overlaps) violate<Rule::SourceOverlapped>(step, Severity::Warning, step.name);
}

void RunList::use_temporary(int64_t written, int64_t least, Severity if_less) {
  const int64_t given = call.temporary_bytes;
  if (step.runs.empty()) return;
  if (given >= written) clobber(bytes(abi::kTemporary, 0, written));
  if (given >= std::max(written, least)) return;
  violate<Rule::TemporaryTooSmall>(step, given < written ? Severity::Error : if_less, step.name,
                                   std::max(written, least), given);
}

}  // namespace tilewright::machine
