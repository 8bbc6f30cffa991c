// Runs an operator's cases in worker processes, so that its crashes and hangs become findings.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/case.h"
#include "base/outcome.h"
#include "base/signature.h"

namespace tilewright {

/// The CPUs that this process may use.
int available_cpus();

/// Calls throw NoVerdict if the operator does not build, and BadInput if the folder is no operator.
/// One thread at a time may use a Runner.
class Runner {
 public:
  /// Builds and loads the host side. Workers beyond the first start when they are needed.
  explicit Runner(ProjectOptions options, int workers = 1);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner();

  [[nodiscard]] const ProjectOptions& options() const;
  [[nodiscard]] const Signature& signature() const;

  /// Builds and loads these kernels, in parallel. A case builds its own kernel if none was
  /// prepared. Returns the tiling keys that they have code for, as far as their source tells.
  std::vector<uint64_t> prepare(std::span<const Variant> variants);

  Outcome run(const Case& one);

  /// Shares the cases among the workers. The outcomes are in the order of the cases. A case that
  /// is stopped by the clock, or kills its worker, ends the batch: later ones are OverBudget.
  std::vector<Outcome> run_all(std::span<const Case> cases);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tilewright
