#include "machine/debugger.h"

std::byte* tilewright_ub = nullptr;
int tilewright_core = 0;

// Each has a side effect of its own, so that no optimiser drops or merges them.
[[gnu::noinline]] void tilewright_before_case() { asm volatile("nop"); }
[[gnu::noinline]] void tilewright_at_error() { asm volatile("nop\nnop"); }

namespace tilewright::machine {

class StoreWatch::OfCore final : public CoreObserver {
 public:
  explicit OfCore(const StoreWatch& watch) : watch_(watch) {}

  void begin(CoreView& core) override { launch_ = core.launch; }

  void step(const Step& step) override {
    for (const Run& run : step.runs) see(step.region_of(run.dst), run.dst.offset, run.dst.bytes);
  }

  void scalar(const ScalarAccess& access) override {
    if (access.write) see(access.region, access.offset, size_of(access.type));
  }

 private:
  void see(int region, int64_t offset, int64_t bytes) const {
    if (region != watch_.region_) return;
    const int64_t byte = watch_.element_ * bits_of(launch_->regions[region].dtype) / 8;
    if (byte >= offset && byte < offset + bytes) tilewright_at_error();
  }

  const StoreWatch& watch_;
  const Launch* launch_ = nullptr;
};

void StoreWatch::watch(int region, int64_t element) {
  region_ = region;
  element_ = element;
}

std::unique_ptr<CoreObserver> StoreWatch::watch_core() { return std::make_unique<OfCore>(*this); }

}  // namespace tilewright::machine
