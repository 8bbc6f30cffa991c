#include "compile/kernel_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "compile/device_macros.h"
#include "compile/duplicates.h"

namespace tilewright::compile {
namespace {

/// Stands for TILING_KEY_VAR before a key is chosen. With its brackets it is an error in `#if`, and
/// elsewhere it shows in the output, so no use of the key goes unnoticed.
constexpr std::string_view kUnknownKey = "TILEWRIGHT_UNKNOWN_KEY";

/// The device has no INT_MAX or M_PI, and older releases have no FORMAT_ND, so kernels declare
/// constants of such names themselves.
bool declares(const IncludeSet& code, std::string_view name) {
  return std::ranges::any_of(code.find(name), [](const TokenRef& use) {
    return use.near(1) == "=" && use.near(2) != "=" && use.file->tokens[use.at].directive == 0;
  });
}

std::string macros_for(const Declaration& host, const Soc& soc, int combination) {
  return chip_macros(soc) + type_macros(host, combination);
}

}  // namespace

KernelSource::Reading KernelSource::try_read(const KernelFile& file, std::string macros) const {
  const NameSet& predefined = builder_.kernel_macros();
  std::string start;
  std::vector<std::string> freed;
  for (const auto& [name, number] : numbered_macros()) {
    start += define(name, std::to_string(number));
    if (declares(file.code, name)) freed.push_back(name);
  }
  for (const std::string& name : predefined) {
    if (declares(file.code, name)) freed.push_back(name);
  }

  Reading reading{{&file, std::move(macros)}};
  Kernel& kernel = reading.kernel;
  // A declaration in a dead branch frees no name, and then the file is read again.
  do {
    std::string& head = kernel.constants = start;
    for (const std::string& name : freed) head += "#undef " + name + '\n';
    Unit unit = copy_sources(sources_, file.code);
    unit.files.emplace_back("kernel.cpp", kernel_macros_kept() + head + kernel.macros +
                                              include_of(file.code, file.source));
    Preprocessed output = builder_.preprocess(unit);
    (void)sources_.digest_of_unchanged(output.outside_files);
    reading.failure = std::move(output.failure);
    kernel.code = std::make_shared<KernelCode>(std::move(output.text), predefined);
  } while (std::erase_if(freed, [&](const std::string& name) {
             return !declares(kernel.code->code(), name);
           }) != 0);

  for (const TokenRef& entry : kernel.code->entries()) {
    // A template often has a plain twin for the vendor's unit tests.
    const bool fits_keys =
        template_parameters(entry).empty() != kernel.code->code().has("ASCENDC_TPL_SEL");
    const int score = file.score(layout_.names_kernel(entry.near(0)), fits_keys);
    if (score <= reading.score) continue;
    reading.score = score;
    kernel.entry = entry;
  }
  // What the error hides may be the entry.
  if (reading.failure) reading.score = file.best_score;
  return reading;
}

KernelSource::Reading KernelSource::best_reading(const std::string& macros) const {
  Reading best{.score = layout_.least_kernel_score - 1};
  for (const KernelFile& file : layout_.kernel_files) {
    if (file.best_score <= best.score) break;
    if (Reading reading = try_read(file, macros); reading.score > best.score) {
      best = std::move(reading);
    }
  }
  if (best.kernel.file == nullptr) throw no_kernel(layout_);
  if (best.kernel.entry.file != nullptr) require_single_entry(best.kernel);
  return best;
}

void KernelSource::require_single_entry(const Kernel& chosen) const {
  const std::string_view name = chosen.entry.near(0);
  const Location place = chosen.entry.location();
  for (const KernelFile& file : layout_.kernel_files) {
    const bool same_chips =
        file.for_950 == chosen.file->for_950 && file.for_one_chip == chosen.file->for_one_chip;
    if (&file == chosen.file || !same_chips || !file.code.has(name)) continue;
    const Kernel other = try_read(file, chosen.macros).kernel;
    for (const TokenRef& entry : other.code->entries()) {
      // A file that the chosen one includes is a part of it.
      const Location there = entry.location();
      const bool included =
          std::ranges::count(chosen.file->code.files(), there.file, &SourceFile::path) != 0;
      if (entry.near(0) == name && is_definition(entry) && there.file != place.file && !included) {
        throw defined_twice(name, place, there, layout_.dir);
      }
    }
  }
}

Kernel KernelSource::read(const KernelFile& file, std::string macros) const {
  Reading reading = try_read(file, std::move(macros));
  if (reading.failure) throw_failure(*reading.failure);
  if (reading.kernel.entry.file == nullptr) throw no_kernel(layout_);
  return std::move(reading.kernel);
}

KernelSurvey KernelSource::survey(const Declaration& host, const Soc& soc, int combination) const {
  const std::string macros = macros_for(host, soc, combination);
  const Reading reading =
      best_reading(macros + define("TILING_KEY_VAR", fmt::format("{}()", kUnknownKey)));
  const Kernel& kernel = reading.kernel;
  if (!reading.failure) {
    const IncludeSet& code = kernel.code->code();
    return {kernel, keys_tested_in(code),
            code.files()[0]->text.find(kUnknownKey) != std::string::npos ||
                kernel.code->needs_constant_key(host)};
  }
  // Either an `#if` tests the key, or the error comes again. Any branch may then be some key's.
  const auto keys = keys_tested_in(kernel.file->code);
  return {read(*kernel.file, macros + key_macros(keys && !keys->empty() ? keys->front() : 0)), keys,
          true};
}

Kernel KernelSource::kernel(const KernelSurvey& survey, const Declaration& host,
                            const KernelChoice& choice) const {
  if (!survey.per_key) return survey.kernel;
  return read(*survey.kernel.file, macros_for(host, *choice.soc, choice.combination) +
                                       key_macros(choice.key.value_or(0)));
}

Unit KernelSource::unit(const Kernel& kernel, const std::string& preamble) const {
  return {Side::Kernel,
          {{"kernel.cpp", kernel.code->text(preamble, kernel.entry)}},
          own_files(sources_, kernel.file->code)};
}

}  // namespace tilewright::compile
