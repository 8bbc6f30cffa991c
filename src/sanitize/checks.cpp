#include "sanitize/checks.h"

#include <algorithm>

#include "sanitize/address_rules.h"
#include "sanitize/core_races.h"
#include "sanitize/data_cache.h"
#include "sanitize/junk_flow.h"
#include "sanitize/outputs.h"
#include "sanitize/pipe_races.h"

namespace tilewright::sanitize {
namespace {

class CoreChecks final : public machine::CoreObserver, machine::SkippableChecks {
 public:
  explicit CoreChecks(GmShadow& shadow)
      : shadow_(shadow), pipes_(shadow), cache_(shadow), cores_(shadow), junk_(shadow, cores_) {}

  void begin(CoreView& core) override {
    core_ = &core;
    each([&](auto& check) { check.begin(core); });
  }
  void step(const Step& step) override {
    each([&](auto& check) { check.step(step); });
  }
  void scalar(const ScalarAccess& access) override {
    each([&](auto& check) { check.scalar(access); });
  }
  void sync(const Sync& sync) override { pipes_.sync(sync); }
  void expose(abi::BufferId buffer, Site site) override { junk_.expose(buffer, site); }
  void executed() override { junk_.executed(); }
  void flush_cache(int region, int64_t offset) override { cache_.flush(region, offset); }
  void pause() override {
    cache_.pause();
    cores_.publish_all();
  }
  void end() override {
    addresses_.end();
    cores_.publish_all();
  }
  void halted() override { cores_.publish_ends(); }
  machine::SkippableChecks* skippable() override { return this; }

 private:
  [[nodiscard]] bool is_ordinary(int region, bool store) const override {
    return shadow_.may_change(region) == store && !shadow_[region].has_junk;
  }
  void repeat_load(int region, int64_t end) override { cores_.note_read_end(region, end); }
  void repeat_store(const Step& step) override { cores_.step(step); }
  // The data cache holds only lines that nothing writes, so no copy concerns it.
  void catch_up(const Step& step) override {
    addresses_.step(step);
    pipes_.step(step);
    junk_.step(step);
  }

  [[nodiscard]] ByteRange quiet_range(const ScalarAccess& access) const override {
    if (access.region != kUb) {
      const bool constant = !access.write && !shadow_.may_change(access.region);
      return {0, constant ? core_->launch->regions[access.region].bytes : 0};
    }
    const Buffer& buffer = core_->buffer(access.buffer);
    if (buffer.free) return {};
    const ByteRange clean = junk_.quiet_range(access);
    const ByteRange settled = pipes_.quiet_range(access);
    return {std::max({buffer.offset, clean.begin, settled.begin}),
            std::min({buffer.offset + buffer.bytes, clean.end, settled.end})};
  }

  /// The junk check asks the shadow about the time before the instruction, so `cores_` is last.
  void each(const auto& visit) {
    visit(addresses_);
    visit(pipes_);
    visit(cache_);
    visit(junk_);
    visit(cores_);
  }

  const GmShadow& shadow_;
  const CoreView* core_ = nullptr;
  AddressRules addresses_;
  PipeRaces pipes_;
  DataCache cache_;
  CoreRaces cores_;
  JunkFlow junk_;
};

class CoreRaceWatch final : public machine::CoreObserver {
 public:
  explicit CoreRaceWatch(GmShadow& shadow) : shadow_(shadow), cores_(shadow) {}

  void begin(CoreView& core) override { cores_.begin(core); }
  void step(const Step& step) override {
    if (shadow_.threaded()) cores_.step(step);
  }
  void scalar(const ScalarAccess& access) override {
    if (shadow_.threaded()) cores_.scalar(access);
  }
  void pause() override { cores_.publish_all(); }
  void end() override { cores_.publish_all(); }

 private:
  const GmShadow& shadow_;
  CoreRaces cores_;
};

}  // namespace

std::unique_ptr<machine::CoreObserver> RaceWatch::watch_core() {
  return std::make_unique<CoreRaceWatch>(shadow_);
}

void Checks::begin(const Launch& launch) {
  launch_ = &launch;
  shadow_.begin(launch);
}

std::unique_ptr<machine::CoreObserver> Checks::watch_core() {
  return std::make_unique<CoreChecks>(shadow_);
}

void Checks::end(std::vector<Finding>& findings) {
  check_lines_shared_with_copies(*launch_, shadow_, findings);
  check_outputs(*launch_, shadow_, findings);
}

}  // namespace tilewright::sanitize
