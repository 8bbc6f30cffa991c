#include "compile/kernels.h"

#include <dlfcn.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "compile/device_macros.h"
#include "compile/diagnostics.h"
#include "compile/digest.h"
#include "compile/library.h"
#include "compile/parallel.h"
#include "compile/rejections.h"

namespace tilewright::compile {
namespace {

std::span<const entry::Instance> instances_of(const entry::Table& table) {
  return {table.instances, table.count};
}

/// A template kernel has one even if it is built per key: it lists the keys.
bool has_table_for_all_keys(const KernelSurvey& survey) {
  return survey.kernel.is_template() || !survey.per_key;
}

const entry::Table& table_in(const std::string& library) {
  const auto* table =
      static_cast<const entry::Table*>(dlsym(load_library(library), "tilewright_kernel"));
  if (table != nullptr) return *table;
  throw NoVerdict(Reason::Environment,
                  tr("the compiled kernel exports no entry; see whether CXX hides symbols",
                     "编译出的核函数没有导出入口；请检查 CXX 是否隐藏了符号"));
}

void check_parameters(const Declaration& host, const TokenRef& entry, const entry::Table& table) {
  const size_t given = host.signature.inputs.size() + host.signature.outputs.size() + 2;
  if (table.parameters <= given) return;
  if (host.shapes_from_kernel) {
    throw NoVerdict(
        Reason::NotModelled,
        tr("'OutputShapeDependOnCompute' has the kernel decide an output's shape, "
           "which Tilewright does not model",
           "“OutputShapeDependOnCompute”让核函数决定输出的形状，Tilewright 对此尚未建模"),
        entry.location());
  }
  throw NoVerdict(
      Reason::CompileError,
      tr("the kernel '{}' takes {} parameters, but a launch passes {}: the inputs and outputs of "
         "the OpDef, the workspace and the tiling data",
         "核函数“{}”有 {} 个参数，但启动时只传入 {} 个：OpDef 的输入和输出、workspace 以及 Tiling "
         "数据",
         entry.near(0), table.parameters, given),
      entry.location());
}

}  // namespace

struct Kernels::Job {
  KernelChoice choice;
  const KernelSurvey* survey = nullptr;
  Kernel kernel;
  std::string preamble;
  Unit unit;
  std::string library;
  std::optional<Failure> failure;
  std::optional<Compilers> fallback;
};

Kernels::Kernels(const Builder& builder, const Sources& sources, const Layout& layout)
    : builder_(builder),
      sources_(sources),
      layout_(layout),
      source_(builder, sources, layout),
      note_(digest_of(layout.dir + '/' + layout.op) + ".last"),
      position_{layout.kernel_files[0].source->path, 1},
      compilers_{builder.name(), builder.name()} {}

void Kernels::build_ahead() {
  // Nobody reads the result, so a failure shows only if this build is really asked for.
  ahead_ = in_background([this] {
    const std::string note = builder_.cache().recall(note_).value_or("");
    const auto parts = split(note, '\0');  // The file, its macros and its preamble.
    for (const KernelFile& file : layout_.kernel_files) {
      if (parts.size() != 3 || file.source->path != parts[0]) continue;
      (void)builder_.build(
          source_.unit(source_.read(file, std::string(parts[1])), std::string(parts[2])));
      return;
    }
    (void)builder_.kernel_macros();
    (void)builder_.precompile(Side::Kernel);
  });
}

void Kernels::survey_all(const Declaration& host, const std::vector<KernelChoice>& choices) {
  std::vector<KernelChoice> missing;
  std::set<std::pair<Arch, int>> seen;
  for (const KernelChoice& choice : choices) {
    const std::pair which(choice.soc->arch, choice.combination);
    if (!surveys_.contains(which) && seen.insert(which).second) missing.push_back(choice);
  }
  std::vector<KernelSurvey> made(missing.size());
  for_each_index(missing.size(), [&](size_t i) {
    made[i] = source_.survey(host, *missing[i].soc, missing[i].combination);
  });
  for (size_t i = 0; i < made.size(); ++i) {
    surveys_[{missing[i].soc->arch, missing[i].combination}] = std::move(made[i]);
  }
}

const KernelSurvey& Kernels::survey(const Declaration& host, const KernelChoice& choice) {
  survey_all(host, {choice});
  const KernelSurvey& found = surveys_.at({choice.soc->arch, choice.combination});
  position_ = found.kernel.entry.location();
  return found;
}

TilingRegistration Kernels::registration(const Declaration& host) {
  const Soc* soc = default_soc(host.signature.families);
  try {
    return soc != nullptr ? survey(host, {soc}).kernel.code->registration() : TilingRegistration{};
  } catch (const Error&) {
    return {};
  }
}

std::string Kernels::preamble(const Declaration& host, const Variant& variant) {
  KernelChoice choice{&find_soc(variant.soc), variant.combination};
  const KernelSurvey& found = survey(host, choice);
  if (found.tested_keys && !found.tested_keys->empty()) choice.key = found.tested_keys->front();
  const Kernel kernel = source_.kernel(found, host, choice);
  return kernel.constants + chip_macros(*choice.soc) + type_macros(host, choice.combination) +
         kernel.code->preamble(host, choice, found.per_key);
}

/// The device's compiler is a clang, and a few kernels are valid only as clang reads C++.
void Kernels::build(Job& job) const {
  const std::string rejection = builder_.entry_of(job.unit) + ".rejected";
  const auto with_clang = [&](const std::string& place) {
    const std::unique_ptr<Builder> clang = builder_.clang_instead();
    if (clang == nullptr) return false;
    try {
      const KernelSource source(*clang, sources_, layout_);
      const Kernel kernel = source.read(*job.kernel.file, job.kernel.macros);
      job.library = clang->build(source.unit(kernel, job.preamble));
    } catch (const Error&) {
      return false;
    }
    builder_.cache().remember(rejection, place);
    job.fallback = {
        builder_.name(), clang->name(),
        tr("{0} rejects the kernel at {1}, so {2} built it",
           "{0} 无法编译核函数（{1}），因此改用 {2} 编译", builder_.name(), place, clang->name())};
    return true;
  };
  if (const auto place = builder_.cache().recall(rejection); place && with_clang(*place)) return;
  try {
    job.library = builder_.build(job.unit);
  } catch (const NoVerdict& error) {
    const Location& at = error.failure().location;
    if (with_clang(place_of(at.line != 0 ? at : job.kernel.entry.location(), layout_.dir))) return;
    job.failure = error.failure();
    throw;
  }
}

void Kernels::load(const Declaration& host, const std::vector<KernelChoice>& choices) {
  const auto key_of = [](const KernelChoice& choice) {
    return BuildKey(choice.soc->arch, choice.combination, choice.key);
  };
  std::vector<Job> jobs;
  for (const KernelChoice& choice : choices) {
    if (const auto failed = failures_.find(key_of(choice)); failed != failures_.end()) {
      throw_failure(failed->second);
    }
    if (!tables_.contains(key_of(choice))) jobs.push_back({choice, &survey(host, choice)});
  }
  if (jobs.empty()) return;
  for_each_index(jobs.size(), [&](size_t i) {
    Job& job = jobs[i];
    job.kernel = source_.kernel(*job.survey, host, job.choice);
    job.preamble = job.kernel.code->preamble(host, job.choice, job.survey->per_key);
    job.unit = source_.unit(job.kernel, job.preamble);
  });
  if (const Job& first = jobs[0]; tables_.empty()) {
    builder_.cache().remember(note_, first.kernel.file->source->path + '\0' + first.kernel.macros +
                                         '\0' + first.preamble);
  }

  // Chips and types that the code does not tell apart share a build.
  const auto first_like = [&](const Job& job) -> Job& {
    return *std::ranges::find_if(jobs,
                                 [&](const Job& one) { return one.unit.files == job.unit.files; });
  };
  try {
    for_each_index(jobs.size(), [&](size_t i) {
      if (&first_like(jobs[i]) == &jobs[i]) build(jobs[i]);
    });
  } catch (const NoVerdict&) {
    for (const Job& job : jobs) {
      if (const auto& failure = first_like(job).failure) failures_[key_of(job.choice)] = *failure;
    }
    throw;
  }
  for (const Job& job : jobs) {
    const entry::Table& table = table_in(first_like(job).library);
    check_parameters(host, job.kernel.entry, table);
    tables_[key_of(job.choice)] = &table;
    if (!rejected_in_.contains(&table))
      rejected_in_[&table] = device_rejections(first_like(job).library);
    if (job.fallback) compilers_ = *job.fallback;
  }
}

const entry::Table& Kernels::table(const Declaration& host, const KernelChoice& choice) {
  load(host, {choice});
  const entry::Table* found = tables_.at({choice.soc->arch, choice.combination, choice.key});
  rejections_ = rejected_in_.at(found);
  return *found;
}

std::vector<uint64_t> Kernels::prepare(const Declaration& host, std::span<const Variant> variants) {
  std::vector<KernelChoice> choices;
  for (const Variant& variant : variants)
    choices.push_back({&find_soc(variant.soc), variant.combination});
  survey_all(host, choices);
  std::set<uint64_t> keys;
  for (KernelChoice& choice : choices) {
    const KernelSurvey& found = survey(host, choice);
    if (found.kernel.is_template()) continue;
    const auto tested = found.tested_keys.value_or(std::vector<uint64_t>());
    keys.insert(tested.begin(), tested.end());
    // One key shows that the source builds. The others are built when they are launched.
    if (found.per_key) choice.key = tested.empty() ? 0 : tested[0];
  }
  load(host, choices);
  for (const KernelChoice& choice : choices) {
    if (!survey(host, choice).kernel.is_template()) continue;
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
  const KernelSurvey& found = survey(host, choice);
  if (has_table_for_all_keys(found)) {
    const entry::Instance* instance = instance_in(table(host, choice));
    if (instance == nullptr) return nullptr;
    if (instance->call != nullptr) return instance->call;
    if (instance->tiling_struct != nullptr) choice.tiling_struct = instance->tiling_struct;
  } else if (const auto& tested = found.tested_keys; tested && !tested->empty()) {
    if (std::ranges::count(*tested, key) == 0) return nullptr;
  }
  choice.key = key;
  const entry::Instance* instance = instance_in(table(host, choice));
  return instance == nullptr ? nullptr : instance->call;
}

KernelEntry Kernels::entry(const Declaration& host, const Soc& soc, int combination, uint64_t key) {
  const BuildKey which(soc.arch, combination, key);
  auto known = entries_.find(which);
  if (known == entries_.end()) {
    const KernelEntry call = find_entry(host, {&soc, combination}, key);
    const Kernel& kernel = survey(host, {&soc, combination}).kernel;
    std::vector<Finding> rejections = key_rejections(kernel.code->code(), key);
    std::ranges::move(undeclared_names(kernel.file->code, kernel.code->code()),
                      std::back_inserter(rejections));
    rejections.insert(rejections.end(), rejections_.begin(), rejections_.end());
    known = entries_.emplace(which, Found{call, position_, std::move(rejections)}).first;
  }
  rejections_ = known->second.rejections;
  position_ = known->second.position;
  return known->second.call;
}

}  // namespace tilewright::compile
