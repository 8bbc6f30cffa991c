// Runs an operator's cases in worker processes, so that its crashes and hangs become findings.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/executor.h"
#include "base/source_view.h"

namespace tilewright {

/// The CPUs that this process may use.
int available_cpus();

/// Calls throw NoVerdict if the operator does not build, and BadInput if the folder is no operator.
/// One thread at a time may use a Runner.
class Runner final : public Executor {
 public:
  /// Builds and loads the host side. Workers beyond the first start when they are needed.
  explicit Runner(ProjectOptions options, int workers = 1);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner() override;

  [[nodiscard]] const ProjectOptions& options() const;
  [[nodiscard]] const Signature& signature() const override;

  /// Of all that has been built so far.
  [[nodiscard]] Compilers compilers() const;

  /// Builds them in parallel.
  std::vector<uint64_t> prepare(std::span<const Variant> variants) override;

  /// Without a variant, the kernel's prelude lacks its macros and structs. No kernel is built.
  SourceViews sources(const std::optional<Variant>& variant);

  Outcome run(const Case& one);

  /// Shares the cases among the workers.
  std::vector<Outcome> run_all(std::span<const Case> cases) override;

  /// Later cases get new workers, in which the operator's globals are as it declares them.
  void forget_cases();

  /// Whether any outcome had a finding of this rule. Those that the driver makes are not among
  /// them.
  [[nodiscard]] bool has_reported(Rule rule) const;

  /// Notes which lines of the kernel the cases run, from now until `take_coverage`.
  void follow_coverage();
  Coverage take_coverage();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tilewright
