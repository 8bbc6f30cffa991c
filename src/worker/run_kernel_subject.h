// The online judge's template, whose case is one call of its run_kernel, as of an operator.
#pragma once

#include <span>
#include <vector>

#include "worker/program_subject.h"
#include "worker/run_kernel_call.h"

namespace tilewright::worker {

/// The launches' arguments, and what run_kernel copies to the device, stand for the tiling data.
class RunKernelSubject final : public ProgramSubject {
 public:
  explicit RunKernelSubject(const ProjectOptions& options);

  Outcome run(const Case& request) override;

 private:
  void launch(const runtime::KernelCall& call) override;
  void copied_to_device(std::span<const std::byte> bytes) override;

  void declare_tensors();
  void allocate_tensors();
  void call_run_kernel(const Loaded& loaded);
  void add_debugging_aids(machine::Program& program);
  void add_tiling_data(std::span<const std::byte> bytes);
  void look_at_values(const runtime::KernelCall& call);
  void take_results();

  const Case* request_ = nullptr;
  Outcome outcome_;
  Tiling tiling_;
  std::vector<runtime::Allocation*> tensors_;  ///< As Outcome::tensors. Two may be the same.
};

}  // namespace tilewright::worker
