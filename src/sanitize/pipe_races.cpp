#include "sanitize/pipe_races.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <span>
#include <utility>

#include "base/chip_traits.h"
#include "base/round_up.h"
#include "machine/vector/inner_sync.h"
#include "sanitize/findings.h"

namespace tilewright::sanitize {
namespace {

constexpr int kRegionShift = 48;
constexpr std::array kQueuedPipes = {Pipe::Vector, Pipe::Load, Pipe::Store};

constexpr size_t at(Pipe pipe) { return static_cast<size_t>(pipe); }

int64_t start_of(int region) { return static_cast<int64_t>(region + 1) << kRegionShift; }

bool is_in_gm(const auto& access) { return access.begin >= start_of(0); }

void join(auto& clock, const auto& other) {
#pragma GCC unroll 4
  for (size_t pipe = 0; pipe < 4; ++pipe) clock[pipe] = std::max(clock[pipe], other[pipe]);
}

Severity severity_of_races(const CoreView& core) {
  return chip::kPipeRacesAreErrors[core.launch->soc.arch] ? Severity::Error : Severity::Warning;
}

using Range = std::pair<int64_t, int64_t>;

/// The first part of [begin, end) that lies in one of the rows of `rows`.
std::optional<Range> first_overlap(const auto& rows, int64_t begin, int64_t end) {
  int64_t row = rows.begin;
  if (rows.pitch != 0 && begin >= row + rows.bytes) {
    row += ((begin - row - rows.bytes) / rows.pitch + 1) * rows.pitch;
  }
  if (row >= std::min(end, rows.end) || row + rows.bytes <= begin) return std::nullopt;
  return Range{std::max(begin, row), std::min(end, row + rows.bytes)};
}

std::optional<Range> first_overlap(const auto& a, const auto& b) {
  if (a.begin < b.begin) return first_overlap(b, a);
  if (a.pitch == 0 || a.pitch == b.pitch) return first_overlap(b, a.begin, a.begin + a.bytes);
  for (int64_t row = a.begin; row < std::min(a.end, b.end); row += a.pitch) {
    if (const auto overlap = first_overlap(b, row, row + a.bytes)) return overlap;
  }
  return std::nullopt;
}

}  // namespace

template <class Visit>
inline void PipeRaces::History::each_after(int64_t number, Visit&& visit) const {
  const int64_t oldest = std::max<int64_t>(0, size - kSize);
  for (int64_t index = size - 1; index >= oldest; --index) {
    const Access& access = ring[index & (kSize - 1)];
    if (access.number <= number || !visit(access)) return;
  }
}

const PipeRaces::Extents& PipeRaces::History::group_before(int64_t index) {
  const auto group_at = [&](int64_t first) -> Extents& {
    return groups[first / kGroupSize % groups.size()];
  };
  grouped = std::max(grouped, round_up(std::max<int64_t>(size - kSize, 0), kGroupSize));
  for (; grouped < index; grouped += kGroupSize) {
    Extents& group = group_at(grouped);
    for (auto& space : group) space.fill({INT64_MAX, INT64_MIN});
    for (const Access& access : std::span(ring).subspan(grouped % kSize, kGroupSize)) {
      for (ByteRange& extent : std::span(group[is_in_gm(access)]).first(access.write ? 2 : 1))
        extent = {std::min(extent.begin, access.begin), std::max(extent.end, access.end)};
    }
  }
  return group_at(index - kGroupSize);
}

/// A kernel that seldom waits leaves a long history, of which whole groups can be passed over.
template <class Visit>
inline void PipeRaces::History::each_colliding(const Access& later, int64_t number, Visit&& visit) {
  const auto meets = [&](const auto& other) {
    return later.begin < other.end && other.begin < later.end;
  };
  const int64_t oldest = std::max<int64_t>(0, size - kSize);
  for (int64_t index = size; index > oldest;) {
    const Access& earlier = ring[(index - 1) & (kSize - 1)];
    if (earlier.number <= number) return;
    if (index % kGroupSize == 0 && index - kGroupSize >= oldest && size - index >= kGroupSize &&
        !meets(group_before(index)[is_in_gm(later)][later.write ? 0 : 1])) {
      index -= kGroupSize;
      continue;
    }
    if (meets(earlier) && (later.write || earlier.write) && !visit(earlier)) return;
    --index;
  }
}

void PipeRaces::begin(CoreView& core) {
  core_ = &core;
  auto_sync_ = core.launch->auto_sync;
  scalar_writes_join_ = false;
  issued_ = {};
  known_ = {};
  for (History& history : history_) history.size = history.grouped = 0;
  window_count_ = 0;
}

[[gnu::always_inline]] inline void PipeRaces::add(const Step& step, const Piece& piece, bool write,
                                                  bool may_extend) {
  int64_t begin = piece.offset;
  int64_t end = piece.end();
  if (const int region = step.region_of(piece); region != kUb) {
    if (!write && !shadow_.may_change(region)) return;
    begin = start_of(region) + std::max<int64_t>(begin, 0);
    end = start_of(region) + std::min(end, core_->launch->regions[region].bytes);
  }
  if (begin >= end) return;
  size_t& latest = latest_[2 * piece.operand + (write ? 1 : 0)];
  if (may_extend && latest < accesses_.size()) {
    Access& rows = accesses_[latest];
    if (rows.pitch == 0 && begin >= rows.begin && begin <= rows.end) {
      rows.end = std::max(rows.end, end);
      rows.bytes = rows.end - rows.begin;
      return;
    }
    if (end - begin == rows.bytes && end > rows.end &&
        (rows.pitch == 0 || end - rows.end == rows.pitch)) {
      rows.pitch = end - rows.end;
      rows.end = end;
      return;
    }
  }
  latest = accesses_.size();
  accesses_.push_back({begin, end, issued_[at(step.pipe)], write,
                       write && step.atomic != abi::Atomic::None, piece.operand, end - begin, 0,
                       step.name, step.instruction->site});
}

inline void PipeRaces::collect(const Step& step) {
  accesses_.clear();
  const bool several = step.runs.size() > 1;
  if (several) latest_.fill(std::numeric_limits<size_t>::max());
  for (const Run& run : step.runs) {
    add(step, run.dst, true, several);
    for (const Piece& source : run.reads()) {
      const bool in_place = source.offset == run.dst.offset && source.bytes == run.dst.bytes;
      if (step.pipe != Pipe::Vector || !in_place || !auto_sync_) add(step, source, false, several);
    }
  }
}

/// A kernel that reads an index for each row would else search the whole history each time.
void PipeRaces::narrow_windows() {
  constexpr int kMostStepsUnused = 32;
  if (++steps_since_scalar_ > kMostStepsUnused) window_count_ = 0;
  for (Window& window : std::span(windows_).first(std::min(window_count_, windows_.size()))) {
    for (const Access& access : accesses_) {
      if (!access.write && !window.write) continue;
      if (access.end <= window.origin) {
        window.begin = std::max(window.begin, access.end);
      } else {
        window.end = std::min(window.end, access.begin);
      }
    }
  }
}

void PipeRaces::step(const Step& step) {
  const size_t pipe = at(step.pipe);
  ++issued_[pipe];
  collect(step);
  if (window_count_ != 0) narrow_windows();
  for (const Access& later : accesses_) {
    for (const Pipe other : kQueuedPipes) {
      if (other == Pipe::Vector && step.pipe == Pipe::Vector) continue;
      // A loop that races does so with each of its earlier rounds, all in the same way.
      const Access* compared = nullptr;
      history_[at(other)].each_colliding(later, known_[pipe][at(other)],
                                         [&](const Access& earlier) {
                                           if (compared != nullptr && compared->is_like(earlier))
                                             return true;
                                           compared = &earlier;
                                           return compare(step, later, earlier, other);
                                         });
    }
  }
  if (!auto_sync_) [[unlikely]]
    compare_with_unordered_pipes(step);
  History& history = history_[pipe];
  for (const Access& access : accesses_)
    history.ring[history.size++ & (History::kSize - 1)] = access;
  if (step.scalar_waits) hold_scalar_pipe(when_idle(step.pipe));
}

/// The pairs that the compiler would have ordered. A call that is made of several instructions has
/// barriers of its own, which are taken to lie at both its ends.
void PipeRaces::compare_with_unordered_pipes(const Step& step) {
  scalar_writes_join_ = false;
  const machine::InnerSync inner = machine::inner_sync_of(step);
  if (inner == machine::InnerSync::WithScalar) {
    join(known_[at(step.pipe)], when_idle(Pipe::Scalar));
    hold_scalar_pipe(when_idle(step.pipe));
  } else if (inner == machine::InnerSync::Barriers) {
    join(known_[at(step.pipe)], when_idle(step.pipe));
  }
  for (const Pipe other : {Pipe::Scalar, Pipe::Vector}) {
    if (other == Pipe::Vector && step.pipe != Pipe::Vector) continue;
    for (const Access& later : accesses_) {
      // The vector pipe reads and writes in order, so only a read can overtake a write.
      if (other == Pipe::Vector && later.write) continue;
      history_[at(other)].each_after(known_[at(step.pipe)][at(other)], [&](const Access& earlier) {
        return !earlier.write || later.begin >= earlier.end || earlier.begin >= later.end ||
               compare(step, later, earlier, other);
      });
    }
  }
}

ElementRange PipeRaces::elements_at(int region, abi::BufferId id, DType type, int64_t begin,
                                    int64_t bytes) const {
  if (region != kUb) return core_->launch->regions[region].elements(begin, bytes);
  const Buffer& buffer = core_->buffer(id);
  return Region{.name = name_of(buffer), .dtype = type}.elements(begin - buffer.offset, bytes);
}

/// False once no access on that pipe could give news.
bool PipeRaces::compare(const Step& step, const Access& later, const Access& earlier,
                        Pipe earlier_pipe) {
  const Severity gravest = severity_of_races(*core_);
  const Rule rule = earlier_pipe == Pipe::Scalar ? Rule::ScalarUnordered
                    : earlier_pipe != step.pipe  ? Rule::PipesUnordered
                    : step.pipe == Pipe::Vector  ? Rule::VectorCallsUnordered
                                                 : Rule::CopiesUnordered;
  if (later.atomic && earlier.atomic) return true;
  if (!core_->wants(rule, gravest, later.site)) return false;
  const std::optional<Range> overlap = first_overlap(later, earlier);
  if (!overlap) return true;
  const abi::Operand& operand = step.instruction->operands[later.operand];
  const int region = operand.space == abi::Space::Gm ? step.region : kUb;
  const int64_t begin = overlap->first - start_of(region);
  const int64_t bytes = overlap->second - overlap->first;

  Rewrite rewrite = Rewrite::Differs;
  if (later.write && step.region != kUb && !earlier.atomic && (earlier.write || region != kUb)) {
    rewrite = rewrite_of(*core_, step, begin, begin + bytes);
    // Only two copies on one pipe can be innocent when their values are not known.
    if (rewrite == Rewrite::Unknown && earlier_pipe != step.pipe) rewrite = Rewrite::Differs;
    if (earlier_pipe == Pipe::Vector) rewrite = Rewrite::Differs;
  }
  const Severity severity = rewrite == Rewrite::Differs ? gravest : Severity::Warning;
  if (!core_->wants(rule, severity, later.site)) return true;

  report_race(rule, severity, later, step.pipe, earlier, earlier_pipe,
              elements_at(region, operand.buffer, operand.type, begin, bytes), region != kUb,
              rewrite);
  return true;
}

void PipeRaces::compare(const ScalarAccess& access, const Access& earlier, Pipe earlier_pipe) {
  const int64_t bytes = size_of(access.type);
  const int64_t begin = start_of(access.region) + access.offset;
  const Severity severity = severity_of_races(*core_);
  if (!first_overlap(earlier, begin, begin + bytes) ||
      !core_->wants(Rule::ScalarUnordered, severity, access.site))
    return;
  const Access later{
      .write = access.write, .call = access.write ? "SetValue" : "GetValue", .site = access.site};
  report_race(Rule::ScalarUnordered, severity, later, Pipe::Scalar, earlier, earlier_pipe,
              elements_at(access.region, access.buffer, access.type, access.offset, bytes),
              access.region != kUb, Rewrite::Differs);
}

void PipeRaces::report_race(Rule rule, Severity severity, const Access& later, Pipe pipe,
                            const Access& earlier, Pipe earlier_pipe, const ElementRange& range,
                            bool in_gm, Rewrite rewrite) {
  // The rules have the same parameters, and differ in their remedy.
  Finding found = finding<Rule::PipesUnordered>(
      severity, later.call, machine::name_of(pipe), core_->index, Phrase{verb_of(later.write)},
      range, earlier.call, machine::location_of(earlier.site), machine::name_of(earlier_pipe),
      Phrase{earlier.write ? PhraseId::Writing : PhraseId::Reading},
      machine::or_nothing(remark_on(rewrite)));
  found.rule = rule;
  if (in_gm) found.range = range;
  relate(&found, earlier.site, PhraseId::OtherAccess);
  core_->record(std::move(found), later.site);
}

void PipeRaces::record_scalar_write(const ScalarAccess& access) {
  History& history = history_[at(Pipe::Scalar)];
  const int64_t bytes = size_of(access.type);
  Access& latest = history.ring[(history.size - 1) & (History::kSize - 1)];
  if (std::exchange(scalar_writes_join_, true) && latest.end == access.offset &&
      same_line(latest.site, access.site)) {
    latest.end += bytes;
    latest.bytes += bytes;
    return;
  }
  history.ring[history.size++ & (History::kSize - 1)] = {access.offset,
                                                         access.offset + bytes,
                                                         ++issued_[at(Pipe::Scalar)],
                                                         true,
                                                         false,
                                                         0,
                                                         bytes,
                                                         0,
                                                         "SetValue",
                                                         access.site};
}

inline const PipeRaces::Window* PipeRaces::window_around(const ScalarAccess& access) const {
  const int64_t begin = start_of(access.region) + access.offset;
  const int64_t end = begin + size_of(access.type);
  for (size_t index = 0; index < std::min(window_count_, windows_.size()); ++index) {
    const Window& window = windows_[index];
    if (begin >= window.begin && end <= window.end && (window.write || !access.write))
      return &window;
  }
  return nullptr;
}

ByteRange PipeRaces::quiet_range(const ScalarAccess& access) const {
  const Window* window = access.write && !auto_sync_ ? nullptr : window_around(access);
  return window != nullptr ? ByteRange{window->begin, window->end} : ByteRange{};
}

void PipeRaces::scalar(const ScalarAccess& access) {
  // A value that is set in GM stays in the data cache, which is another check's concern.
  if (!auto_sync_ && access.write && access.region == kUb) record_scalar_write(access);
  if (access.region != kUb && !access.write && !shadow_.may_change(access.region)) return;
  steps_since_scalar_ = 0;
  if (window_around(access) != nullptr) return;
  const int64_t begin = start_of(access.region) + access.offset;
  const int64_t end = begin + size_of(access.type);
  Window window{std::numeric_limits<int64_t>::min(), std::numeric_limits<int64_t>::max(), begin,
                access.write};
  for (const Pipe pipe : kQueuedPipes) {
    Window narrowed = window;
    bool waits = false;
    history_[at(pipe)].each_after(known_[at(Pipe::Scalar)][at(pipe)], [&](const Access& other) {
      if (!access.write && !other.write) return true;
      if (other.end <= begin) narrowed.begin = std::max(narrowed.begin, other.end);
      if (other.begin >= end) narrowed.end = std::min(narrowed.end, other.begin);
      if (other.begin >= end || begin >= other.end) return true;
      waits = true;
      if (!auto_sync_) compare(access, other, pipe);
      return !auto_sync_;
    });
    if (waits) {
      hold_scalar_pipe(when_idle(pipe));
    } else {
      window = narrowed;
    }
  }
  windows_[window_count_++ % windows_.size()] = window;
}

inline PipeRaces::Clock PipeRaces::when_idle(Pipe pipe) const {
  if (pipe == Pipe::All) return issued_;
  const auto of = [&](size_t other) {
    return other == at(pipe) ? issued_[other] : known_[at(pipe)][other];
  };
  return {of(0), of(1), of(2), of(3)};
}

/// The scalar pipe issues every operation, so what it waits for, all later ones wait for.
void PipeRaces::hold_scalar_pipe(const Clock& until) {
  for (Clock& clock : known_) join(clock, until);
}

void PipeRaces::sync(const Sync& sync) {
  scalar_writes_join_ = false;
  if (sync.kind == Sync::Kind::Set) {
    if (sync.event >= events_.size()) events_.resize(2 * sync.event + 1);
    events_[sync.event] = when_idle(sync.from);
    return;
  }
  const bool waits = sync.kind == Sync::Kind::Wait;
  const Clock until = waits ? events_[sync.event] : when_idle(sync.from);
  const Pipe held = waits ? sync.to : sync.from;
  if (held == Pipe::Scalar || held == Pipe::All) {
    hold_scalar_pipe(until);
  } else {
    join(known_[at(held)], until);
  }
}

}  // namespace tilewright::sanitize
