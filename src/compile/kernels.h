// The builds of one operator's kernel: started early, made in parallel, and loaded once.
#pragma once

#include <cstdint>
#include <future>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/finding.h"
#include "compile/builder.h"
#include "compile/kernel_source.h"
#include "tilewright_entry/table.h"

namespace tilewright::compile {

using KernelEntry = void (*)(uint8_t* const* arguments);

class Kernels {
 public:
  Kernels(const Builder& builder, const Sources& sources, const Layout& layout);

  /// While the host side compiles, builds the kernel as it was last asked for. That guess is right
  /// unless an edit changed the types or the tiling data, and the cache then holds the result.
  void build_ahead();

  /// As the kernel for the default chip and types has it. Empty if that kernel has an error, which
  /// is reported when it is built.
  TilingRegistration registration(const Declaration& host);

  std::vector<uint64_t> prepare(const Declaration& host, std::span<const Variant> variants);
  KernelEntry entry(const Declaration& host, const Soc& soc, int combination, uint64_t key);

  /// What the build puts before the kernel's own text. Nothing is built.
  std::string preamble(const Declaration& host, const Variant& variant);

  /// Of the entry that was last asked for.
  [[nodiscard]] const Location& position() const { return position_; }
  /// What the device's compiler would reject in that entry's build.
  [[nodiscard]] std::span<const Finding> rejections() const { return rejections_; }
  [[nodiscard]] const Compilers& compilers() const { return compilers_; }

 private:
  struct Job;
  using BuildKey = std::tuple<Arch, int, std::optional<uint64_t>>;
  struct Found {
    KernelEntry call;
    Location position;
    std::vector<Finding> rejections;
  };

  void survey_all(const Declaration& host, const std::vector<KernelChoice>& choices);
  const KernelSurvey& survey(const Declaration& host, const KernelChoice& choice);
  void build(Job& job) const;
  void load(const Declaration& host, const std::vector<KernelChoice>& choices);
  const entry::Table& table(const Declaration& host, const KernelChoice& choice);
  KernelEntry find_entry(const Declaration& host, KernelChoice choice, uint64_t key);

  const Builder& builder_;
  const Sources& sources_;
  const Layout& layout_;
  KernelSource source_;
  std::string note_;  ///< The name under which the cache keeps what was last asked for.
  std::map<std::pair<Arch, int>, KernelSurvey> surveys_;
  std::map<BuildKey, const entry::Table*> tables_;
  std::map<const entry::Table*, std::vector<Finding>> rejected_in_;
  std::map<BuildKey, Failure> failures_;
  std::map<BuildKey, Found> entries_;
  Location position_;
  std::span<const Finding> rejections_;
  Compilers compilers_;
  std::future<void> ahead_;
};

}  // namespace tilewright::compile
