// A host program, whose case is one run of its own `main`.
#pragma once

#include <optional>

#include "worker/program_subject.h"
#include "worker/run_kernel_call.h"

namespace tilewright::worker {

class MainSubject final : public ProgramSubject {
 public:
  using ProgramSubject::ProgramSubject;

  /// A program leaves its state behind, so the worker must exit afterwards.
  Outcome run(const Case& request) override;

 private:
  void launch(const runtime::KernelCall& call) override;
  void enter_run_kernel(const abi::Function& function,
                        std::span<const abi::Value> arguments) override;
  std::optional<int> call_main(const Loaded& loaded);
  void describe_launch(const runtime::KernelCall& call);

  Case request_;
  Outcome outcome_;
  std::optional<RunKernelWatch> run_kernel_;
};

}  // namespace tilewright::worker
