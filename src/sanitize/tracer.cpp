#include "sanitize/tracer.h"

#include <algorithm>

namespace tilewright::sanitize {
namespace {

using machine::Flow;
using machine::Pipe;
using machine::Role;
using machine::Run;

constexpr size_t kMostGroups = 512;

class CoreTracer final : public machine::CoreObserver {
 public:
  explicit CoreTracer(Trace& trace) : trace_(trace) {}

  void begin(machine::CoreView& core) override {
    core_ = &core;
    buffers_seen_ = 1;
  }

  void step(const machine::Step& step) override {
    note_buffers();
    if (step.region == machine::kUb) return;
    TracedCopy copy{.tensor = step.region, .store = step.pipe == Pipe::Store, .rows = 0};
    for (const Run& run : step.runs) {
      if (!copy.store && (run.flow != Flow::Lanes || run.source_count == 0)) continue;
      const machine::Piece& piece = copy.store ? run.dst : run.sources[0];
      if (copy.rows == 0) copy.offset = piece.offset;
      if (copy.rows == 1) copy.pitch = piece.offset - copy.offset;
      copy.bytes = piece.bytes;
      ++copy.rows;
    }
    if (copy.rows > 0) add(copy, step.instruction->site);
  }

  void scalar(const machine::ScalarAccess& access) override {
    if (access.region == machine::kUb) return;
    TracedCopy copy{access.region, access.write, true, access.offset, size_of(access.type)};
    add(copy, access.site);
  }

  void end() override { note_buffers(); }

 private:
  TracedCore& traced() { return trace_.cores[core_->index]; }

  void note_buffers() {
    for (; buffers_seen_ < core_->buffers.size(); ++buffers_seen_) {
      const machine::Buffer& buffer = core_->buffers[buffers_seen_];
      if (!buffer.stack) traced().buffers.push_back({name_of(buffer), buffer.offset, buffer.bytes});
    }
  }

  /// Joins the copy to the latest group of its tensor and line, if it continues that.
  void add(TracedCopy& copy, Site site) {
    const Role role = core_->launch->regions[copy.tensor].role;
    if (traced().cut || (role != Role::Input && role != Role::Output)) return;
    auto& groups = traced().copies;
    const auto latest = std::find_if(groups.rbegin(), groups.rend(), [&](const TracedCopy& group) {
      return group.tensor == copy.tensor && group.store == copy.store && group.line == site.line;
    });
    if (latest != groups.rend() && latest->bytes == copy.bytes && latest->rows == copy.rows &&
        latest->pitch == copy.pitch && latest->scalar == copy.scalar) {
      if (latest->times == 1) latest->step = copy.offset - latest->offset;
      if (copy.offset == latest->offset + latest->times * latest->step) {
        ++latest->times;
        return;
      }
    }
    traced().cut = groups.size() == kMostGroups;
    if (traced().cut) return;
    copy.file = site.file;
    copy.line = site.line;
    groups.push_back(std::move(copy));
  }

  Trace& trace_;
  machine::CoreView* core_ = nullptr;
  size_t buffers_seen_ = 0;
};

}  // namespace

void Tracer::begin(const machine::Launch& launch) { trace_.cores.assign(launch.block_dim, {}); }

std::unique_ptr<machine::CoreObserver> Tracer::watch_core() {
  return std::make_unique<CoreTracer>(trace_);
}

}  // namespace tilewright::sanitize
