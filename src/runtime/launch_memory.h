// Lends the device's allocations to one launch after another, and takes back what each did.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "machine/machine.h"
#include "runtime/device.h"
#include "sanitize/checks.h"

namespace tilewright::runtime {

class LaunchMemory {
 public:
  LaunchMemory(Device& device, sanitize::Checks& checks);

  /// Gives the launch the allocations as its first regions, and opens them. `program` must have its
  /// other observers already.
  void lend(machine::Launch& launch, machine::Program& program);

  /// Whether each allocation that a launch may write has its type already.
  [[nodiscard]] bool knows_written_types() const;

  /// Opens the allocations, and gives them the bytes that the latest launch started with. The
  /// checks must have watched that launch.
  void rewind();

  /// `work` is the launch on its stream, and the device's last.
  void take_back(const Work& work);

 private:
  /// A launch does not say what its pointers lead to, so each allocation takes the type that a
  /// kernel first uses on it. This goes before the observers that name elements.
  struct Types final : machine::Observer {
    explicit Types(LaunchMemory& memory) : owner(memory) {}
    std::unique_ptr<machine::CoreObserver> watch_core() override;

    LaunchMemory& owner;
  };

  /// Gives each attempt the bytes and the knowledge that the launch started with. This goes after
  /// the checks, which clear their shadow first.
  struct Start final : machine::Observer {
    explicit Start(LaunchMemory& memory) : owner(memory) {}
    void begin(const machine::Launch& launch) override;
    std::unique_ptr<machine::CoreObserver> watch_core() override;

    LaunchMemory& owner;
  };

  class CoreTypes;

  Device& device_;
  sanitize::Checks& checks_;
  machine::Launch* launch_ = nullptr;
  std::vector<std::vector<std::byte>> snapshots_;  ///< For each slot.
  Types types_{*this};
  Start start_{*this};
};

}  // namespace tilewright::runtime
