// The builds of one operator's kernel: started early, made in parallel, and loaded once.
#pragma once

#include <cstdint>
#include <future>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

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

  std::vector<uint64_t> prepare(const Declaration& host, std::span<const Variant> variants);
  KernelEntry entry(const Declaration& host, const Soc& soc, int combination, uint64_t key);

 private:
  void load(const Declaration& host, const std::vector<KernelChoice>& choices);
  const entry::Table& table(const Declaration& host, const KernelChoice& choice);
  KernelEntry find_entry(const Declaration& host, KernelChoice choice, uint64_t key);
  [[nodiscard]] bool has_table_for_all_keys(const Declaration& host) const;
  void check_parameters(const Declaration& host, const entry::Table& table) const;

  const Builder& builder_;
  const Layout& layout_;
  KernelSource source_;
  std::string note_;  ///< The name under which the cache keeps the last preamble.
  std::map<std::string, const entry::Table*> tables_;  ///< By preamble.
  std::map<std::string, std::string> failures_;
  std::map<std::tuple<Arch, int, uint64_t>, KernelEntry> entries_;
  std::future<void> ahead_;
};

}  // namespace tilewright::compile
