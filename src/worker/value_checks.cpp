#include "worker/value_checks.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/dtype.h"
#include "base/rules.h"
#include "history/non_finite.h"
#include "machine/coarse.h"
#include "machine/finding_log.h"

namespace tilewright::worker {
namespace {

using history::NonFiniteCause;
using machine::Region;

/// An output may hold NaNs of several causes, so this many of them are followed.
constexpr int64_t kFollowedElements = 24;
/// Recording a larger launch would take far longer than running it.
constexpr int64_t kMostRecordedBytes = int64_t{64} << 20;

/// Adding one to an exponent of all ones carries into the sign. This takes 16 bytes at a time.
bool has_full_exponent(const std::byte* data, int64_t bytes, uint32_t exponents, uint32_t ones) {
  using Words = uint32_t __attribute__((vector_size(16)));
  Words seen{};
  const auto take = [&](const std::byte* from, size_t count) {
    Words words{};
    std::memcpy(&words, from, count);
    seen |= (words & exponents) + ones;
  };
  int64_t at = 0;
  for (; at + 16 <= bytes; at += 16) take(data + at, 16);
  take(data + at, bytes - at);
  return ((seen[0] | seen[1] | seen[2] | seen[3]) & (exponents + ones)) != 0;
}

int64_t length_of(const Region& region) { return region.bytes / size_of(region.dtype); }

double element_of(DType type, std::span<const std::byte> data, int64_t index) {
  return load_element(type, &data[index * size_of(type)]);
}

bool inputs_are_positive(const machine::Launch& launch) {
  return std::ranges::all_of(launch.regions, [](const Region& region) {
    const int64_t held = std::ssize(region.contents) / size_of(region.dtype);
    const int64_t count = region.role == machine::Role::Input ? length_of(region) : 0;
    for (int64_t i = 0; i < std::min(count, held); ++i) {
      if (!(element_of(region.dtype, region.contents, i) > 0)) return false;
    }
    return true;
  });
}

std::string number_text(double value) {
  return std::isnan(value) ? "NaN" : fmt::format("{:.5g}", value);
}

FindingArgument operands_text(const history::Operands& operands) {
  if (operands.count > operands.first.size()) return phrase<PhraseId::ManyValues>(operands.count);
  FindingArgument::List numbers;
  numbers.reserve(operands.count);
  for (size_t i = 0; i < operands.count; ++i) numbers.emplace_back(number_text(operands.first[i]));
  return numbers;
}

std::optional<Finding> finding_of(const history::NonFiniteOrigin& origin, const Phrase& effect,
                                  bool whole_output, const machine::Launch& launch) {
  constexpr Severity kWarning = Severity::Warning;
  if (origin.write == nullptr) return std::nullopt;
  const char* call = origin.write->call;
  const std::string_view type = name_of(origin.write->dst.type);
  const FindingArgument operands = operands_text(origin.operands);
  if (origin.cause == NonFiniteCause::Overflow) {
    return origin.avoidable
               ? finding<Rule::IntermediateOverflow>(kWarning, call, type, operands, effect)
               : finding<Rule::ResultOverflow>(kWarning, call, type, operands, effect);
  }
  if (origin.cause == NonFiniteCause::Underflow && origin.avoidable) {
    return finding<Rule::IntermediateUnderflow>(kWarning, call, type, effect);
  }
  // With a 0 or a negative number among the inputs, it may be they that are out of place.
  if (origin.cause == NonFiniteCause::ZeroByZero && inputs_are_positive(launch)) {
    return finding<Rule::ZeroByZero>(kWarning, call, effect);
  }
  if (origin.cause == NonFiniteCause::Scalar && inputs_are_positive(launch)) {
    return finding<Rule::NonFiniteScalar>(kWarning, call, operands, effect);
  }
  if (origin.cause == NonFiniteCause::OutsideDomain && whole_output &&
      inputs_are_positive(launch)) {
    return finding<Rule::NothingFinite>(kWarning, call, operands, effect);
  }
  return std::nullopt;
}

/// By more than the default tolerance of float32.
bool has_moved(std::span<const std::byte> before, const Region& region) {
  constexpr int64_t kEnoughForScale = 32;
  const std::span<const std::byte> after(region.base, region.bytes);
  double scale = length_of(region) < kEnoughForScale ? 1 : 0;
  for (int64_t i = 0; i < length_of(region); ++i) {
    const double value = std::abs(element_of(DType::Float32, before, i));
    if (std::isfinite(value)) scale = std::max(scale, value);
  }
  for (int64_t i = 0; i < length_of(region); ++i) {
    const double exact = element_of(DType::Float32, before, i);
    const double change = std::abs(element_of(DType::Float32, after, i) - exact);
    if (change > 1e-4 * std::abs(exact) + 1e-5 * scale) return true;
  }
  return false;
}

}  // namespace

bool holds_non_finite(const Region& region) {
  if (region.dtype == DType::Float32) {
    return has_full_exponent(region.base, region.bytes, 0x7F80'0000, 0x0080'0000);
  }
  if (region.dtype == DType::BFloat16) {
    return has_full_exponent(region.base, region.bytes, 0x7F80'7F80, 0x0080'0080);
  }
  return region.dtype == DType::Float16 &&
         has_full_exponent(region.base, region.bytes, 0x7C00'7C00, 0x0400'0400);
}

const entry::UnsetTable* unset_variables_of(const void* entry) {
  static std::map<const void*, const entry::UnsetTable*> known;
  const auto [place, is_new] = known.try_emplace(entry, nullptr);
  if (Dl_info where{}; is_new && dladdr(entry, &where) != 0) {
    void* library = dlopen(where.dli_fname, RTLD_NOW | RTLD_NOLOAD);
    place->second = static_cast<const entry::UnsetTable*>(dlsym(library, "tilewright_unset"));
  }
  return place->second;
}

class CoarseCalls::CoreWatch final : public machine::CoreObserver {
 public:
  explicit CoreWatch(CoarseCalls& all) : all_(all) {}

  void step(const machine::Step& step) override {
    if (!machine::is_coarse(*step.instruction)) return;
    const Site site = step.instruction->site;
    const std::lock_guard lock(all_.mutex_);
    const auto is_here = [&](const Call& call) {
      return call.site.line == site.line && call.site.file == site.file;
    };
    if (std::ranges::none_of(all_.calls_, is_here)) all_.calls_.push_back({site, step.name});
  }

 private:
  CoarseCalls& all_;
};

std::unique_ptr<machine::CoreObserver> CoarseCalls::watch_core() {
  return std::make_unique<CoreWatch>(*this);
}

std::vector<CoarseCalls::Call> CoarseCalls::calls() const {
  std::vector<Call> sorted = calls_;
  std::ranges::sort(sorted, {}, [](const Call& call) {
    return std::pair(std::string_view(call.site.file), call.site.line);
  });
  return sorted;
}

ValueChecks::ValueChecks(machine::Launch& launch, std::vector<int> outputs, Rerun rerun)
    : launch_(launch), outputs_(std::move(outputs)), rerun_(std::move(rerun)) {
  for (const int index : outputs_) {
    const Region& region = launch_.regions[index];
    kept_.emplace_back(region.base, region.base + region.bytes);
  }
}

void ValueChecks::trace_non_finite(history::Recorder& recorder, std::vector<Finding>& findings) {
  std::vector<history::Target> targets;
  std::vector<Phrase> effects;
  std::vector<bool> whole_output;
  for (size_t output = 0; output < outputs_.size(); ++output) {
    const Region& region = launch_.regions[outputs_[output]];
    if (!is_floating(region.dtype)) continue;
    const auto value = [&](int64_t index) {
      return element_of(region.dtype, kept_[output], index);
    };
    std::vector<int64_t> places;
    for (int64_t i = 0; i < length_of(region); ++i) {
      if (!std::isfinite(value(i))) places.push_back(i);
    }
    const int64_t count = std::ssize(places);
    const int64_t followed = std::min(count, kFollowedElements);
    for (int64_t i = 0; i < followed; ++i) {
      const int64_t index = places[i * count / followed];
      targets.push_back({outputs_[output], index});
      whole_output.push_back(count == length_of(region));
      effects.push_back(phrase<PhraseId::MakesNonFinite>(
          region.name, index, number_text(value(index)), count, length_of(region)));
    }
  }
  const auto is_large = [](const Region& region) {
    return region.role != machine::Role::Workspace && region.bytes > kMostRecordedBytes;
  };
  if (targets.empty() || std::ranges::any_of(launch_.regions, is_large)) return;

  recorder.reset(targets);
  std::vector<history::Area> elements = rerun_({&recorder}) == Status::Ran
                                            ? recorder.elements(launch_)
                                            : std::vector<history::Area>();
  for (size_t i = 0; i < elements.size(); ++i) {
    const history::NonFiniteOrigin origin = history::origin_of_non_finite(elements[i]);
    std::optional<Finding> found = finding_of(origin, effects[i], whole_output[i], launch_);
    if (!found) continue;
    const auto [region, index] = targets[i];
    found->core = origin.write->core;
    found->range = ElementRange{launch_.regions[region].name, index, index + 1};
    const Finding placed = machine::placed(std::move(*found), origin.write->site);
    const auto repeats = [&](const Finding& other) {
      return other.rule == placed.rule && other.line == placed.line && other.file == placed.file;
    };
    if (std::ranges::none_of(findings, repeats)) findings.push_back(placed);
  }
  elements.clear();
  recorder.reset({});
}

void ValueChecks::try_coarse(std::span<const CoarseCalls::Call> calls,
                             std::vector<Finding>& findings) {
  const auto is_float = [&](int index) { return launch_.regions[index].dtype == DType::Float32; };
  if (std::ranges::none_of(outputs_, is_float)) return;
  for (const auto& [site, name] : calls) {
    launch_.coarse_line = site;
    const bool ran = rerun_({}) == Status::Ran;
    launch_.coarse_line.reset();
    for (size_t output = 0; ran && output < outputs_.size(); ++output) {
      const Region& region = launch_.regions[outputs_[output]];
      if (!is_float(outputs_[output]) || !has_moved(kept_[output], region)) continue;
      findings.push_back(machine::placed(
          finding<Rule::CoarseReciprocal>(Severity::Warning, region.name, name), site));
      break;
    }
  }
}

std::optional<Phrase> ValueChecks::effect_of_unset(const entry::UnsetTable& table, int count) {
  *table.changed = count;
  const Status status = rerun_({});
  *table.changed = 0;
  if (status != Status::Ran) return phrase<PhraseId::WhetherKernelEnds>();
  for (size_t output = 0; output < outputs_.size(); ++output) {
    const Region& region = launch_.regions[outputs_[output]];
    if (!std::ranges::equal(kept_[output], std::span(region.base, region.bytes))) {
      return phrase<PhraseId::TheOutput>(region.name);
    }
  }
  return std::nullopt;
}

void ValueChecks::try_unset(const entry::UnsetTable& table, std::vector<Finding>& findings) {
  std::optional<Phrase> effect = effect_of_unset(table, table.count);
  // A kernel that keeps state of its own differs from one run to the next in any case.
  if (!effect || effect_of_unset(table, 0)) return;
  int harmless = 0;
  int harmful = table.count;
  while (harmful - harmless > 1) {
    const int middle = (harmless + harmful) / 2;
    std::optional<Phrase> found = effect_of_unset(table, middle);
    (found ? harmful : harmless) = middle;
    if (found) effect = std::move(found);
  }
  const entry::UnsetVariable& variable = table.variables[harmless];
  Finding& found = findings.emplace_back(machine::placed(
      finding<Rule::ReadBeforeSet>(Severity::Error, variable.name, *effect), variable.first_read));
  found.related.push_back(
      {machine::location_of(variable.declared), phrase<PhraseId::DeclaredWithoutValue>()});
}

}  // namespace tilewright::worker
