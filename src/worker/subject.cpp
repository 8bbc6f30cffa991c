#include "worker/subject.h"

#include "worker/main_subject.h"
#include "worker/run_kernel_subject.h"
#include "worker/worker_state.h"

namespace tilewright::worker {

std::unique_ptr<Subject> load_subject(const ProjectOptions& options) {
  if (options.sources.empty()) return std::make_unique<WorkerState>(options);
  if (options.run_kernel) return std::make_unique<RunKernelSubject>(options);
  return std::make_unique<MainSubject>(options);
}

}  // namespace tilewright::worker
