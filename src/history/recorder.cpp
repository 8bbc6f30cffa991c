#include "history/recorder.h"

#include <algorithm>
#include <utility>

#include "history/follow.h"
#include "history/scalars.h"

namespace tilewright::history {
namespace {

using machine::Flow;
using machine::kUb;
using machine::Role;

/// Above this much memory, a store to an output is kept only if it holds a target.
constexpr int64_t kPlentyBytes = int64_t{64} << 20;
constexpr int64_t kMostBytes = int64_t{1} << 30;

StepEffect effect_of(const machine::Step& step, const machine::Run& run) {
  if (run.flow == Flow::Junk) return StepEffect::Spoils;
  if (run.flow == Flow::Filler) return StepEffect::Fills;
  if (step.atomic != abi::Atomic::None) return StepEffect::Atomic;
  if (step.instruction->family != abi::Family::Copy) return StepEffect::Computes;
  if (run.source_count > 0) return StepEffect::Moves;
  return step.pipe == abi::Pipe::Load ? StepEffect::Pads : StepEffect::Computes;
}

}  // namespace

class Recorder::CoreRecorder final : public machine::CoreObserver {
 public:
  explicit CoreRecorder(Recorder& recorder) : recorder_(recorder) {}

  void begin(machine::CoreView& core) override {
    core_ = &core;
    forget();
  }

  void step(const machine::Step& step) override {
    if (!start_call()) return;
    const auto record = [&](const machine::Run& run) {
      if (run.dst.bytes == 0) return;
      Write& write = add_write(step.name, step.instruction->site, area_of(step, run, run.dst));
      write.flow = run.flow;
      write.effect = effect_of(step, run);
      if (write.kept) read_operands(write, step, run);
      if (!step.reads_first) publish(unfinished_.back());
    };
    for (const machine::Run& run : step.runs) run.each_plain(record);
    for (size_t i = 0; step.reads_first && i < unfinished_.size(); ++i) publish(unfinished_[i]);
  }

  void scalar(const machine::ScalarAccess& access) override {
    if (!start_call()) return;
    const int bits = size_of(access.type) * 8;
    const Area area =
        placed({access.region, access.offset * 8, access.offset * 8 + bits, bits, 0, access.type},
               access.buffer);
    if (access.write) {
      Write& write = add_write("SetValue", access.site, area);
      write.scalar = value_of(access.value, access.type);
      write.scalar_type = access.type;
      std::vector<ScalarLink> links = scalars_.links_of(write);
      if (write.kept) write.links = std::move(links);
      return publish(unfinished_.back());
    }
    Write& read = add_write("GetValue", access.site, area);
    read.is_read = read.kept = true;
    read.effect = StepEffect::Moves;
    read.sources.push_back(as_source(area));
    scalars_.add_read(unfinished_.back());
  }

  void expose(abi::BufferId /*buffer*/, Site /*site*/) override { finish_call(); }
  void pause() override { finish_call(); }

  void end() override {
    finish_call();
    forget();
  }

 private:
  void forget() {
    unfinished_.clear();
    ub_.clear();
    scalars_ = {};
  }

  /// False once the record is too large.
  bool start_call() {
    finish_call();
    ++recorder_.time_;
    if (recorder_.live_bytes_ > kMostBytes) recorder_.overflowed_ = true;
    return !recorder_.overflowed_;
  }

  /// An observer sees a call before it runs, so its results are read at the next event.
  void finish_call() {
    for (const std::shared_ptr<Write>& write : unfinished_) {
      if (write->kept) load_bytes(write->dst);
      write->count_memory();
    }
    unfinished_.clear();
  }

  Writers& writers_of(int region) { return region == kUb ? ub_ : recorder_.gm_[region]; }

  void publish(const std::shared_ptr<Write>& write) {
    writers_of(write->dst.region).assign(write->dst.begin, write->dst.end, write);
  }

  Write& add_write(const char* call, Site site, Area dst) {
    Write& write = *unfinished_.emplace_back(std::make_shared<Write>(recorder_.live_bytes_));
    write.call = call;
    write.site = site;
    write.core = core_->index;
    write.time = recorder_.time_;
    write.kept = is_worth_keeping(dst);
    write.dst = std::move(dst);
    return write;
  }

  [[nodiscard]] bool is_worth_keeping(const Area& dst) const {
    if (dst.region == kUb || recorder_.live_bytes_ < kPlentyBytes) return true;
    const machine::Region& region = core_->launch->regions[dst.region];
    const auto holds = [&](const Target& target) {
      const int64_t bit = target.index * bits_of(region.dtype);
      return target.region == dst.region && bit >= dst.begin && bit < dst.end;
    };
    return region.role == Role::Workspace || std::ranges::any_of(recorder_.targets_, holds);
  }

  void read_operands(Write& write, const machine::Step& step, const machine::Run& run) {
    for (const machine::Piece& piece : run.reads()) {
      write.sources.push_back(as_source(area_of(step, run, piece)));
    }
    if (write.effect == StepEffect::Atomic) write.sources.push_back(as_source(write.dst));
    take_scalar(write, step, run);
    if (write.scalar) write.links = scalars_.links_of(write);
  }

  [[nodiscard]] Area area_of(const machine::Step& step, const machine::Run& run,
                             const machine::Piece& piece) const {
    const int64_t begin = piece.offset * 8 + piece.first_bit;
    const bool by_lanes = piece.lane_bits < 8 && goes_by_lanes(run.flow);
    const int64_t end = by_lanes ? begin + run.lanes * piece.lane_bits : piece.end() * 8;
    const abi::Operand& operand = step.operand(piece);
    const DType type = piece.lane_bits == 1 ? DType::Bit : operand.type;
    return placed({step.region_of(piece), begin, end, piece.lane_bits, piece.operand, type},
                  operand.buffer);
  }

  [[nodiscard]] Area placed(Area area, abi::BufferId id) const {
    if (area.type == DType::None) area.type = DType::UInt8;
    if (area.region != kUb) return area;
    const machine::Buffer& buffer = core_->buffer(id);
    area.buffer_site = buffer.site;
    area.buffer_begin = buffer.offset * 8;
    area.buffer_end = (buffer.offset + buffer.bytes) * 8;
    return area;
  }

  void load_bytes(Area& area) {
    const machine::Launch& launch = *core_->launch;
    const int64_t size =
        area.region == kUb ? launch.soc.ub_limit : launch.regions[area.region].allocated;
    area.first_byte = std::clamp<int64_t>(area.begin / 8, 0, size);
    const int64_t count = std::clamp((area.end + 7) / 8, area.first_byte, size) - area.first_byte;
    if (const std::byte* bytes = core_->peek(area.region, area.first_byte, count)) {
      area.bytes.assign(bytes, bytes + count);
    }
  }

  Area as_source(Area area) {
    load_bytes(area);
    writers_of(area.region)
        .each(area.begin, area.end,
              [&](int64_t from, int64_t to, const std::shared_ptr<Write>* by) {
                if (by != nullptr) area.writers.push_back({from, to, *by});
              });
    return area;
  }

  Recorder& recorder_;
  machine::CoreView* core_ = nullptr;
  Writers ub_;
  ScalarLinker scalars_;
  std::vector<std::shared_ptr<Write>> unfinished_;  ///< The writes of the latest call.
};

void Recorder::reset(std::vector<Target> targets) {
  targets_ = std::move(targets);
  gm_.clear();
}

void Recorder::begin(const machine::Launch& launch) {
  gm_.assign(launch.regions.size(), {});
  overflowed_ = false;
}

std::unique_ptr<machine::CoreObserver> Recorder::watch_core() {
  return std::make_unique<CoreRecorder>(*this);
}

std::vector<Area> Recorder::elements(const machine::Launch& launch) const {
  std::vector<Area> areas;
  if (overflowed_) return areas;
  for (const auto& [index, element] : targets_) {
    const machine::Region& region = launch.regions[index];
    const int bits = bits_of(region.dtype);
    Area area{index, element * bits, (element + 1) * bits, bits, 0, region.dtype};
    area.first_byte = area.begin / 8;
    area.bytes.assign(region.base + area.first_byte, region.base + (area.end + 7) / 8);
    gm_[index].each(area.begin, area.end,
                    [&](int64_t from, int64_t to, const std::shared_ptr<Write>* by) {
                      if (by != nullptr) area.writers.push_back({from, to, *by});
                    });
    areas.push_back(std::move(area));
  }
  return areas;
}

std::vector<History> Recorder::histories(const machine::Launch& launch) const {
  std::vector<History> histories;
  for (const Area& element : elements(launch)) histories.push_back(follow(launch, element));
  return histories;
}

}  // namespace tilewright::history
