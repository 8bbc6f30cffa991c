#include "runtime/launch_memory.h"

#include <algorithm>

namespace tilewright::runtime {

class LaunchMemory::CoreTypes final : public machine::CoreObserver {
 public:
  explicit CoreTypes(LaunchMemory& owner) : owner_(owner) {}

  void step(const machine::Step& step) override {
    const abi::Operand* operands = step.instruction->operands;
    note(step.region, operands[operands[0].space == abi::Space::Gm ? 0 : 1].type);
  }
  void scalar(const machine::ScalarAccess& access) override { note(access.region, access.type); }

 private:
  void note(int region, DType type) const {
    const auto slots = owner_.device_.slots();
    if (region < 0 || region >= std::ssize(slots) || !slots[region]) return;
    if (slots[region]->dtype != DType::None || type == DType::Int4) return;
    slots[region]->dtype = owner_.launch_->regions[region].dtype = type;
  }

  LaunchMemory& owner_;
};

LaunchMemory::LaunchMemory(Device& device, sanitize::Checks& checks)
    : device_(device), checks_(checks) {}

std::unique_ptr<machine::CoreObserver> LaunchMemory::Types::watch_core() {
  return std::make_unique<CoreTypes>(owner);
}

std::unique_ptr<machine::CoreObserver> LaunchMemory::Start::watch_core() {
  return std::make_unique<machine::CoreObserver>();
}

void LaunchMemory::Start::begin(const machine::Launch& launch) {
  const auto slots = owner.device_.slots();
  owner.snapshots_.resize(slots.size());
  for (int index = 0; index < std::ssize(slots); ++index) {
    const machine::Region& region = launch.regions[index];
    std::vector<std::byte>& snapshot = owner.snapshots_[index];
    if (launch.attempt == 0) {
      snapshot.assign(region.base, region.base + (region.has_data ? region.allocated : 0));
    } else {
      std::ranges::copy(snapshot, region.base);
    }
    if (slots[index] && region.role != machine::Role::Input) {
      slots[index]->describe_to(owner.checks_.shadow()[index]);
    }
  }
}

void LaunchMemory::lend(machine::Launch& launch, machine::Program& program) {
  launch_ = &launch;
  for (const auto& slot : device_.slots()) {
    if (!slot || slot->freed_at) continue;
    slot->open();
    if (slot->memory == Memory::Shared) slot->learn_from_bytes();
  }
  launch.regions = device_.regions();
  for (machine::Region& region : launch.regions) {
    // On addresses alone, what a kernel stores has no value.
    if (launch.addresses_only && region.role != machine::Role::Input) region.has_data = false;
  }
  program.observers.insert(program.observers.begin(), &types_);
  if (device_.checks) program.observers.push_back(&start_);
}

bool LaunchMemory::knows_written_types() const {
  return std::ranges::all_of(device_.slots(), [](const auto& slot) {
    return !slot || slot->freed_at || slot->dtype != DType::None ||
           slot->region().role == machine::Role::Input;
  });
}

void LaunchMemory::rewind() {
  const auto slots = device_.slots();
  for (size_t index = 0; index < slots.size(); ++index) {
    if (slots[index]) slots[index]->open();
    std::ranges::copy(snapshots_[index], launch_->regions[index].base);
  }
}

void LaunchMemory::take_back(const Work& work) {
  const auto slots = device_.slots();
  const int number = static_cast<int>(device_.launches.size());
  const FindingArgument kernel = device_.launches.back().kernel;
  for (int index = 0; index < std::ssize(slots); ++index) {
    if (!slots[index] || slots[index]->freed_at) continue;
    Allocation& allocation = *slots[index];
    allocation.close();
    if (!device_.checks || device_.stopped()) continue;
    const sanitize::RegionShadow& shadow = checks_.shadow()[index];
    if (launch_->addresses_only && shadow.written_end > 0) allocation.has_data = false;
    allocation.learn_from(shadow, number);
    const auto note = [&](const auto& accesses, bool writes) {
      accesses.each(0, allocation.bytes, [&](int64_t from, int64_t to, const auto* by) {
        if (by != nullptr && by->epoch >= 0) {
          device_.access(allocation, from, to, writes, work, kernel);
        }
      });
    };
    note(shadow.reads, false);
    note(shadow.writes, true);
    // Of an input, only the last byte that was read is known.
    if (const int64_t end = std::min(shadow.read_end, allocation.bytes); end > 0) {
      device_.access(allocation, end - 1, end, false, work, kernel);
    }
  }
}

}  // namespace tilewright::runtime
