#include "timing/recorder.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "timing/costs.h"

namespace tilewright::timing {
namespace {

using machine::Piece;
using machine::Run;
using machine::Step;
using machine::Sync;

constexpr size_t kMostCalls = UINT16_MAX;
constexpr size_t kMostSourcePairs = 4096;

/// One core's copies of one region in one direction.
struct Stream {
  int64_t copies = 0;
  int64_t bytes = 0;
  int64_t cached_bytes = 0;
  abi::BufferId buffer = 0;
  int64_t ub_offset = 0;
  bool moved_in_ub = false;
};

class Recorder final : public machine::CoreObserver {
 public:
  explicit Recorder(SharedRecording& shared) : shared_(shared) {}

  void begin(machine::CoreView& core) override {
    core_ = &core;
    pairs_.clear();
    record_ = &shared_.recording.cores.at(core.index);
    streams_.assign(core.launch->regions.size(), {});
    buffers_.clear();
    calls_.clear();
    assumed_calls_.clear();
    last_lines_.assign(core.launch->regions.size(), -1);
    full_ = !core.launch->soc.calibrated();
  }

  void step(const Step& step) override {
    if (full_) return;
    for (const Run& run : step.runs) note_buffers(step, run);
    if (step.pipe == Pipe::Load || step.pipe == Pipe::Store) {
      copy(step);
    } else if (!step.runs.empty()) {
      compute(step);
    }
    if (step.scalar_waits) hold(step.pipe);
  }

  void scalar(const machine::ScalarAccess& access) override {
    if (full_) return;
    bool miss = false;
    if (access.region >= 0) {
      const int64_t line = access.offset / static_cast<int64_t>(kScalarLineBytes.value);
      miss = std::exchange(last_lines_.at(access.region), line) != line;
    } else if (const Pipe writer = buffer(access.buffer).writer; writer != Pipe::Scalar) {
      hold(writer);  // As the compiler's own synchronisation does.
    }
    constexpr float kMostInOneOp = 1 << 24;  // A float counts no further.
    std::deque<Op>& ops = record_->ops;
    // A run of accesses is one operation, whichever lines make it.
    const uint16_t index = call("GetValue, SetValue", access.site, Pipe::Scalar, access.buffer);
    if (ops.empty() || ops.back().kind != Op::Kind::Access || ops.back().amount >= kMostInOneOp) {
      add({Op::Kind::Access, Pipe::Scalar, index});
    }
    record_->uses[index].misses += miss ? 1 : 0;
    ops.back().amount += 1;
    ops.back().excess += miss ? 1 : 0;
  }

  void sync(const Sync& sync) override {
    if (full_) return;
    const auto event = static_cast<uint16_t>(sync.event);
    switch (sync.kind) {
      case Sync::Kind::Set:
        return add(
            {sync.to == Pipe::Scalar ? Op::Kind::SetForScalar : Op::Kind::Set, sync.from, event});
      case Sync::Kind::Wait:
        return add({Op::Kind::Wait, sync.to, event});
      case Sync::Kind::Barrier:
        return add({Op::Kind::Barrier, sync.from});
      case Sync::Kind::AllCores:
        return add({Op::Kind::AllCores, Pipe::All});
    }
  }

  void end() override {
    for (const BufferUse& use : buffers_)
      record_->ub_used += std::max<int64_t>(0, use.end - use.start);
    record_->buffers = core_->buffers;
    for (const auto& [key, pair] : pairs_) record_->source_pairs.push_back(pair);
    const std::scoped_lock lock(shared_.mutex);
    shared_.ops += std::ssize(record_->ops) % kOpsPerCount;
    shared_.recording.assumed_calls.insert(assumed_calls_.begin(), assumed_calls_.end());
    for (size_t index = 0; index < streams_.size(); ++index) {
      const auto& [loads, stores] = streams_[index];
      RegionTraffic& region = shared_.recording.regions[index];
      region.loaded += loads.bytes;
      region.cached_bytes += loads.cached_bytes + stores.cached_bytes;
      region.cached_stores += stores.cached_bytes;
      for (const Stream& stream : streams_[index]) {
        record_->rounds = std::max(record_->rounds, stream.copies);
        if (stream.copies > 1 && !stream.moved_in_ub)
          record_->single_buffers.push_back(stream.buffer);
      }
    }
  }

 private:
  static constexpr int64_t kOpsPerCount = 4096;

  struct BufferUse {
    int64_t start = INT64_MAX;
    int64_t end = 0;
    Pipe writer = Pipe::Scalar;  ///< That the scalar pipe has not yet waited for.
  };

  BufferUse& buffer(abi::BufferId id) {
    if (id >= buffers_.size()) buffers_.resize(id + 1);
    return buffers_[id];
  }

  void add(const Op& op) {
    record_->ops.push_back(op);
    if (std::ssize(record_->ops) % kOpsPerCount == 0)
      full_ = (shared_.ops += kOpsPerCount) > kMostOps;
  }

  /// Counts a call, and returns its index. Lines beyond the limit count as the first one.
  uint16_t call(const char* name, Site site, Pipe pipe, abi::BufferId in_buffer) {
    const auto key = std::tuple(name, site.file, site.line, pipe);
    if (calls_.size() == kMostCalls && !calls_.contains(key)) return 0;
    const auto [at, is_new] = calls_.try_emplace(key, static_cast<uint16_t>(calls_.size()));
    if (is_new) {
      record_->calls.push_back({name, site.file != nullptr ? site.file : "", site.line});
      record_->uses.push_back({.pipe = pipe});
    }
    record_->uses[at->second].count += 1;
    record_->uses[at->second].buffer = in_buffer;
    return at->second;
  }

  void hold(Pipe pipe) {
    add({Op::Kind::Hold, pipe});
    for (BufferUse& use : buffers_) {
      if (use.writer == pipe) use.writer = Pipe::Scalar;
    }
  }

  void note_buffers(const Step& step, const Run& run) {
    const abi::Operand& target = step.operand(run.dst);
    if (target.space != abi::Space::Ub || run.dst.bytes == 0) return;
    BufferUse& use = buffer(target.buffer);
    use = {std::min(use.start, run.dst.offset), std::max(use.end, run.dst.end()), step.pipe};
  }

  void copy(const Step& step) {
    if (step.region < 0) return;
    const bool load = step.pipe == Pipe::Load;
    const bool cached = !step.instruction->copy.bypasses_l2;
    Op op{cached ? Op::Kind::Copy : Op::Kind::UncachedCopy, step.pipe};
    int64_t bytes = 0;
    int64_t begin = 0;  // Rows that follow each other in GM move as one.
    int64_t end = 0;
    for (const Run& run : step.runs) {
      if (load && run.source_count == 0) continue;  // A pad.
      const Piece& row = load ? run.sources[0] : run.dst;
      if (step.operand(row).space != abi::Space::Gm || run.flow == machine::Flow::Filler) continue;
      if (row.offset != end) {
        add_row(op, begin, end - begin);
        begin = row.offset;
      }
      end = row.end();
      bytes += row.bytes;
    }
    if (bytes == 0) return;
    add_row(op, begin, end - begin);
    const abi::Operand& in_ub = step.instruction->operands[load ? 0 : 1];
    op.index = call(step.name, step.instruction->site, step.pipe, in_ub.buffer);
    record_->uses[op.index].region = step.region;
    record_->uses[op.index].misaligned_bytes += op.excess;
    add(op);
    record_->copies += 1;
    record_->bytes += bytes;

    Stream& stream = streams_.at(step.region)[load ? 0 : 1];
    stream.moved_in_ub |= stream.copies > 0 && stream.ub_offset != in_ub.address;
    stream.ub_offset = in_ub.address;
    stream.buffer = in_ub.buffer;
    stream.bytes += bytes;
    stream.copies += 1;
    stream.cached_bytes += cached ? bytes : 0;
  }

  void note_sources(const Step& step, const Op& op) {
    const Run* run = run_with_two_sources(step);
    if (run == nullptr) return;
    const auto& [low, high] =
        std::minmax(run->sources[0], run->sources[1],
                    [](const Piece& a, const Piece& b) { return a.offset < b.offset; });
    const auto key = std::tuple(op.index, low.offset, high.offset);
    if (pairs_.size() == kMostSourcePairs && !pairs_.contains(key)) {
      record_->other_conflict_cycles += op.excess;
      return;
    }
    const SourcePair first{low.offset, high.offset, step.operand(low).buffer,
                           step.operand(high).buffer, op.index};
    pairs_.try_emplace(key, first).first->second.cycles +=
        static_cast<double>(repeats_of(step)) * kBankConflictCycles.value;
  }

  void compute(const Step& step) {
    Op op = compute_op(step);
    op.index =
        call(step.name, step.instruction->site, Pipe::Vector, step.instruction->operands[0].buffer);
    add(op);
    note_sources(step, op);
    if (cost_of(*step.instruction).basis == Basis::Assumed) assumed_calls_.insert(step.name);
  }

  SharedRecording& shared_;
  const machine::CoreView* core_ = nullptr;
  CoreRecord* record_ = nullptr;
  bool full_ = false;
  std::vector<std::array<Stream, 2>> streams_;  ///< By region: loads, then stores.
  std::vector<int64_t> last_lines_;             ///< By region: of the last scalar access.
  std::vector<BufferUse> buffers_;
  std::map<std::tuple<const char*, const char*, int, Pipe>, uint16_t> calls_;
  std::map<std::tuple<uint16_t, int64_t, int64_t>, SourcePair> pairs_;
  std::set<const char*> assumed_calls_;
};

}  // namespace

std::unique_ptr<machine::CoreObserver> make_recorder(SharedRecording& shared) {
  return std::make_unique<Recorder>(shared);
}

}  // namespace tilewright::timing
