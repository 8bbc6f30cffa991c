#include "compile/kernels.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <set>

#include "base/error.h"
#include "base/file.h"
#include "compile/digest.h"
#include "compile/library.h"

namespace tilewright::compile {
namespace {

/// The thread takes no signals: the worker's handlers expect a thread that runs an operator.
template <class Work>
std::future<void> in_background(Work work) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  auto done = std::async(std::launch::async, std::move(work));
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return done;
}

size_t usable_cpus() {
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
}

std::span<const entry::Instance> instances_of(const entry::Table& table) {
  return {table.instances, table.count};
}

struct Job {
  std::string preamble;
  std::string library;
  std::string failure;
};

}  // namespace

Kernels::Kernels(const Builder& builder, const Sources& sources, const Layout& layout)
    : builder_(builder),
      layout_(layout),
      source_(sources, layout),
      note_(digest_of(layout.kernel_file->path + layout.op) + ".last") {}

void Kernels::build_ahead() {
  // Nobody reads the result, so a failure shows only if this build is really asked for.
  ahead_ = in_background([this] {
    const auto preamble = builder_.cache().recall(note_);
    (void)(preamble ? builder_.build(source_.unit(*preamble)) : builder_.precompile(Side::Kernel));
  });
}

void Kernels::check_parameters(const Declaration& host, const entry::Table& table) const {
  const Signature& signature = host.signature;
  const size_t given = signature.inputs.size() + signature.outputs.size() + 2;
  if (table.parameters <= given) return;
  if (host.shapes_from_kernel) {
    throw NoVerdict(
        "'OutputShapeDependOnCompute' has the kernel decide an output's shape, which Tilewright "
        "does not model");
  }
  throw NoVerdict(
      fmt::format("the kernel '{}' takes {} parameters, but a launch passes {}: the inputs and "
                  "outputs of the OpDef, the workspace and the tiling data",
                  layout_.entry.near(0), table.parameters, given));
}

void Kernels::load(const Declaration& host, const std::vector<KernelChoice>& choices) {
  std::vector<Job> jobs;
  for (const KernelChoice& choice : choices) {
    std::string preamble = source_.preamble(host, choice);
    if (const auto failed = failures_.find(preamble); failed != failures_.end())
      throw NoVerdict(failed->second);
    if (tables_.contains(preamble) || std::ranges::count(jobs, preamble, &Job::preamble) != 0)
      continue;
    jobs.push_back({std::move(preamble)});
  }
  if (jobs.empty()) return;
  if (tables_.empty()) builder_.cache().remember(note_, jobs[0].preamble);

  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < jobs.size(); i = next++) {
      try {
        jobs[i].library = builder_.build(source_.unit(jobs[i].preamble));
      } catch (const NoVerdict& error) {
        jobs[i].failure = error.what();
        next = jobs.size();
      }
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min(jobs.size(), usable_cpus()))
    helpers.push_back(in_background(work));
  work();
  for (auto& helper : helpers) helper.get();

  for (const Job& job : jobs) {
    if (job.library.empty()) throw NoVerdict(failures_[job.preamble] = job.failure);
    const auto* table =
        static_cast<const entry::Table*>(dlsym(load_library(job.library), "tilewright_kernel"));
    if (table == nullptr)
      throw NoVerdict("the compiled kernel exports no entry; see whether CXX hides symbols");
    check_parameters(host, *table);
    tables_[job.preamble] = table;
  }
}

const entry::Table& Kernels::table(const Declaration& host, const KernelChoice& choice) {
  load(host, {choice});
  return *tables_.at(source_.preamble(host, choice));
}

/// A template kernel has one even if it is built per key: it lists the keys.
bool Kernels::has_table_for_all_keys(const Declaration& host) const {
  return source_.is_template() || !source_.is_built_per_key(host);
}

std::vector<uint64_t> Kernels::prepare(const Declaration& host, std::span<const Variant> variants) {
  std::vector<uint64_t> tested = source_.tested_keys().value_or(std::vector<uint64_t>());
  std::vector<KernelChoice> choices;
  for (const Variant& variant : variants) {
    choices.push_back({&find_soc(variant.soc), variant.combination});
    // One key shows that the source builds. The others are built when they are launched.
    if (!has_table_for_all_keys(host)) choices.back().key = tested.empty() ? 0 : tested[0];
  }
  load(host, choices);
  if (!source_.is_template()) return tested;
  std::set<uint64_t> keys;
  for (const KernelChoice& choice : choices) {
    const auto instances = instances_of(table(host, choice));
    if (keys.empty() && !instances.empty()) find_entry(host, choice, instances[0].key);
    for (const entry::Instance& instance : instances) keys.insert(instance.key);
  }
  return {keys.begin(), keys.end()};
}

KernelEntry Kernels::find_entry(const Declaration& host, KernelChoice choice, uint64_t key) {
  const auto instance_in = [key](const entry::Table& table) -> const entry::Instance* {
    const auto instances = instances_of(table);
    const auto found = table.templated ? std::ranges::find(instances, key, &entry::Instance::key)
                                       : instances.begin();
    return found == instances.end() ? nullptr : &*found;
  };
  if (has_table_for_all_keys(host)) {
    const entry::Instance* instance = instance_in(table(host, choice));
    if (instance == nullptr) return nullptr;
    if (instance->call != nullptr) return instance->call;
    if (instance->tiling_struct != nullptr) choice.tiling_struct = instance->tiling_struct;
  } else if (const auto& tested = source_.tested_keys(); tested && !tested->empty()) {
    if (std::ranges::count(*tested, key) == 0) return nullptr;
  }
  choice.key = key;
  const entry::Instance* instance = instance_in(table(host, choice));
  return instance == nullptr ? nullptr : instance->call;
}

KernelEntry Kernels::entry(const Declaration& host, const Soc& soc, int combination, uint64_t key) {
  const std::tuple which(soc.arch, combination, key);
  if (const auto known = entries_.find(which); known != entries_.end()) return known->second;
  const KernelEntry found = find_entry(host, {&soc, combination}, key);
  return entries_[which] = found;
}

}  // namespace tilewright::compile
