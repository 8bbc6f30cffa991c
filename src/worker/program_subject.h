// What the subjects that are host programs share: building, loading, host code and launches.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "compile/locator.h"
#include "compile/program_builder.h"
#include "runtime/launch_memory.h"
#include "runtime/runtime.h"
#include "worker/subject.h"

namespace tilewright::worker {

class ProgramSubject : public Subject, protected runtime::RuntimeClient {
 public:
  explicit ProgramSubject(const ProjectOptions& options);

  [[nodiscard]] const Signature& signature() const override { return signature_; }
  [[nodiscard]] Compilers compilers() const override { return builder_.compilers(); }
  std::vector<uint64_t> prepare(std::span<const Variant> variants) override;
  SourceViews sources(std::span<const Variant> variants) override;

 protected:
  struct Loaded {
    compile::BuiltProgram built;
    void* library = nullptr;  ///< Null if its static constructors did not end.
    void* main = nullptr;
  };

  /// Makes this chip the device's, and builds and loads the program for it if that is not done.
  const Loaded& load(const Soc& soc);

  /// Runs the program's own code. False if it crashed, threw, called `exit` or was stopped.
  bool run_host(double timeout_s, const std::function<void()>& code);

  /// Runs a launch of `request`, and adds what it found to the device. `program` has the observers
  /// that only this launch needs.
  void run_launch(const runtime::KernelCall& call, const Case& request, machine::Program program,
                  Outcome& outcome);

  /// Adds the observers for pictures and times, where the case asks for them.
  void watch_closely(const Case& request, machine::Program& program);
  /// Takes their results. The trace's tensors become indices of `tensors`, and others are left out.
  void take_observations(const Case& request, std::span<const runtime::Allocation* const> tensors,
                         Outcome& outcome);

  /// Moves the device's findings and status into the outcome, and readies it for another case.
  void conclude(Outcome& outcome);

  [[nodiscard]] int region_of(const runtime::Allocation& allocation) const;

  Signature signature_;
  runtime::Runtime& runtime_ = runtime::Runtime::instance();
  runtime::Device& device_ = runtime_.device;
  runtime::LaunchMemory memory_{device_, checks};
  machine::Launch launch_;  ///< The latest.

 private:
  void locate(const machine::Crash& crash, Finding& finding);

  compile::ProgramBuilder builder_;
  compile::Locator locator_;
  bool auto_sync_;
  std::map<Arch, Loaded> loaded_;
  const Loaded* current_ = nullptr;
};

/// A number that a kernel or run_kernel was given.
double number_in(const abi::Value& argument);

/// The numbers among a launch's arguments, by name.
std::vector<std::pair<std::string, std::string>> numbers_of(const runtime::KernelCall& call);

}  // namespace tilewright::worker
