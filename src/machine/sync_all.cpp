// A core's part in SyncAll, with the hardware's barrier or with flags in GM.
#include <algorithm>
#include <cstring>

#include "base/chip_traits.h"
#include "machine/core.h"
#include "machine/report.h"

namespace tilewright::machine {

void Core::wait_for_cores(int cores, Site site) {
  barrier_size = cores;
  if (std::min(barrier_size, launch->block_dim) > launch->soc.cores) {
    report<Rule::SyncAllTooManyBlocks>(*this, Severity::Error, site, barrier_size,
                                       launch->soc.cores);
    halt(Status::Stopped);
  }
  // Every core goes round a loop with a barrier together, so each is charged for all.
  stored_work_ += launch->block_dim;
  sync({Sync::Kind::AllCores, Pipe::All, Pipe::All, 0});
  for (CoreObserver* observer : observers_) observer->pause();
  state = State::AtBarrier;
  fiber.suspend();
}

void Core::sync_all(Site site) {
  tick(site);
  if (!chip::kHasHardSyncAll[launch->soc.arch]) {
    report<Rule::HardSyncNotOnChip>(*this, Severity::Error, site, launch->soc.name);
  } else if (vector_only_at.file != nullptr) {
    relate(report<Rule::SyncAllInVectorOnly>(*this, Severity::Warning, site), vector_only_at,
           PhraseId::KernelTypeSetHere);
  }
  wait_for_cores(launch->block_dim, site);
}

/// The flags are never counted up here, so they are 0 at every SyncAll if they were at the first.
void Core::soft_sync_all(const Instruction& flags) {
  const Site site = flags.site;
  if (!chip::kHasSoftSyncAll[launch->soc.arch]) {
    report<Rule::SoftSyncNotOnChip>(*this, Severity::Error, site, launch->soc.name);
  }
  sync({Sync::Kind::Barrier, Pipe::All, Pipe::All, 0});
  issue(flags);
  const int held_in = step_.region;
  const Region& region = launch->regions[held_in];
  const int64_t own =
      flags.operands[1].address - reinterpret_cast<int64_t>(region.base) + index * kBlockBytes;
  // The caller fills an input, and the framework may clear the workspace.
  const bool is_kernels_own =
      region.role != Role::Input && !(region.role == Role::Workspace && launch->clears_workspace);
  const bool inside = own >= 0 && own + kBlockBytes <= region.bytes;
  wait_for_cores(static_cast<int>(flags.count / kBlockBytes), site);

  // One core may clear the flags of all, so they are judged only when all have arrived.
  constexpr int32_t kZero = 0;
  const std::byte* count = is_kernels_own && inside ? peek(held_in, own, sizeof kZero) : nullptr;
  if (count != nullptr && std::memcmp(count, &kZero, sizeof kZero) != 0) {
    report<Rule::SyncFlagsNotZero>(*this, Severity::Error, site, index,
                                   region.elements(own, kBlockBytes));
  }
}

}  // namespace tilewright::machine
